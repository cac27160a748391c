import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import { type Clusters, type VarianceEstimator, varianceEstimator } from './clusters.ts';
import { isSampled, type Observation, ratingWeight, sampleWeight } from './observation.ts';
import { type RaterCorrection, raterCorrector } from './rater-effects.ts';

/** What a random sample says about a mean that lies between 0 and 1. */
export interface SampleMean {
  readonly mean: number;
  /** Kish's effective size: so many dialogs of equal weight would be as precise. */
  readonly size: number;
  /** A plain sample of so many zeros and ones would be as precise, were dialogs independent. */
  readonly independentSize: number;
  /** The same, allowing for users and tasks. */
  readonly clusteredSize: number;
  readonly degreesOfFreedom: number;
  readonly variance: number;
  readonly clusters: Clusters;
  readonly raters: RaterCorrection;
  /** How far the mean would move if the excluded ratings of lost dialogs were right. */
  readonly lostShift: number;
}

/** Some dialogs, with what all their means have in common. */
export interface Domain<Dialog> {
  readonly dialogs: readonly Dialog[];
  readonly drawn: readonly Dialog[];
  readonly varianceOf: VarianceEstimator;
}

export function domainOf<Dialog extends Observation>(dialogs: readonly Dialog[]): Domain<Dialog> {
  const drawn = dialogs.filter(({ expansion }) => expansion > 0);
  return { dialogs, drawn, varianceOf: varianceEstimator(dialogs) };
}

/** What is averaged. Both give values from 0 to 1. */
export interface Outcome<Dialog> {
  ofRating(rating: number): number;
  /** By a model that did not see the dialog's ratings. */
  predictionOf?(dialog: Dialog): number;
}

/** Before any data, a model is taken at a discount. `evidence` is in squared deviations. */
const SLOPE_PRIOR = { slope: 0.7, evidence: 2 };
/** How firmly a system or slice holds to the slope of the whole sample, in the same unit. */
const POOLED_SLOPE_EVIDENCE = 5;
/**
 * A sample with few good or few bad dialogs says little about its variance. It leans on that of
 * plain zeros and ones, with this correlation within clusters, as if it had one more such dialog.
 */
export const VARIANCE_PRIOR = { evidence: 1, correlation: 0.2 };
/** Estimating the mean, the slope and the variance from one sample costs about so many of its dialogs. */
const ESTIMATION_COST = 5;

/**
 * Estimates the mean of any domain that is made of whole `groups`: that of the sample,
 * corrected by how its predictions differ from those of all the dialogs. This is prediction-powered
 * inference with a tuned slope (PPI++, Angelopoulos et al. 2023). Variances are about the process
 * that made the dialogs, so rating all of them leaves doubt.
 */
export function meanEstimator<Dialog extends Observation>(
  groups: readonly (readonly Dialog[])[],
  { ofRating, predictionOf }: Outcome<Dialog>,
): (domain: Domain<Dialog>) => Record<'mean' | 'humanOnly', SampleMean> | undefined {
  const outcomeOf = meanOfRatings(ofRating);
  const rated = groups.map((group) => group.filter(({ ratings }) => ratings.length > 0));
  const correctionFor = raterCorrector(rated, ofRating);
  const { slope } = pooled(rated, { ofRating, predictionOf });
  return (domain) => {
    const { drawn } = domain;
    if (!drawn.some(isSampled)) return undefined;
    const raters = correctionFor(drawn.filter(isSampled));
    const humanOnly = { ...regressionMean(domainOf(drawn), outcomeOf, noPrediction, 0), raters };
    if (!predictionOf) return { mean: humanOnly, humanOnly };
    return {
      mean: { ...regressionMean(domain, outcomeOf, predictionOf, slope), raters },
      humanOnly,
    };
  };
}

/**
 * The mean of each of many small groups that all have a sample, such as days, with the size of a
 * plain sample that would be as precise. They share one slope and one dispersion.
 */
export function seriesOf<Dialog extends Observation>(
  groups: readonly (readonly Dialog[])[],
  outcome: Outcome<Dialog>,
): { mean: number; size: number }[] {
  const { predictionOf = noPrediction } = outcome;
  const { samples, slope } = pooled(groups, outcome);
  const left = sumOf(samples.entries(), ([at, { size, values, both, predictions }]) => {
    const unrated = 1 - size / groups[at]!.length;
    return values - unrated * (2 * slope * both - slope ** 2 * predictions);
  });
  const plain = sumOf(samples, ({ size, value }) => size * value * (1 - value));
  const { evidence } = VARIANCE_PRIOR;
  const dispersion = Math.min(1, (left + evidence) / (plain + evidence));
  return samples.map(({ value, prediction, size }, at) => ({
    mean: value + slope * (predictedOver(groups[at]!, predictionOf).predicted - prediction),
    size: size / dispersion,
  }));
}

const noPrediction = () => 0;

function meanOfRatings(ofRating: (rating: number) => number) {
  return ({ ratings }: Observation) =>
    sumOf(ratings, (rating) => ratingWeight(rating) * ofRating(rating.value)) /
    sumOf(ratings, ratingWeight);
}

