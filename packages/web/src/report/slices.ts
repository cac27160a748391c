import { groupBy } from '@dialometer/core/collections';
import { numeral } from '@dialometer/core/phrases';
import { ranked } from '@dialometer/pipeline/report/ranking';
import { measureOf } from '@dialometer/pipeline/scores/measure';
import type { SliceScore, SystemScores } from '@dialometer/pipeline/scores/system-scores';
import { html } from 'hono/html';
import { chartTable } from './charts.ts';
import { type Links, linked } from './links.ts';
import { type Content, card, missing, section, table } from './parts.ts';
import { areFew, axisOf, estimateText, leftOut, scoreRow, tonesOf } from './score-rows.ts';

const MOST_VALUES = 20;
const MOST_LISTED = 300;

export function slices(scores: SystemScores, links?: Links): Content {
  const fields = [...groupBy(scores.slices, ({ field }) => field)];
  return section(
    'Where is it worse?',
    fields.length === 0
      ? missing(
          'Slices need a field in the dialogs’ meta with a few values, such as a language or a topic.',
        )
      : fields.map(([field, own]) => fieldCard(scores, field, own, links)),
  );
}

const nameOf = ({ value }: SliceScore) => (value === null ? '(not given)' : value || '(empty)');

function addressOf({ field, value, system }: SliceScore, links?: Links) {
  const slice = value === null ? { field, lacks: 'yes' } : { field, value };
  return links?.dialogs({ ...slice, system: system ?? undefined });
}

function fieldCard(
  scores: SystemScores,
  field: string,
  slices: readonly SliceScore[],
  links?: Links,
): Content {
  const measure = measureOf(scores);
  const toneOf = tonesOf(scores);
  const together = slices.filter(({ system }) => system === null);
  const apart = slices.filter(({ system }) => system !== null);
  const estimate = (slice: SliceScore) => measure.of(slice).estimate ?? measure.max + 1;
  const shown = together.toSorted((a, b) => estimate(a) - estimate(b)).slice(0, MOST_VALUES);
  const row = (slice: SliceScore) => ({
    ...scoreRow(slice.system ?? nameOf(slice), slice, measure, toneOf(slice.system)),
    href: addressOf(slice, links),
    more: [numeral(slice.rated), numeral(slice.dialogs)],
  });
  const bySystem = apart.length > 0 && areFew(scores);
  const groups = bySystem
    ? shown.map((slice) => ({
        title: nameOf(slice),
        href: addressOf(slice, links),
        note: `${estimateText(slice, measure)} for all systems together`,
        rows: partsOf(slice, slices, scores).map(row),
      }))
    : [{ rows: shown.map(row) }];
  const about = `${measure.name}, weakest first. A slice with few rated dialogs has a wide band.`;
  return card(`By ${field}`, about, [
    chartTable({
      headings: [bySystem ? 'System' : 'Value', measure.heading, 'Rated', 'Dialogs'],
      axis: axisOf(measure),
      groups,
    }),
    leftOut(together.length, 'value', 'reports.scores', MOST_VALUES),
    apart.length > 0 && !bySystem && eachSystem(scores, apart, links),
  ]);
}

/** Found by position, since masking can give two slices the same value. */
function partsOf(whole: SliceScore, slices: readonly SliceScore[], scores: SystemScores) {
  const following = slices.slice(slices.indexOf(whole) + 1);
  return ranked(scores).flatMap(({ system }) => {
    const next = following.find((slice) => slice.system === system || slice.system === null);
    return next?.system === system ? next : [];
  });
}

function eachSystem(scores: SystemScores, slices: readonly SliceScore[], links?: Links): Content {
  const rows = slices
    .slice(0, MOST_LISTED)
    .map((slice) => ({ ...slice, ...scoreRow(nameOf(slice), slice, measureOf(scores), 'accent') }));
  return html`<details><summary>Each system in each slice</summary>${table(rows, [
    { heading: 'Value', cell: (row) => linked(row.label, addressOf(row, links)) },
    { heading: 'System', cell: ({ system }) => system },
    { heading: 'Score', cell: ({ figure }) => figure, numeric: true },
    { heading: 'Interval', cell: ({ range }) => range, numeric: true },
    { heading: 'Rated', cell: ({ rated }) => numeral(rated), numeric: true },
  ])}${leftOut(slices.length, 'row', 'reports.scores', MOST_LISTED)}</details>`;
}
