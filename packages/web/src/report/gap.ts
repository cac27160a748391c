import { sumOf } from '@dialometer/core/collections';
import { counted, numeral, outOf, percent } from '@dialometer/core/phrases';
import type { Gap } from '@dialometer/pipeline/diagnosis/diagnose';
import type { Side, Trials } from '@dialometer/pipeline/diagnosis/gap';
import { goodShareMeasure } from '@dialometer/pipeline/scores/measure';
import { html } from 'hono/html';
import { type Links, linked } from './links.ts';
import { type Content, card, footnote, section, table } from './parts.ts';

export function gapSources(gap: Gap | null, links?: Links): Content {
  if (!gap || (gap.parts.length === 0 && gap.tasks.worse === 0)) return undefined;
  return html`<div id="gap">${section(`Where does ${gap.behind} fall behind ${gap.ahead}?`, [
    gap.parts.length > 0 && byWeakSpot(gap, links),
    gap.tasks.worse > 0 && byTask(gap, links),
  ])}</div>`;
}

function byWeakSpot({ ahead, behind, lead, parts }: Gap, links?: Links): Content {
  const { writeGap, gapUnit } = goodShareMeasure;
  const sideText = ({ share, goodShare }: Side) =>
    share === 0 || goodShare === null
      ? `in ${percent(share)}`
      : `in ${percent(share)}, ${percent(goodShare)} good`;
  const rows = [
    ...parts.map((part) => ({
      name: linked(part.name, links?.dialogs({ spot: part.name })),
      sides: [sideText(part.ahead), sideText(part.behind)],
      lead: part.lead,
    })),
    { name: 'All other dialogs', sides: [], lead: lead - sumOf(parts, (part) => part.lead) },
  ];
  return card(
    'By weak spot',
    `How the gap divides, in ${gapUnit}. A weak spot adds to it by being commoner, or by going worse. The parts are estimates, and have no intervals.`,
    table(rows, [
      { heading: 'What they share', wide: true, cell: ({ name }) => name },
      { heading: ahead, numeric: true, cell: ({ sides }) => sides[0] },
      { heading: behind, numeric: true, cell: ({ sides }) => sides[1] },
      {
        heading: 'Points of the gap',
        numeric: true,
        cell: (row) => html`<b>${writeGap(row.lead)}</b>`,
      },
    ]),
  );
}

function byTask({ ahead, behind, tasks }: Gap, links?: Links): Content {
  const { shared, better, worse, worst } = tasks;
  const trialsText = ({ good, trials, rated }: Trials) =>
    html`${outOf(good, trials)} good${rated < trials && html` <small>${numeral(rated)} rated</small>`}`;
  return card(
    'Tasks that got worse',
    `Of ${counted(shared, 'task')} that both tried, ${behind} does much worse on ${numeral(worse)} and much better on ${numeral(better)}. With few trials, some go each way by chance. The model labels unrated trials.`,
    [
      table(worst, [
        {
          heading: 'Task',
          wide: true,
          cell: ({ task, rowId }) => linked(task, links?.dialogs({ taskOf: `${rowId}` })),
        },
        { heading: ahead, numeric: true, cell: (change) => trialsText(change.ahead) },
        { heading: behind, numeric: true, cell: (change) => trialsText(change.behind) },
      ]),
      worse > worst.length && footnote(`These are the worst ${worst.length}.`),
    ],
  );
}
