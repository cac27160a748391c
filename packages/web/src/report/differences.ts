import { counted, withMinus } from '@dialometer/core/phrases';
import { leadsOf, type SystemLead } from '@dialometer/pipeline/report/ranking';
import { rangeText } from '@dialometer/pipeline/report/score-text';
import { type Measure, measureOf } from '@dialometer/pipeline/scores/measure';
import type { SystemScore, SystemScores } from '@dialometer/pipeline/scores/system-scores';
import { clamp } from '@dialometer/stats/arithmetic';
import { html } from 'hono/html';
import { type Axis, axisOver, type ChartRow, chartTable, intervalMarks } from './charts.ts';
import type { Links } from './links.ts';
import { type Content, card, missing, section, table } from './parts.ts';
import { areFew, leftOut, MOST_ROWS } from './score-rows.ts';

const TITLE = 'Is the difference real?';
const MOST_LISTED = 500;

export function differences(scores: SystemScores, links?: Links): Content {
  if (scores.systems.length < 2 || !scores.scale) return undefined;
  const all = leadsOf(scores).map((lead) => asShown(lead, scores));
  if (all.length === 0) {
    const need =
      scores.differences.length > 0
        ? 'Different people rated these systems. A comparison needs some who rate both.'
        : 'A comparison needs a rated random sample of two systems.';
    return section(TITLE, missing(need));
  }
  const measure = measureOf(scores);
  const charted = all
    .filter(({ ahead }) => areFew(scores) || ahead === all[0]?.ahead)
    .slice(0, MOST_ROWS);
  const about = `A lead is clear when its whole band lies to the right of zero.${
    all.length > 1
      ? ` With ${all.length} pairs to compare, luck gets ${all.length} tries at making one look different. These bands are widened for that, so two systems can be “not clear” here even where their own bands above do not touch.`
      : ''
  }`;
  const rows = charted.map((comparison) => ({
    ...leadRow(comparison, measure),
    href: links?.gap(comparison.ahead, comparison.behind),
  }));
  return section(
    TITLE,
    card(`Lead, in ${measure.gapUnit}`, about, [
      chartTable({
        headings: ['Systems', 'Lead'],
        axis: axisAround(charted, measure),
        groups: [{ rows }],
      }),
      all.length > charted.length && allPairs(all, measure),
    ]),
  );
}

/** The lead between the scores as they are written, so that 80% against 57% is 23 and never 22. */
function asShown(comparison: SystemLead, scores: SystemScores): SystemLead {
  const { of, write, isShare } = measureOf(scores);
  const written = (name: string) => {
    const score = scores.systems.find(({ system }) => system === name) as SystemScore;
    return Number.parseFloat(write(Number(of(score).estimate))) / (isShare ? 100 : 1);
  };
  const { ahead, behind, lead } = comparison;
  const estimate = clamp(written(ahead) - written(behind), lead.low, lead.high);
  return { ...comparison, lead: { ...lead, estimate } };
}

function leadRow(comparison: SystemLead, { writeGap }: Measure): ChartRow {
  const { ahead, behind, lead, clear } = comparison;
  const signed = (value: number) => (value > 0 ? '+' : '') + writeGap(value);
  return {
    label: `${ahead} over ${behind}`,
    note: clear ? 'clear' : 'not clear',
    marks: intervalMarks(lead, clear ? 'accent' : 'muted'),
    figure: signed(lead.estimate),
    range: rangeText(lead, signed),
  };
}

/** Symmetric, and ending on a round number. */
function axisAround(comparisons: readonly SystemLead[], { min, max, isShare }: Measure): Axis {
  const reach = Math.max(
    (max - min) / 100,
    ...comparisons.flatMap(({ lead }) => [lead.high, -lead.low]),
  );
  const unit = 10 ** Math.floor(Math.log10(reach));
  const end = unit * ([1, 2, 3, 4, 6, 8].find((times) => times * unit >= reach) ?? 10);
  const write = (tick: number) => withMinus(`${Number((isShare ? tick * 100 : tick).toFixed(6))}`);
  return { ...axisOver(-end, end, write), reference: 0 };
}

function allPairs(comparisons: readonly SystemLead[], measure: Measure): Content {
  const rows = comparisons.slice(0, MOST_LISTED).map((comparison) => leadRow(comparison, measure));
  const clear = comparisons.filter(({ clear }) => clear).length;
  const verdict = `, ${clear || 'none'} with a clear lead`;
  return html`<details><summary>All ${counted(comparisons.length, 'pair')}${verdict}</summary>${table(
    rows,
    [
      { heading: 'Systems', cell: ({ label }) => label },
      { heading: 'Lead', cell: ({ figure }) => figure, numeric: true },
      { heading: 'Interval', cell: ({ range }) => range, numeric: true },
      { heading: 'Verdict', cell: ({ note }) => note, numeric: true },
    ],
  )}${leftOut(comparisons.length, 'pair', 'reports.system_differences', MOST_LISTED)}</details>`;
}
