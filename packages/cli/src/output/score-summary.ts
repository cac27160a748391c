import { coefficient, percent } from '@dialometer/core/phrases';
import { ranked, rankText } from '@dialometer/pipeline/report/ranking';
import {
  alertLines,
  conditionText,
  figureText,
  periodText,
  secondMeasureOf,
} from '@dialometer/pipeline/report/score-text';
import { verdictOn } from '@dialometer/pipeline/scores/comparisons';
import { type Measure, measureOf } from '@dialometer/pipeline/scores/measure';
import type { CheckedScores } from '@dialometer/pipeline/scores/score-systems';
import type { Score, SystemScores } from '@dialometer/pipeline/scores/system-scores';
import { type Line, next, paragraphs } from './lines.ts';
import { type Cell, table } from './table.ts';

const WEIGHTINGS = {
  equal: 'Scores',
  typical: 'Holistic scores, with dialogs weighted by how typical they are,',
  given: 'Holistic scores, with your weights,',
};

export function describeScores(scores: CheckedScores): Line[] {
  const { weighting, question, confidence, systems, overall, slices, notes, release } = scores;
  const measure = measureOf(scores);
  const several = systems.length > 1;
  const named = ranked(scores).map((score): [Cell[], Score] => [
    several ? [score.system, rankText(score)] : [score.system],
    score,
  ]);
  if (several) named.push([['(all)', ''], overall]);
  const sliced = slices.map((slice): [Cell[], Score] => [
    [slice.field, slice.value ?? '(none)', slice.system ?? '(all)'],
    slice,
  ]);
  return paragraphs([
    [`${WEIGHTINGS[weighting]} for "${question}", with ${percent(confidence)} intervals`],
    scores.preferences
      ? preferenceTable(scores)
      : scoreTable(scores, several ? ['System', 'Rank'] : ['System'], named),
    scoreTable(scores, ['Field', 'Value', 'System'], sliced),
    differenceTable(scores, measure),
    questionTable(scores),
    trendTable(scores),
    (scores.since ?? scores.until) ? [periodText(scores), ...notes] : notes,
    alertLines(scores),
    release?.conditions.map((condition) => conditionText(condition, scores)) ?? [],
    [
      release?.outcome === 'undecided' && !scores.preferences
        ? next('hits:plan', 'to narrow the intervals')
        : next('report'),
    ],
  ]);
}

function scoreTable(scores: SystemScores, titles: string[], rows: [Cell[], Score][]): string[] {
  if (rows.length === 0) return [];
  const main = measureOf(scores);
  const second = secondMeasureOf(scores);
  const column = (title: string, { of, write }: Measure, isHuman = false) => ({
    title,
    cellOf: (score: Score) =>
      figureText(of(isHuman ? score.humanOnly : score), write) +
      (score.basis === 'model' && !isHuman ? ' (guess)' : ''),
  });
  const columns = [
    column(main.isShare && !scores.about ? 'Good' : main.name, main),
    ...(scores.usesModel ? [column('Humans alone', main, true)] : []),
    ...(second ? [column(second.name, second)] : []),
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

function preferenceTable(scores: SystemScores): string[] {
  const ranks = new Map(scores.ranking.map((place) => [place.system, rankText(place)]));
  return table(
    ['System', 'Rank', 'Won', 'Tied', 'Lost', 'Win rate', 'Bradley-Terry strength'],
    (scores.preferences?.systems ?? []).map(({ system, wins, ties, losses, winRate, strength }) => [
      system,
      ranks.get(system) ?? '-',
      wins,
      ties,
      losses,
      figureText(winRate, percent),
      figureText(strength, coefficient),
    ]),
  );
}

function differenceTable({ differences }: SystemScores, measure: Measure): string[] {
  if (differences.length === 0) return [];
  const rows = differences.map((difference) => {
    const figure = measure.of(difference);
    const { system, baseline } = difference;
    return [system, baseline, figureText(figure, measure.writeGap), verdictOn(figure)];
  });
  return table(['System', 'Against', `Difference in ${measure.gapUnit}`, 'Verdict'], rows);
}

/** Systems by the questions that have been rated. */
function questionTable(scores: SystemScores): string[] {
  const questions = scores.questions.filter(
    ({ overall }) => overall.basis !== 'none' || overall.rated > 0,
  );
  if (questions.length < 2) return [];
  const columns = questions.map((own) => {
    const { of, write } = measureOf(own);
    return new Map(own.systems.map((score) => [score.system, figureText(of(score), write)]));
  });
  return table(
    ['Every question', ...questions.map(({ id }) => id)],
    scores.ranking.map(({ system }) => [
      system,
      ...columns.map((cells) => cells.get(system) ?? '-'),
    ]),
  );
}

/** In time order. */
function trendTable(scores: SystemScores): string[] {
  const rows = (scores.trend ?? []).map((point): [Cell[], Score] => [
    [point.from, point.system],
    point,
  ]);
  return scoreTable(scores, ['From', 'System'], rows);
}
