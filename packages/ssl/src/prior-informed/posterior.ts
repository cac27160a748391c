// Corrects the first guess with the labels of the corpus itself.

import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import type { LabelledExample } from '../learner.ts';
import { indicators, outsideRaters } from './indicators.ts';
import type { Prior } from './prior.ts';
import { groupedRegression } from './regression/grouped-regression.ts';
import { denseRows, sparseRows } from './regression/sparse-rows.ts';
import { type LinearScorer, scoresOf, userKey } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';
import { termEmphasis } from './telling-terms.ts';

/** The correlation with the ratings that a first guess usually has. */
const GUESS_WEIGHT = 0.35;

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
  const guesses = raw.map((guess) => guess - centre);
  const residuals = targets.map((target, row) => target - GUESS_WEIGHT * guesses[row]!);

  const emphasis = termEmphasis(vocabulary, labelled, residuals);
  const wording = sparseRows(labelled, emphasis.length, (example, add) =>
    vocabulary.visit(example, (index, value) => add(index, value * emphasis[index]!)),
  );
  const systems = indicators(labelled.map(({ system }) => system));
  const users = indicators(labelled.map(({ user }) => user));
  // Each variance is the share of the targets' variance that one weight is first taken to explain.
  const { weights, leftOutErrors } = groupedRegression(
    {
      guess: { variance: 0.01, rows: denseRows(guesses, 1, (guess) => [guess]) },
      wording: { variance: 0.1, rows: wording },
      system: { variance: 0.03, rows: systems.rows },
      user: { variance: 0.2, rows: users.rows },
      ...signalGroups(prior, labelled),
      ...nuisanceGroups(labelled),
    },
    Float64Array.from(residuals),
  );

  const trust = GUESS_WEIGHT + weights.guess[0]!;
  const changes = [...weights.signals, ...weights.imported];
  const scorer: LinearScorer = {
    ...first,
    weights: first.weights.map((weight, column) => trust * weight + changes[column]!),
    termWeights: first.termWeights.map((weight, k) =>
      rounded(trust * weight + weights.wording[k]! * emphasis[k]! * vocabulary.rarity[k]!),
    ),
    systems: first.systems.map(([system, offset]) => {
      const own = systems.columns.has(system) ? weights.system[systems.columns.get(system)!]! : 0;
      return [system, rounded(trust * offset + dot(weights.profile, profiles.get(system)!) + own)];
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
      variance: 0.04 / COLUMNS.length,
      rows: denseRows(labelled, COLUMNS.length, standardise),
    },
    imported: {
      variance: 0.1 / Math.max(1, imported),
      rows: denseRows(labelled, imported, (example) =>
        standardise(example).subarray(COLUMNS.length),
      ),
    },
    // Through their profiles, labels of one system also speak for the systems that are like it.
    profile: {
      variance: 0.007,
      rows: denseRows(labelled, width, ({ system }) => profiles.get(system) ?? []),
    },
  };
}

/** What explains labels but plays no part in a score. */
function nuisanceGroups(labelled: readonly LabelledExample[]) {
  // About half of the noise in a single rating averages out over several.
  const noise = sparseRows(labelled, labelled.length, ({ ratings }, add, row) =>
    add(row, Math.sqrt(0.5 + 0.5 / (ratings || 1))),
  );
  return {
    level: { variance: 1, rows: denseRows(labelled, 1, () => [1]) },
    rater: { variance: 0.15, rows: indicators(outsideRaters(labelled)).rows },
    noise: { variance: 0.6, rows: noise },
  };
}

/** Keeps the long lists of a stored model short. */
function rounded(weight: number): number {
  return Math.round(weight * 1e5) / 1e5 || 0;
}
