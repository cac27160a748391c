import { percent } from '@dialometer/core/phrases';
import { type Measure, meanRatingMeasure, measureOf } from '@dialometer/pipeline/scores/measure';
import type { Condition } from '@dialometer/pipeline/scores/release-check';
import type { CheckedScores } from '@dialometer/pipeline/scores/score-systems';
import {
  type Figure,
  ROUNDING,
  type Score,
  type SystemScores,
} from '@dialometer/pipeline/scores/system-scores';
import type { Line } from './lines.ts';
import { next } from './lines.ts';
import { type Cell, table } from './table.ts';

const WEIGHTINGS = {
  equal: 'Scores',
  typical: 'Holistic scores, with dialogs weighted by how typical they are,',
  given: 'Holistic scores, with your weights,',
};

const OUTCOMES = { pass: 'Passed', fail: 'Failed', undecided: 'Undecided' };

export function scoreSummary(scores: CheckedScores): Line[] {
  const { weighting, question, confidence, systems, overall, slices, notes, release } = scores;
  const measure = measureOf(scores);
  const named = systems.map((score): [Cell[], Score] => [[score.system], score]);
  if (systems.length > 1) named.push([['(all)'], overall]);
  const sliced = slices.map((slice): [Cell[], Score] => [
    [slice.field, slice.value ?? '(none)', slice.system ?? '(all)'],
    slice,
  ]);
  const sections: (readonly Line[])[] = [
    [`${WEIGHTINGS[weighting]} for "${question}", with ${percent(confidence)} intervals`],
    scoreTable(scores, ['System'], named),
    scoreTable(scores, ['Field', 'Value', 'System'], sliced),
    differenceTable(scores, measure),
    notes,
    release?.conditions.map((condition) => describe(condition, measure)) ?? [],
    [
      release?.outcome === 'undecided'
        ? next('hits:plan', 'to narrow the intervals')
        : next('report'),
    ],
  ];
  return sections
    .filter(({ length }) => length > 0)
    .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function scoreTable(scores: SystemScores, titles: string[], rows: [Cell[], Score][]): string[] {
  if (rows.length === 0) return [];
  const { scale, usesModel } = scores;
  const main = measureOf(scores);
  const column = (title: string, { of, write }: Measure, isHuman = false) => ({
    title,
    cellOf: (score: Score) =>
      written(of(isHuman ? score.humanOnly : score), write) +
      (score.basis === 'model' && !isHuman ? ' (guess)' : ''),
  });
  const columns = [
    column(main.isShare ? 'Good' : main.name, main),
    ...(usesModel ? [column('Humans alone', main, true)] : []),
    ...(scale && main.isShare ? [column('Mean rating', meanRatingMeasure(scale))] : []),
  ];
  return table(
    [...titles, 'Dialogs', 'Rated', ...columns.map(({ title }) => title)],
    rows.map(([names, score]) => [
      ...names,
      score.dialogs,
      score.rated,
      ...columns.map(({ cellOf }) => cellOf(score)),
    ]),
  );
}

function differenceTable({ differences }: SystemScores, measure: Measure): string[] {
  if (differences.length === 0) return [];
  const rows = differences.map((difference) => {
    const figure = measure.of(difference);
    const { system, baseline } = difference;
    return [system, baseline, written(figure, measure.writeGap), verdictOn(figure)];
  });
  return table(['System', 'Against', `Difference in ${measure.gapUnit}`, 'Verdict'], rows);
}

function verdictOn({ low, high }: Figure): string {
  if (low !== null && low > ROUNDING) return 'better';
  if (high !== null && high < -ROUNDING) return 'worse';
  return low === high ? 'level' : 'not clear';
}

function describe(condition: Condition, { write, writeGap, gapUnit }: Measure): string {
  const { system, baseline, limit, outcome, low } = condition;
  const [subject, show] =
    baseline === null
      ? [`"${system}"`, write]
      : [`"${system}" minus "${baseline}", in ${gapUnit},`, writeGap];
  const found = low === null ? 'has no interval' : `is ${written(condition, show)}`;
  return `${OUTCOMES[outcome]}: ${subject} must be at least ${show(limit)}, and ${found}.`;
}

function written({ estimate, low, high }: Figure, write: (value: number) => string): string {
  if (estimate === null) return '-';
  if (low === null || high === null) return write(estimate);
  return `${write(estimate)} (${low === high ? 'exact' : `${write(low)} to ${write(high)}`})`;
}
