import type { Markup } from '@dialometer/core/html';
import { counted, percent, shortened } from '@dialometer/core/phrases';
import type { Question } from '@dialometer/core/questionnaire';
import { transcript } from '@dialometer/crowd/form/transcript';
import type { ShownTurn } from '@dialometer/crowd/masking/shown-turns';
import type { ShownDialog } from '@dialometer/pipeline/report/shown-dialogs';
import type { Driver } from '@dialometer/pipeline/report/weak-spots';
import { html } from 'hono/html';
import { barMark, chartTable, shareAxis } from './charts.ts';
import { described, labelOf, whyLabelled } from './dialog-label.ts';
import { type Content, card, footnote, missing, section } from './parts.ts';

export function drivers(found: readonly Driver[]): Markup {
  const rows = found.map(({ feature, inBad, inGood }) => ({
    ...described(feature),
    marks: [barMark(inBad, 'bad', 10, 0.25), barMark(inGood, 'muted', 4, -0.45)],
    figure: percent(inBad),
    range: `${percent(inGood)} of good`,
  }));
  const about =
    'How often each is among the model’s main reasons to mark a dialog down: in bad dialogs (thick bar) and in good ones (thin bar). These go with bad ratings, but need not cause them.';
  const axis = shareAxis(found.map(({ inBad }) => inBad));
  return section(
    'What drives bad dialogs?',
    found.length === 0
      ? missing(
          'This needs good and bad dialogs, and a model that explains itself, as the default one does.',
        )
      : card(
          'Signs of trouble',
          about,
          chartTable({ headings: ['Sign', 'Of bad'], axis, groups: [{ rows }] }),
        ),
  );
}

export function worstList(
  dialogs: readonly ShownDialog[],
  question: Question,
  linkTo?: (dialog: ShownDialog) => string,
): Markup {
  const items = dialogs.map(
    (dialog, index) => html`<details class="dialog"${index === 0 && ' open'}>
<summary><span><bdi class="id">${dialog.id}</bdi> <small><bdi>${dialog.system}</bdi> · ${counted(dialog.turnCount, 'turn')}</small></span><span>${labelOf(dialog, question)}</span></summary>
<div class="opened"><div class="why">${whyLabelled(dialog, question)}${linkTo && html`<p><a href="${linkTo(dialog)}">Open this dialog</a></p>`}</div>
<div>${excerpt(dialog.turns)}</div></div></details>`,
  );
  return section(
    'The worst dialogs',
    dialogs.length === 0
      ? missing('No dialog is labelled bad so far.')
      : html`<div class="card list">${items}</div>${footnote('The lowest by people’s ratings, then the lowest by the model’s. Transcripts are masked as they are for raters.')}`,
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
