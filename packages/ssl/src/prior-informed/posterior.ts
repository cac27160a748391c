// Updates the prior score with the labels of the corpus itself.

import { groupBy } from '@dialometer/core/collections';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import type { LabelledExample } from '../learner.ts';
import { PRIOR, TARGETS, VARIANCES } from './hyperparameters.ts';
import type { Prior } from './prior.ts';
import { groupedRegression } from './regression/grouped-regression.ts';
import { denseRows, indicators, sparseRows } from './regression/sparse-rows.ts';
import { type LinearScorer, scoresOf, userKey } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';
import { termEmphasis } from './vocabulary.ts';

export interface Posterior {
  readonly scorer: LinearScorer;
  /** For the first labels: the target that a model without that label predicts. */
  readonly leftOutScores: number[];
}

/** `targets` are standardised, and in random order. Scores have their unit, but any mean. */
export function posteriorOf(
  prior: Prior,
  labelled: readonly LabelledExample[],
  targets: readonly number[],
): Posterior {
  const { scorer: first, vocabulary, profiles } = prior;
  const raw = scoresOf(first, labelled);
  const centre = mean(raw);
  const priorScores = raw.map((score) => score - centre);
  const residuals = targets.map((target, row) => target - PRIOR.correlation * priorScores[row]!);

  const emphasis = termEmphasis(vocabulary, labelled, residuals);
  const wording = sparseRows(labelled, emphasis.length, (example, add) =>
    vocabulary.visit(example, (index, value) => add(index, value * emphasis[index]!)),
  );
  const systems = indicators(labelled.map(({ system }) => system));
  const users = indicators(labelled.map(({ user }) => user));
  const { weights, leftOutErrors } = groupedRegression(
    {
      priorScore: {
        variance: VARIANCES.priorScore,
        rows: denseRows(priorScores, 1, (score) => [score]),
      },
      wording: { variance: VARIANCES.wording, rows: wording },
      system: { variance: VARIANCES.system, rows: systems.rows },
      user: { variance: VARIANCES.user, rows: users.rows },
      ...signalGroups(prior, labelled),
      ...nuisanceGroups(labelled),
    },
    Float64Array.from(residuals),
  );

  const priorWeight = PRIOR.correlation + weights.priorScore[0]!;
  const changes = [...weights.signals, ...weights.imported];
  const scorer: LinearScorer = {
    ...first,
    weights: first.weights.map((weight, column) => priorWeight * weight + changes[column]!),
    termWeights: first.termWeights.map((weight, k) =>
      rounded(priorWeight * weight + weights.wording[k]! * emphasis[k]! * vocabulary.idf[k]!),
    ),
    systems: first.systems.map(([system, offset]) => {
      const own = systems.columns.has(system) ? weights.system[systems.columns.get(system)!]! : 0;
      return [
        system,
        rounded(priorWeight * offset + dot(weights.profile, profiles.get(system)!) + own),
      ];
    }),
    users: Array.from(users.columns, ([user, k]) => [userKey(user), rounded(weights.user[k]!)]),
  };
  // Leaving a label out also moves the mean of the others away from it, which is undone here.
  const kept = 1 - 1 / leftOutErrors.length;
  const leftOutScores = Array.from(leftOutErrors, (error, row) => targets[row]! - kept * error);
  return { scorer, leftOutScores };
}

function signalGroups({ scorer, profiles }: Prior, labelled: readonly LabelledExample[]) {
  const standardise = standardiser(scorer.moments);
  const width = scorer.weights.length;
  const imported = width - COLUMNS.length;
  return {
    signals: {
      variance: VARIANCES.signals / COLUMNS.length,
      rows: denseRows(labelled, COLUMNS.length, standardise),
    },
    imported: {
      variance: VARIANCES.outsideScores / Math.max(1, imported),
      rows: denseRows(labelled, imported, (example) =>
        standardise(example).subarray(COLUMNS.length),
      ),
    },
    // Through their profiles, labels of one system also speak for the systems that are like it.
    profile: {
      variance: VARIANCES.profile,
      rows: denseRows(labelled, width, ({ system }) => profiles.get(system) ?? []),
    },
  };
}

/** What explains labels but plays no part in a score. */
function nuisanceGroups(labelled: readonly LabelledExample[]) {
  const noise = sparseRows(labelled, labelled.length, ({ ratings }, add, row) =>
    add(row, Math.sqrt(1 - TARGETS.raterNoise + TARGETS.raterNoise / (ratings || 1))),
  );
  return {
    level: { variance: 1, rows: denseRows(labelled, 1, () => [1]) },
    rater: { variance: VARIANCES.rater, rows: indicators(outsideRaters(labelled)).rows },
    noise: { variance: VARIANCES.noise, rows: noise },
  };
}

/** Keeps the long lists of a stored model short. */
function rounded(weight: number): number {
  return Math.round(weight * 1e5) / 1e5 || 0;
}

/**
 * The rater of each label, whose own level is fitted and then left out of predictions. People who
 * rate only their own dialogs do not count: their level belongs to them as users, and does predict.
 */
export function outsideRaters(labelled: readonly LabelledExample[]): (string | undefined)[] {
  const outside = new Set<string | undefined>();
  for (const [rater, rated] of groupBy(labelled, (example) => example.rater)) {
    if (rated.some(({ user }) => user === undefined || user !== rated[0]!.user)) outside.add(rater);
  }
  return labelled.map(({ rater }) => (outside.has(rater) ? rater : undefined));
}
