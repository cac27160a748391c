import { type RatingTable, ratingsOf, valuesOf } from '../agreement/rating-table.ts';
import { clamp, sum } from '../arithmetic.ts';
import { type KnownAnswers, massAt, type RaterModel } from './belief.ts';
import { WEIGHTED_MEAN } from './constants.ts';

/** A normal belief about where a dialog lies on the scale. */
interface Normal {
  readonly mean: number;
  readonly variance: number;
}

/**
 * For scales on which a dialog can lie anywhere. A rating is the dialog's expected rating, plus
 * the rater's leniency, plus noise of the rater's own size. The result is the mean of the ratings
 * less leniency, weighted by precision: the plain mean, where raters cannot be told apart.
 */
export function fitWeightedMean(table: RatingTable, known: KnownAnswers): RaterModel {
  const { start, rater, level } = table;
  const values = valuesOf(table);
  const unknown = table.raters.length;
  // Keeps variances above zero where raters agree perfectly.
  const floor = ((values.at(-1)! - values[0]!) / 1000) ** 2 || 1;

  let corpus = spreadOf(
    Float64Array.from(level, (index) => values[index]!),
    floor,
  );
  const leniency = new Float64Array(unknown + 1);
  const noise = new Float64Array(unknown + 1).fill(corpus.variance / 2);

  /** From the dialog's ratings, and from `prior` if there is one. */
  function locate(dialog: number, prior?: Normal): Normal {
    if (known.has(dialog)) return { mean: Number(known.get(dialog)), variance: 0 };
    let precision = prior ? 1 / prior.variance : 0;
    let weighted = prior ? prior.mean * precision : 0;
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
      precision += 1 / noise[rater[at]!]!;
      weighted += (values[level[at]!]! - leniency[rater[at]!]!) / noise[rater[at]!]!;
    }
    return { mean: weighted / precision, variance: 1 / precision };
  }

  // A lone rating cannot tell a lenient rater from a good dialog.
  const informative = [...table.dialogs.keys()].filter(
    (at) => ratingsOf(table, at) > 1 || known.has(at),
  );

  function refine(): void {
    const counts = new Float64Array(unknown + 1);
    const sums = new Float64Array(unknown + 1);
    const squares = new Float64Array(unknown + 1);
    const means = new Float64Array(informative.length);
    let meanVariance = 0;
    informative.forEach((dialog, index) => {
      const { mean, variance } = locate(dialog, corpus);
      // Leniency shows only against raters of the same dialog. Against the corpus, those who
      // rated the better system would look lenient, and the systems alike.
      const consensus = locate(dialog).mean;
      means[index] = mean;
      meanVariance += variance / informative.length;
      for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
        const value = values[level[at]!]!;
        counts[rater[at]!]!++;
        sums[rater[at]!]! += value - consensus;
        squares[rater[at]!]! += (value - mean - leniency[rater[at]!]!) ** 2 + variance;
      }
    });
    corpus = spreadOf(means, meanVariance + floor);
    const crowdNoise = sum(squares) / sum(counts) + floor;
    for (let at = 0; at <= unknown; at++) {
      noise[at] =
        (squares[at]! + WEIGHTED_MEAN.noisePriorWeight * crowdNoise) /
        (counts[at]! + WEIGHTED_MEAN.noisePriorWeight);
      if (at < unknown)
        leniency[at] = sums[at]! / (counts[at]! + WEIGHTED_MEAN.leniencyPriorWeight);
    }
  }

  if (informative.length > 0)
    for (let iteration = 0; iteration < WEIGHTED_MEAN.iterations; iteration++) refine();
  return {
    beliefs(dialog) {
      // Without the prior: labels drawn towards the middle would hide how systems differ.
      const { mean, variance } = locate(dialog);
      const expected = clamp(mean, values[0]!, values.at(-1)!);
      return { expected, standardError: Math.sqrt(variance) };
    },
    predict(dialog, rater, level) {
      const { mean, variance } = locate(dialog, corpus);
      return massAt(values, level, mean + leniency[rater]!, Math.sqrt(variance + noise[rater]!));
    },
  };
}

function spreadOf(values: Float64Array, added: number): Normal {
  const mean = sum(values) / values.length;
  return {
    mean,
    variance: sum(values.map((value) => (value - mean) ** 2)) / values.length + added,
  };
}
