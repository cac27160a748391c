import { groupBy, sumOf } from '@dialometer/core/collections';
import { type Random, seededRandom } from '@dialometer/core/random';
import type { CorpusPart } from '@dialometer/pipeline/scores/gauge';
import { stratified } from '@dialometer/pipeline/scores/strata';
import { defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { holdOut, outOfFold, preparedFit } from '@dialometer/ssl/evaluation/cross-validation';
import { withoutLabel } from '@dialometer/ssl/evaluation/label-draw';
import type { LabelledExample, Predictions } from '@dialometer/ssl/learner';
import { stratifiedSample } from '@dialometer/stats/estimates/allocation';
import type { DialogGroup, KnownDialog } from '@dialometer/store/scores/dialog-groups';
import { type CorpusFolder, examplesOf } from './rated-corpus.ts';

/** A corpus whose dialogs are known by their position. */
export interface Population {
  readonly examples: readonly LabelledExample[];
  readonly lengths: readonly number[];
  /** Trains as ssl:autolabel does. The predictions for the rated dialogs are out of fold. */
  predict(rated: readonly number[]): Required<Predictions>;
}

/** How dialogs came to be rated. */
interface Campaign {
  /** The dialogs of each random batch. */
  readonly batches: readonly (readonly number[])[];
  readonly rated: readonly number[];
  /** The dialogs that were imported after the first batch. */
  readonly late?: ReadonlySet<number>;
  /** The ratings were imported, so the scores do not know how they were drawn. */
  readonly assumed?: boolean;
}

export type Design = (population: Population, labels: number, random: Random) => Campaign;

export const designs = {
  /** What hits:publish does. */
  published({ examples }, labels, random) {
    const rated = drawBySystem(examples, [...examples.keys()], labels, random);
    return { batches: [rated], rated };
  },

  /** A simple random sample of the whole corpus, as ratings:import would get it. */
  imported({ examples }, labels, random) {
    const rated = random.sample([...examples.keys()], labels);
    return { batches: [rated], rated, assumed: true };
  },

  /** Imported too, but at unequal rates: equally many dialogs from each system. */
  quota({ examples }, labels, random) {
    const rated = drawBySystem(examples, [...examples.keys()], labels, random);
    return { batches: [rated], rated, assumed: true };
  },

  /**
   * A batch from the shortest third of the dialogs, a later one from all of them, of which a fifth
   * stays unrated, and a targeted one of the dialogs that the model thinks worst.
   */
  mixed({ examples, lengths, predict }, labels, random) {
    const byLength = [...examples.keys()].sort((a, b) => lengths[a]! - lengths[b]!);
    const early = byLength.slice(0, examples.length / 3);
    const first = drawBySystem(examples, early, Math.round(labels / 3), random);
    const undrawn = byLength.filter((position) => !first.includes(position));
    const second = drawBySystem(examples, undrawn, labels - first.length, random);
    const sampled = [...first, ...random.sample(second, Math.round(0.8 * second.length))];
    const { pGood } = predict(sampled);
    const targeted = undrawn
      .filter((position) => !second.includes(position))
      .sort((a, b) => pGood[a]! - pGood[b]!)
      .slice(0, labels / 3);
    const late = new Set(byLength.slice(early.length));
    return { batches: [first, second], rated: [...sampled, ...targeted], late };
  },
} satisfies Record<string, Design>;

function drawBySystem(
  examples: readonly LabelledExample[],
  frame: readonly number[],
  size: number,
  random: Random,
): number[] {
  const pools = groupBy(frame, (position) => examples[position]!.system);
  return stratifiedSample([...pools.values()], size, random).flat();
}

export function populationOf(corpus: CorpusFolder): Population {
  const learner = defaultLearnerWithout(corpus.name);
  const examples = examplesOf(corpus, learner.features);
  const unlabelled = examples.map(withoutLabel);
  const context = { scale: corpus.scale, seed: 1 };
  const fit = preparedFit(learner, { ...context, labelled: [], unlabelled });
  return {
    examples,
    lengths: corpus.dialogs.map(({ dialog }) => dialog.turns.length),
    predict(rated) {
      const isRated = new Set(rated);
      const set = {
        ...context,
        labelled: rated.map((position) => examples[position]!),
        unlabelled: unlabelled.filter((_, position) => !isRated.has(position)),
      };
      const { pGood, rating } = learner.predict(fit(set), unlabelled);
      const heldOut = outOfFold(set, holdOut(learner, set, fit));
      for (const [index, position] of rated.entries()) {
        pGood[position] = heldOut.pGood[index]!;
        rating![position] = heldOut.rating![index]!;
      }
      return { pGood, rating: rating! };
    },
  };
}

/** Its model has learnt from an earlier sample of this size, and never trains again. */
export function trainedOnce(population: Population, labels: number): Population {
  const { rated } = designs.imported(population, labels, seededRandom(-1));
  const predictions = population.predict(rated);
  return { ...population, predict: () => predictions };
}

/** One campaign, as the scores would read it from the database. */
export function trial(
  population: Population,
  design: Design,
  labels: number,
  seed: number,
): CorpusPart {
  const { examples } = population;
  const { batches, rated, late, assumed = false } = design(population, labels, seededRandom(seed));
  const { pGood, rating } = population.predict(rated);
  const [isRated, isDrawn] = [new Set(rated), new Set(batches.flat())];
  const cohortOf = (position: number) => (late?.has(position) ? 1 : 0);
  const systemOf = (position: number) => examples[position]!.system;
  const knownDialog = (at: number): KnownDialog => {
    const label = isRated.has(at) ? examples[at]!.rating : null;
    return [1, pGood[at]!, rating[at]!, label, isDrawn.has(at), false];
  };
  const groupOf = (positions: number[]): DialogGroup => ({
    system: systemOf(positions[0]!),
    cohort: cohortOf(positions[0]!),
    slices: [],
    dialogs: positions.length,
    weight: positions.length,
    predictedWeight: positions.length,
    pGoodSum: sumOf(positions, (at) => pGood[at]!),
    ratingSum: sumOf(positions, (at) => rating[at]!),
    known: positions.filter((at) => isRated.has(at) || isDrawn.has(at)).map(knownDialog),
  });
  const groups = groupBy(examples.keys(), (at) => `${cohortOf(at)} ${systemOf(at)}`);
  const draws = batches.map((batch, id) => ({ id, systems: batch.map(systemOf), assumed }));
  return stratified([...groups.values()].map(groupOf), draws);
}
