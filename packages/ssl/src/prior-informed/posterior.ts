// The Bayesian linear regression that learns from people's ratings, and likewise from a judge's.

import { groupBy } from '@dialometer/core/collections';
import { dot } from '@dialometer/stats/arithmetic';
import type { Example, LabelledExample } from '../learner.ts';
import { TARGETS, type Variances } from './hyperparameters.ts';
import type { Prior } from './prior.ts';
import { type Group, groupedRegression } from './regression/grouped-regression.ts';
import { denseRows, indicators, sparseRows } from './regression/sparse-rows.ts';
import { byFactor, FACTORS, type LinearScorer } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { hashOf } from './signals/words.ts';
import { standardiser } from './standardise.ts';
import { termEmphasis } from './vocabulary.ts';

type RatedExample = Example & Pick<LabelledExample, 'rater' | 'ratings'>;

/** A further feature, such as another scorer's score, with one value for each example. */
export interface Covariate {
  readonly values: readonly number[];
  /** Of its weight. */
  readonly variance: number;
}

export interface Posterior {
  /** All of the fit but for the covariates. A user may be listed twice, which `weightedSum` adds up. */
  readonly scorer: LinearScorer;
  readonly covariateWeights: Float64Array;
  /** For the first examples: the target, less what the others of them predict for it. */
  readonly leftOutErrors: Float64Array;
}

/** Every weight has a prior mean of 0. The examples must be in random order. */
export function posteriorOf(
  { scorer: first, vocabulary, profiles, userProfiles }: Prior,
  examples: readonly RatedExample[],
  targets: readonly number[],
  covariates: readonly Covariate[],
  variances: Variances,
): Posterior {
  const emphasis = termEmphasis(vocabulary, examples, targets);
  const wording = sparseRows(examples, emphasis.length, (example, add) =>
    vocabulary.visit(example, (index, value) => add(index, value * emphasis[index]!)),
  );
  const systems = indicators(examples.map(({ system }) => [system]));
  const factors = byFactor((factor) =>
    indicators<number>(variances[factor] > 0 ? examples.map(FACTORS[factor]) : []),
  );
  const spreads = covariates.map(({ variance }) => Math.sqrt(variance));
  const { weights, leftOutErrors } = groupedRegression(
    {
      level: { variance: 1, rows: denseRows(examples, 1, () => [1]) },
      covariates: {
        variance: 1,
        rows: denseRows([...examples.keys()], covariates.length, (row) =>
          covariates.map(({ values }, k) => values[row]! * spreads[k]!),
        ),
      },
      signals: {
        variance: variances.signals / COLUMNS.length,
        rows: denseRows(examples, COLUMNS.length, standardiser(first.moments)),
      },
      wording: { variance: variances.wording, rows: wording },
      system: { variance: variances.system, rows: systems.rows },
      // Through profiles, the labels of one system or user also inform those that are like it.
      systemProfile: {
        variance: variances.systemProfile,
        rows: denseRows(examples, COLUMNS.length, ({ system }) => profiles.get(system) ?? []),
      },
      userProfile: {
        variance: variances.userProfile,
        rows: denseRows(examples, COLUMNS.length, ({ user }) => userProfiles.get(user) ?? []),
      },
      ...byFactor((factor): Group => {
        const { rows } = factors[factor];
        // A dialog's several tool events share the variance of their group.
        const perDialog = Math.max(1, rows.values.length / examples.length);
        return { variance: variances[factor] / perDialog, rows };
      }),
      // These two explain targets, but play no part in a score.
      rater: { variance: variances.rater, rows: indicators(outsideRaters(examples)).rows },
      noise: { variance: variances.noise, rows: noiseRows(examples) },
    },
    Float64Array.from(targets),
  );

  const effects = byFactor((factor) =>
    Array.from(factors[factor].columns, ([key, k]) => [key, weights[factor][k]!] as const),
  );
  if (weights.userProfile.length > 0) {
    for (const [user, profile] of userProfiles) {
      effects.user.push([hashOf(user!), dot(weights.userProfile, profile)]);
    }
  }
  const scorer: LinearScorer = {
    ...first,
    offset: weights.level[0]!,
    weights: first.weights.map((_, column) => weights.signals[column] ?? 0),
    termWeights: vocabulary.terms.map(
      (_, k) => (weights.wording[k] ?? 0) * emphasis[k]! * vocabulary.idf[k]!,
    ),
    systems: Array.from(profiles, ([system, profile]) => {
      const own = weights.system[systems.columns.get(system) ?? -1] ?? 0;
      return [system, own + dot(weights.systemProfile, profile)];
    }),
    effects,
  };
  const covariateWeights = weights.covariates.map((weight, k) => weight * spreads[k]!);
  return { scorer, covariateWeights, leftOutErrors };
}

function noiseRows(examples: readonly RatedExample[]) {
  return sparseRows(examples, examples.length, ({ ratings }, add, row) =>
    add(row, Math.sqrt(1 - TARGETS.raterNoise + TARGETS.raterNoise / (ratings || 1))),
  );
}

/**
 * The rater of each label, whose own level is fitted and then left out of predictions. People who
 * rate only their own dialogs do not count: their level belongs to them as users, and does predict.
 */
function outsideRaters(examples: readonly RatedExample[]): string[][] {
  const outside = new Set<string | undefined>();
  for (const [rater, rated] of groupBy(examples, (example) => example.rater)) {
    if (rated.some(({ user }) => user === undefined || user !== rated[0]!.user)) outside.add(rater);
  }
  return examples.map(({ rater }) => (rater !== undefined && outside.has(rater) ? [rater] : []));
}
