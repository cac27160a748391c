import { type Scale, scaleOf } from '@dialometer/core/scale';
import type { Database } from '@dialometer/store/database';
import { cohortsOf, randomDraws } from '@dialometer/store/draws/reach';
import { targetOf } from '@dialometer/store/questionnaires';
import { dialogGroups, type Grouping } from '@dialometer/store/scores/dialog-groups';
import type { Scope } from '../scope/scope.ts';
import { targetKeyOf } from '../scope/scope.ts';
import type { CorpusPart } from './gauge.ts';
import { stratified } from './strata.ts';

/** All that scores are computed from. */
export interface SampledCorpus {
  readonly groups: CorpusPart;
  readonly scale: Scale | undefined;
  readonly assumedRandom: boolean;
}

export async function readSampledCorpus(
  db: Database,
  scope: Scope,
  grouping: Omit<Grouping, 'cohorts'>,
): Promise<SampledCorpus> {
  const target = targetKeyOf(scope);
  const cohorts = await cohortsOf(db, target);
  const draws = await randomDraws(db, target);
  const groups = await dialogGroups(db, target, { ...grouping, cohorts });
  return {
    groups: stratified(groups, draws),
    scale: scaleOf(targetOf(scope.questionnaire)),
    assumedRandom: draws.some(({ assumed }) => assumed),
  };
}
