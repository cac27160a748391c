import { sumOf } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import type { TargetScale, TrainingSet } from '../learner.ts';
import { TARGETS } from './hyperparameters.ts';
import { fitLink, type Link } from './link.ts';
import { posteriorOf } from './posterior.ts';
import type { Prior } from './prior.ts';
import { type LinearScorer, scoresOf } from './scorer.ts';

export interface PriorInformedModel {
  readonly scorer: LinearScorer;
  readonly link: Link;
  /** The expected rating is `offset + slope * score`, held within the scale. */
  readonly rating: { readonly offset: number; readonly slope: number };
  readonly scale: TargetScale;
  readonly scoreNames: readonly string[];
}

export function fitModel(prior: Prior, set: TrainingSet): PriorInformedModel {
  const { scale, seed, scoreNames = [] } = set;
  const labelled = seededRandom(seed).shuffle(set.labelled);
  const good = labelled.map((example) => example.good);
  const ratings = standardised(
    labelled.map(({ rating }) => rating),
    (scale.max - scale.min) / 4,
  );
  const targets = standardised(
    ratings.values.map((value, row) => value + (good[row] ? TARGETS.goodBonus : 0)),
    1,
  ).values;
  const { scorer, leftOutScores } = posteriorOf(prior, labelled, targets);
  const meanScore = mean(scoresOf(scorer, labelled));
  const link = fitLink(scoresOf(scorer, prior.crossSection), { good, meanScore, leftOutScores });

  const slope = ratings.spread * (dot(targets, ratings.values) / dot(targets, targets) || 1);
  const rating = { slope, offset: ratings.centre - slope * meanScore };
  return { scorer, link, rating, scale, scoreNames };
}

/** The spread starts from one value at the usual distance, so that it is never 0. */
function standardised(raw: readonly number[], usualSpread: number) {
  const centre = mean(raw);
  const squares = sumOf(raw, (value) => (value - centre) ** 2);
  const spread = Math.sqrt((squares + usualSpread ** 2) / raw.length);
  return { centre, spread, values: raw.map((value) => (value - centre) / spread) };
}
