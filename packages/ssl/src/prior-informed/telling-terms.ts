import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { Example } from '../learner.ts';
import type { Vocabulary } from './vocabulary.ts';

/** In standard errors: more than chance gives among thousands of terms. */
const TELLING = 5.5;
/** Lets one term, among a hundred in a dialog, weigh as much as all the rest. */
const EMPHASIS = 10;

/**
 * A factor for each term's prior spread. Most words say little each, but a few can say nearly
 * everything, such as those of a canned error message, and one prior for all would drown them.
 */
export function termEmphasis(
  vocabulary: Vocabulary,
  labelled: readonly Example[],
  residuals: readonly number[],
): Float64Array {
  const [centre, spread] = [mean(residuals), standardDeviation(residuals)];
  const counts = new Float64Array(vocabulary.terms.length);
  const sums = new Float64Array(vocabulary.terms.length);
  for (const [row, example] of labelled.entries()) {
    vocabulary.visit(example, (index) => {
      counts[index]!++;
      sums[index]! += residuals[row]! - centre;
    });
  }
  return counts.map((count, index) => {
    const standardError = spread * Math.sqrt(count * (1 - count / labelled.length));
    return standardError > 0 && Math.abs(sums[index]!) > TELLING * standardError ? EMPHASIS : 1;
  });
}
