import type { Markup } from '@dialometer/core/html';
import { counted, shortened } from '@dialometer/core/phrases';
import type { Question } from '@dialometer/core/questionnaire';
import { transcript } from '@dialometer/crowd/form/transcript';
import type { ShownTurn } from '@dialometer/crowd/masking/shown-turns';
import type { ShownDialog } from '@dialometer/pipeline/report/shown-dialogs';
import { html } from 'hono/html';
import { labelOf, whyLabelled } from './dialog-label.ts';
import type { Links } from './links.ts';
import { type Content, footnote, missing, section } from './parts.ts';

export function worstList(
  dialogs: readonly ShownDialog[],
  question: Question,
  links?: Links,
): Markup {
  const items = dialogs.map(
    (dialog, index) => html`<details class="dialog"${index === 0 && ' open'}>
<summary><span><bdi class="id">${dialog.id}</bdi> <small><bdi>${dialog.system}</bdi> · ${counted(dialog.turnCount, 'turn')}</small></span><span>${labelOf(dialog, question)}</span></summary>
<div class="opened"><div class="why">${whyLabelled(dialog, question)}${links && html`<p><a href="${links.dialog(dialog.id)}">Open this dialog</a></p>`}</div>
<div>${excerpt(dialog.turns)}</div></div></details>`,
  );
  return section(
    'The worst dialogs',
    dialogs.length === 0
      ? missing('No dialog is labelled bad so far.')
      : html`<div class="card list">${items}</div>${footnote('The worst by people’s ratings, then the worst by the model’s. Transcripts are masked as they are for raters.')}`,
  );
}

const TURNS_AT_EACH_END = 15;
const MOST_CHARACTERS = 1000;

/** The start and the end of a long dialog, so that a few of them cannot swell the file. */
function excerpt(turns: readonly ShownTurn[]): Content {
  const shown = (part: readonly ShownTurn[]) =>
    transcript(part.map((turn) => ({ ...turn, text: shortened(turn.text, MOST_CHARACTERS) })));
  const skipped = turns.length - 2 * TURNS_AT_EACH_END;
  if (skipped < TURNS_AT_EACH_END / 2) return shown(turns);
  return [
    shown(turns.slice(0, TURNS_AT_EACH_END)),
    html`<p class="skipped">${counted(skipped, 'turn')} left out</p>`,
    shown(turns.slice(-TURNS_AT_EACH_END)),
  ];
}
