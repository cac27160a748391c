import type { Database } from '@dialometer/store/database';
import { replaceScores, type ScoringInputs } from '@dialometer/store/scores/scorings';
import type { FigureColumns } from '@dialometer/store/tables/scores';
import type { Scope } from '../scope/scope.ts';
import { scopeKeyOf, targetKeyOf } from '../scope/scope.ts';
import type { Figure, SystemScores } from './system-scores.ts';

export function storeScores(
  db: Database,
  scope: Scope,
  inputs: ScoringInputs,
  { overall, systems, slices, differences, weighting, assumedRandom }: SystemScores,
): Promise<void> {
  const scoring = { ...scopeKeyOf(scope), ...targetKeyOf(scope), weighting, assumedRandom };
  const scoreRows = [overall, ...systems, ...slices].map((score) => ({
    system: null,
    field: null,
    value: null,
    ...score,
    ...columnsOf('goodShare', score.goodShare),
    ...columnsOf('meanRating', score.meanRating),
    ...columnsOf('humanGoodShare', score.humanOnly.goodShare),
    ...columnsOf('humanMeanRating', score.humanOnly.meanRating),
  }));
  const differenceRows = differences.map((difference) => ({
    ...difference,
    ...columnsOf('goodShare', difference.goodShare),
    ...columnsOf('meanRating', difference.meanRating),
  }));
  return replaceScores(
    db,
    { ...scoring, inputs: JSON.stringify(inputs) },
    scoreRows,
    differenceRows,
  );
}

function columnsOf<Name extends string>(name: Name, { estimate, low, high }: Figure) {
  return { [name]: estimate, [`${name}Low`]: low, [`${name}High`]: high } as FigureColumns<Name>;
}
