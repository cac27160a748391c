import { counted } from '@dialometer/core/phrases';
import type { Exit } from '@dialometer/crowd/platforms/reception';
import type { Ending } from '@dialometer/pipeline/rating/work';
import { html } from 'hono/html';
import { cardPage, type Page } from './page.ts';

const REDIRECT_SECONDS = 3;

export function endingPage(ending: Ending, token: string): Page {
  const { answered, exit, moreWork } = ending;
  const more =
    moreWork &&
    html`<form method="post" action="${token}/more" class="actions"><button>Rate more conversations</button></form>`;
  if (!ending.counted) {
    return cardPage(
      'note',
      'Your place has been given up',
      html`${apology(ending)}${exitNote(exit)}${more}`,
    );
  }

  const last = !moreWork && !exit.code && !exit.url && 'You can close this page.';
  const page = cardPage(
    'done',
    'Thank you!',
    html`<p>Your ratings of ${counted(answered, 'conversation')} are saved. ${last}</p>${exitNote(exit)}${more}`,
  );
  // A code that the address does not carry has to be copied first.
  if (!exit.url?.includes(exit.code ?? '')) return page;
  return { ...page, headers: { Refresh: `${REDIRECT_SECONDS}; url=${new URL(exit.url)}` } };
}

function apology({ answered, reference }: Ending) {
  const cause = 'Your time ran out or the task was returned, so it went to someone else.';
  if (answered === 0) return html`<p>${cause}</p>`;
  return html`<p>${cause} We are sorry: your ratings cannot be used.</p>
<p>The organiser can see that you rated ${counted(answered, 'conversation')}. If you were promised pay and it does not arrive, write to them and quote <b>reference ${reference}</b>.</p>`;
}

export function exitNote({ code, url }: Exit) {
  return html`${code && html`<h2>Your completion code</h2><p class="code">${code}</p>`}
${url && html`<p class="actions"><a class="button" href="${url}">Return to your panel</a></p>`}`;
}
