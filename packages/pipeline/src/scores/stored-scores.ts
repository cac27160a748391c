import type { Database } from '@dialometer/store/database';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { replaceScores, type ScoringInputs } from '@dialometer/store/scores/scorings';
import { type Scope, scopeKeyOf } from '../scope/scope.ts';
import type { Figure, Figures, Ranked, Score, SystemScores } from './system-scores.ts';

export function storeScores(
  db: Database,
  scope: Scope,
  inputs: ReadonlyMap<StoredQuestion, ScoringInputs>,
  scores: SystemScores,
): Promise<void> {
  const { weighting, assumedRandom, since, until, every = 'day' } = scores;
  const scorings = Array.from(inputs, ([question, fingerprint]) => {
    const { overall, systems, differences, ranking } =
      scores.questions.find(({ id }) => id === question.id) ?? scores;
    const ranks = new Map(ranking.map(({ system, rank }) => [system, rank]));
    const { slices = [], trend = [] } = question.id === scores.question ? scores : {};
    return {
      scoring: {
        ...scopeKeyOf(scope),
        questionId: question.rowId,
        weighting,
        assumedRandom,
        since: since === null ? null : new Date(since),
        until: until === null ? null : new Date(until),
        inputs: JSON.stringify(fingerprint),
      },
      scores: [
        ...[overall, ...slices].map((score) => rowOf(score)),
        ...systems.map((score) => rowOf(score, ranks.get(score.system))),
      ],
      trend: trend.map((point) => ({ ...point, ...figuresOf(point), every, startsOn: point.from })),
      differences: differences.map((difference) => ({ ...difference, ...figuresOf(difference) })),
    };
  });
  return replaceScores(db, scorings);
}

function rowOf(score: Score, rank?: Ranked['rank']) {
  return {
    system: null,
    field: null,
    value: null,
    ...score,
    ...figuresOf(score),
    ...columnsOf('humanGoodShare', score.humanOnly.goodShare),
    ...columnsOf('humanMeanRating', score.humanOnly.meanRating),
    rankLow: rank?.low ?? null,
    rankHigh: rank?.high ?? null,
  };
}

function figuresOf({ goodShare, meanRating }: Figures) {
  return { ...columnsOf('goodShare', goodShare), ...columnsOf('meanRating', meanRating) };
}

function columnsOf<Name extends string>(name: Name, { estimate, low, high }: Figure) {
  const columns = { [name]: estimate, [`${name}Low`]: low, [`${name}High`]: high };
  return columns as Record<`${Name}${'' | 'Low' | 'High'}`, number | null>;
}