/** The weight of all the dialogs, and their mean prediction. */
function predictedOver<Dialog extends Observation>(
  dialogs: readonly Dialog[],
  predictionOf: (dialog: Dialog) => number,
) {
  let [total, sum] = [0, 0];
  for (const dialog of dialogs) {
    total += dialog.weight;
    sum += dialog.weight * predictionOf(dialog);
  }
  return { total, predicted: sum / total };
}

/** The groups that have a sample, and the slope within them. */
function pooled<Dialog extends Observation>(
  groups: readonly (readonly Dialog[])[],
  { ofRating, predictionOf = noPrediction }: Outcome<Dialog>,
) {
  const samples = groups
    .map((group) => group.filter(isSampled))
    .filter(({ length }) => length > 0)
    .map((sample) => momentsOf(sample, meanOfRatings(ofRating), predictionOf));
  return { samples, slope: slopeOf(samples, SLOPE_PRIOR) };
}

function regressionMean<Dialog extends Observation>(
  { dialogs, drawn, varianceOf }: Domain<Dialog>,
  outcomeOf: (dialog: Dialog) => number,
  predictionOf: (dialog: Dialog) => number,
  pooledSlope: number,
): Omit<SampleMean, 'raters'> {
  const moments = momentsOf(drawn.filter(isSampled), outcomeOf, predictionOf);
  const { size, value, prediction } = moments;
  const slope = slopeOf([moments], { slope: pooledSlope, evidence: POOLED_SLOPE_EVIDENCE });
  const { total, predicted } = predictedOver(dialogs, predictionOf);
  const residualOf = (dialog: Dialog) =>
    outcomeOf(dialog) - value - slope * (predictionOf(dialog) - prediction);
  const [errors, shares] = [new Float64Array(dialogs.length), new Float64Array(dialogs.length)];
  dialogs.forEach((dialog, at) => {
    const share = isSampled(dialog) ? sampleWeight(dialog) / moments.weight : 0;
    const ofModel = (slope * dialog.weight * (predictionOf(dialog) - predicted)) / total;
    shares[at] = share;
    errors[at] = ofModel + (share && share * residualOf(dialog));
  });
  const { independent, excess, pairShare, ...clustered } = varianceOf({ errors, shares });

  // Variances are put as multiples of that of plain zeros and ones, which Wilson's interval assumes.
  const plain = (value * (1 - value)) / size;
  const multipleOf = (variance: number, prior: number) =>
    (Math.max(0, variance) * size ** 2 + prior * VARIANCE_PRIOR.evidence) /
    (plain * size ** 2 + VARIANCE_PRIOR.evidence);
  const own = Math.min(independent * (1 + ESTIMATION_COST / size), plain);
  const dispersion = multipleOf(own, 1);
  const designEffect = multipleOf(own + excess, 1 + VARIANCE_PRIOR.correlation * pairShare * size);
  const lost = drawn.filter(({ isLost }) => isLost);
  return {
    ...clustered,
    mean: clamp(value + slope * (predicted - prediction), 0, 1),
    size,
    independentSize: size / dispersion,
    clusteredSize: Math.max(1, size / designEffect),
    variance: Math.max(own + excess, plain * dispersion, plain * designEffect),
    lostShift:
      sumOf(lost, (dialog) => sampleWeight(dialog) * residualOf(dialog)) /
      (moments.weight + sumOf(lost, sampleWeight)),
  };
}

type Moments = ReturnType<typeof momentsOf>;

/** Weighted means, and sums of squares that are the ordinary ones where weights are equal. */
function momentsOf<Dialog extends Observation>(
  sample: readonly Dialog[],
  outcomeOf: (dialog: Dialog) => number,
  predictionOf: (dialog: Dialog) => number,
) {
  const weight = sumOf(sample, sampleWeight);
  const meanOf = (of: (dialog: Dialog) => number) =>
    sumOf(sample, (dialog) => sampleWeight(dialog) * of(dialog)) / weight;
  const [value, prediction] = [clamp(meanOf(outcomeOf), 0, 1), meanOf(predictionOf)];
  const size = weight / meanOf(sampleWeight);
  const squares = { values: 0, both: 0, predictions: 0 };
  for (const dialog of sample) {
    const scale = (size * sampleWeight(dialog)) / weight;
    const [y, x] = [
      scale * (outcomeOf(dialog) - value),
      scale * (predictionOf(dialog) - prediction),
    ];
    squares.values += y * y;
    squares.both += x * y;
    squares.predictions += x * x;
  }
  return { weight, size, value, prediction, ...squares };
}

/** The part of a prediction that carries over to the rating: lambda in PPI++. */
function slopeOf(samples: readonly Moments[], prior: typeof SLOPE_PRIOR): number {
  const total = (name: keyof Moments) => sumOf(samples, (moments) => moments[name]);
  const [values, predictions] = [total('values'), total('predictions')];
  const slope = (total('both') + prior.slope * prior.evidence) / (predictions + prior.evidence);
  // Predictions explain no more than there is: where all dialogs are rated alike, nothing.
  const steepest = predictions > 0 ? Math.sqrt(values / predictions) : 0;
  return clamp(slope, 0, Math.min(1, steepest));
}
