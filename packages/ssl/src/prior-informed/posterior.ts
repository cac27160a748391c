// Corrects the first guess with the labels of the corpus itself.

import { groupBy } from '@dialometer/core/collections';
import { mean } from '@dialometer/stats/mean';
import type { LabelledExample } from '../learner.ts';
import { dot } from '../linear-algebra.ts';
import type { Prior } from './prior.ts';
import { type Group, groupedRegression } from './regression/grouped-regression.ts';
import { type AddEntry, sparseRows } from './regression/sparse-rows.ts';
import { type Scorer, scoresOf, userKey } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';

/** The correlation with the ratings that a first guess usually has. */
const GUESS_WEIGHT = 0.35;

/** How much of the ratings' variance each group starts out with. */
const VARIANCES = {
  level: 1,
  guess: 0.01,
  signals: 0.04 / COLUMNS.length,
  imported: 0.05,
  wording: 0.1,
  profile: 0.007,
  system: 0.03,
  user: 0.2,
  rater: 0.15,
  noise: 0.6,
};

export interface Posterior {
  readonly scorer: Scorer;
  /** For the first labels: the score that each gets from a model that did not see it. */
  readonly leftOutScores: number[];
}

/** `targets` are standardised ratings. Scores come out in their unit, but with any mean. */
export function posteriorOf(
  prior: Prior,
  labelled: readonly LabelledExample[],
  targets: readonly number[],
): Posterior {
  const raw = scoresOf(prior.scorer, labelled);
  const centre = mean(raw);
  const guesses = raw.map((guess) => guess - centre);
  const systems = indicators(labelled.map(({ system }) => system));
  const users = indicators(labelled.map(({ user }) => user));
  const { weights, leftOutErrors } = groupedRegression(
    groupsOf(prior, labelled, guesses, { system: systems, user: users }),
    Float64Array.from(targets, (target, row) => target - GUESS_WEIGHT * guesses[row]!),
  );

  const first = prior.scorer;
  const trust = GUESS_WEIGHT + weights.guess[0]!;
  const changes = [...weights.signals, ...weights.imported];
  const scorer: Scorer = {
    ...first,
    weights: first.weights.map((weight, column) => trust * weight + changes[column]!),
    termWeights: first.termWeights.map((weight, index) =>
      rounded(trust * weight + weights.wording[index]! * prior.vocabulary.rarity[index]!),
    ),
    systems: first.systems.map(([system, offset]) => {
      const own = weights.system[systems.columns.get(system) ?? -1] ?? 0;
      return [system, trust * offset + dot(weights.profile, prior.profiles.get(system)!) + own];
    }),
    users: Array.from(users.columns, ([user, column]) => [
      userKey(user),
      rounded(weights.user[column]!),
    ]),
  };
  // Leaving a label out also moves the mean of the rest away from it, which is undone here.
  const shift = 1 / Math.max(1, leftOutErrors.length - 1);
  const leftOutScores = Array.from(
    leftOutErrors,
    (error, row) => targets[row]! - error * (1 - shift),
  );
  return { scorer, leftOutScores };
}

function groupsOf(
  { scorer, vocabulary, profiles }: Prior,
  labelled: readonly LabelledExample[],
  guesses: readonly number[],
  known: Record<'system' | 'user', Indicators>,
): Record<keyof typeof VARIANCES, Group> {
  const standardise = standardiser(scorer.moments);
  const signals = COLUMNS.length;
  const group = (name: keyof typeof VARIANCES, width: number, describe: Describe) => ({
    rows: sparseRows(labelled, width, describe),
    variance: VARIANCES[name],
  });
  const oneOf = (name: keyof typeof VARIANCES, { keys, columns }: Indicators) =>
    group(name, columns.size, (_, add, row) => {
      const key = keys[row];
      if (key !== undefined) add(columns.get(key)!, 1);
    });
  const addAll = (add: AddEntry, values: Float64Array | undefined, from: number, to: number) => {
    for (let column = from; values && column < to; column++) add(column - from, values[column]!);
  };
  const width = scorer.weights.length;
  return {
    level: group('level', 1, (_, add) => add(0, 1)),
    guess: group('guess', 1, (_, add, row) => add(0, guesses[row]!)),
    signals: group('signals', signals, (example, add) =>
      addAll(add, standardise(example), 0, signals),
    ),
    imported: group('imported', width - signals, (example, add) =>
      addAll(add, standardise(example), signals, width),
    ),
    wording: group('wording', vocabulary.terms.length, (example, add) =>
      vocabulary.visit(example, add),
    ),
    profile: group('profile', width, ({ system }, add) =>
      addAll(add, profiles.get(system), 0, width),
    ),
    system: oneOf('system', known.system),
    user: oneOf('user', known.user),
    rater: oneOf('rater', indicators(outsideRaters(labelled))),
    // About half of a single rating's noise is its rater's, and averages out over several.
    noise: group('noise', labelled.length, ({ ratings }, add, row) =>
      add(row, Math.sqrt(0.5 + 0.5 / (ratings || 1))),
    ),
  };
}

type Describe = (example: LabelledExample, add: AddEntry, row: number) => void;
type Indicators = ReturnType<typeof indicators>;

/** Gives each different key a column. */
function indicators(keys: readonly (string | undefined)[]) {
  const different = new Set(keys.filter((key) => key !== undefined));
  return { keys, columns: new Map(Array.from(different, (key, column) => [key, column])) };
}

/**
 * A rater's own level is fitted and then left out of predictions. People who rate only their own
 * dialogs are no such raters: their level belongs to them as users, and does predict.
 */
function outsideRaters(labelled: readonly LabelledExample[]): (string | undefined)[] {
  const outside = new Set<string | undefined>();
  for (const [rater, rated] of groupBy(labelled, (example) => example.rater)) {
    if (rated.some(({ user }) => user === undefined || user !== rated[0]!.user)) outside.add(rater);
  }
  return labelled.map(({ rater }) => (outside.has(rater) ? rater : undefined));
}

/** Keeps the long lists of a stored model short. */
function rounded(weight: number): number {
  return Math.round(weight * 1e5) / 1e5 || 0;
}
