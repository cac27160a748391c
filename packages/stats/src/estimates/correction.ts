import { groupBy, sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import type { CellSample } from './sample.ts';
import { kishSize, totalOf } from './tally.ts';

/** How far predictions can be trusted, as the sample shows it. */
export interface Correction {
  /** The part of a prediction that carries over to the label: lambda in PPI++. */
  readonly slope: number;
  /** The variance that is left, over m(1 - m), the most that values with mean m can have. */
  readonly dispersion: number;
}

/** A belief about the correction, with the evidence that it is worth. */
interface Prior extends Correction {
  /** In squared deviations of predictions. */
  readonly slopeEvidence: number;
  /** In sums of m(1 - m): a dialog adds at most a quarter. */
  readonly dispersionEvidence: number;
}

/** Before any data: a model is taken at a discount, and is not trusted to remove any variance. */
const FIRST_BELIEF: Prior = {
  slope: 0.7,
  slopeEvidence: 2,
  dispersion: 1,
  dispersionEvidence: 0.75,
};

/** From the whole sample. */
export function pooledCorrection(sample: readonly CellSample[]): Correction {
  return sample.length > 0 ? fitted(sample, FIRST_BELIEF) : FIRST_BELIEF;
}

/** A part with a few dozen labels leans on the pooled correction, and one with many does not. */
export function ownCorrection(sample: readonly CellSample[], pooled: Correction): Correction {
  return fitted(sample, { ...pooled, slopeEvidence: 5, dispersionEvidence: 4 });
}

function fitted(sample: readonly CellSample[], prior: Prior): Correction {
  const { values, both, predictions, within } = sumsOfSquares(sample);
  const evidence = predictions + prior.slopeEvidence;
  const slope = clamp((both + prior.slope * prior.slopeEvidence) / evidence, 0, 1);
  // A slope fits the sample that chose it better than it fits the rest.
  const optimism = 1 + predictions / evidence / totalOf(sample).count;
  const left = optimism * (values - 2 * slope * both + slope ** 2 * predictions);
  const { dispersion, dispersionEvidence: weight } = prior;
  return { slope, dispersion: Math.min(1, (left + dispersion * weight) / (within + weight)) };
}

/** The part of the variance that weighting by strata leaves. It is 1 where there is only one. */
export function leftByStrata(sample: readonly CellSample[]): number {
  const { within, total } = sumsOfSquares(sample);
  // Each stratum's mean costs a degree of freedom, so the more there are, the more proof it takes.
  const doubt = new Set(sample.map(({ stratum }) => stratum)).size / 3;
  const share = (within + doubt) / (total + doubt);
  const slack = sumOf(sample, ({ w, stratum }) => w * stratum.slack) / totalOf(sample).w;
  return share + slack * (1 - share);
}

/**
 * The linearised design variance of a weighted mean, scaled so that a simple random sample gives
 * its ordinary sums of squares. Differences between strata do not count where whole strata are in.
 */
function sumsOfSquares(sample: readonly CellSample[]) {
  const all = totalOf(sample);
  const [size, x, y] = [kishSize(all), all.wx / all.w, all.wy / all.w];
  const sums = { values: 0, both: 0, predictions: 0 };
  for (const [{ sampled }, cells] of groupBy(sample, ({ stratum }) => stratum)) {
    const { count, w, wx, wy, ww, wwx, wwy, wwxx, wwxy, wwyy } = totalOf(cells);
    const isWhole = sampled > 1 && count === sampled;
    const freedom = isWhole ? (count / (count - 1)) * (1 - 1 / size) : 1;
    const scale = freedom * (size / all.w) ** 2;
    const [dx, dy] = isWhole ? [wx - x * w, wy - y * w] : [0, 0];
    sums.values += scale * (wwyy - 2 * y * wwy + y * y * ww - (dy * dy) / sampled);
    sums.both += scale * (wwxy - x * wwy - y * wwx + x * y * ww - (dx * dy) / sampled);
    sums.predictions += scale * (wwxx - 2 * x * wwx + x * x * ww - (dx * dx) / sampled);
  }
  // m(1 - m) is the variance plus the mean of y(1 - y), which is 0 for zeros and ones.
  const within = sums.values + size * (y - all.wyy / all.w);
  return { ...sums, within, total: size * y * (1 - y) };
}
