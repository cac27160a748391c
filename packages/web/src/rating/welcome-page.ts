import { instructions, titleOf } from '@dialometer/crowd/form/hit-form';
import type { Welcome } from '@dialometer/pipeline/rating/entry';
import { html } from 'hono/html';
import { duration } from './duration.ts';
import { cardPage, type Page } from './page.ts';

/** `key` is in the form as well as in a cookie, so that a double click without cookies is one rater. */
export function welcomePage(welcome: Welcome, key: string): Page {
  const { questionnaire, estimatedSeconds, allowedSeconds, returning } = welcome;
  return cardPage(
    'talk',
    titleOf(questionnaire),
    html`${instructions(questionnaire)}
<dl class="facts">
<div><dt>Takes about</dt><dd>${duration(Math.ceil(estimatedSeconds / 60) * 60)}</dd></div>
<div><dt>Time allowed</dt><dd>${duration(allowedSeconds)}</dd></div>
</dl>
<h2>Before you start</h2>
<ul>
<li>Taking part is your choice, and you can stop at any time.</li>
<li>We keep your answers, how long they took, and an id for you. We do not keep your IP address. A cookie lets you come back to your work.</li>
<li>The conversations are confidential. Please do not copy or share them.</li>
</ul>
<form method="post" class="actions">
<input type="hidden" name="key" value="${key}">
<button>${returning ? 'Continue' : 'I agree, start'}</button>
</form>`,
  );
}
