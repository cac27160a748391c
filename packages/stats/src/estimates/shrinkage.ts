import { sumOf } from '@dialometer/core/collections';
import { clamp } from '../arithmetic.ts';
import { type Measurement, wilson } from './measurement.ts';

/** Standard deviations of the parts' true errors that are tried, in shares of the scale. */
const SPREADS = Array.from({ length: 50 }, (_, step) => 0.005 + 0.01 * step);
const USUAL_SPREAD = 0.1;

/**
 * Improves the estimates of several parts, and leaves their intervals alone. A part's correction
 * rests on few dialogs, so it is moved towards the correction of all parts, as far as the parts
 * differ by no more than chance (Fay and Herriot 1979).
 */
export function borrowStrength(
  parts: readonly (Measurement | undefined)[],
): (Measurement | undefined)[] {
  const errors = parts
    .filter((part): part is Measurement => part !== undefined && part.least < part.most)
    .map((part) => ({ part, error: part.estimate - part.predicted, variance: varianceOf(part) }));
  if (errors.length < 2) return [...parts];

  const fits = SPREADS.map((spread) => fitOf(errors, spread));
  const best = Math.max(...fits.map(({ logPosterior }) => logPosterior));
  const chanceOf = ({ logPosterior }: Fit) => Math.exp(logPosterior - best);
  const total = sumOf(fits, chanceOf);
  const improved = new Map(
    errors.map(({ part, error, variance }) => {
      const pullOf = ({ spread, common }: Fit) =>
        ((common - error) * variance) / (variance + spread ** 2);
      const pull = sumOf(fits, (fit) => chanceOf(fit) * pullOf(fit)) / total;
      // A part that really is unlike the others loses little (Efron and Morris 1972).
      const limit = Math.sqrt(variance);
      return [part, { ...part, estimate: part.estimate + clamp(pull, -limit, limit) }];
    }),
  );
  return parts.map((part) => part && (improved.get(part) ?? part));
}

/** From the interval's width, so that a sample that is all of one kind does not look exact. */
function varianceOf({ estimate, effectiveSize }: Measurement): number {
  const { low, high } = wilson(estimate, effectiveSize);
  const centre = (low + high) / 2;
  return (centre * (1 - centre)) / effectiveSize;
}

type Fit = ReturnType<typeof fitOf>;

/** The errors' common mean at one spread, and the restricted likelihood times a Cauchy prior. */
function fitOf(errors: readonly { error: number; variance: number }[], spread: number) {
  const precisionOf = ({ variance }: { variance: number }) => 1 / (variance + spread ** 2);
  const precision = sumOf(errors, precisionOf);
  const common = sumOf(errors, (each) => precisionOf(each) * each.error) / precision;
  const deviance = sumOf(
    errors,
    (each) => precisionOf(each) * (each.error - common) ** 2 - Math.log(precisionOf(each)),
  );
  const logPrior = -Math.log(1 + (spread / USUAL_SPREAD) ** 2);
  return { spread, common, logPosterior: logPrior - (deviance + Math.log(precision)) / 2 };
}
