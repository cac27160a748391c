import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { RatingTable } from '../agreement/rating-table.ts';
import type { Beliefs, KnownAnswers } from './belief.ts';
import { confusionsFit, fitLatentClasses, type LatentClassModel } from './latent-classes.ts';

const SMALLEST_COUNT = 1e-10;

/** Dawid and Skene (1979) as published: maximum likelihood, starting from the votes. */
export function dawidSkene(
  table: RatingTable,
  known: KnownAnswers,
  stop: Pick<LatentClassModel, 'iterations' | 'tolerance'> = { iterations: 100, tolerance: 1e-4 },
): Beliefs {
  if (!confusionsFit(table)) {
    const message = `"${table.question.id}" has too many raters and options for Dawid-Skene`;
    throw new DialometerError('refused', message, {
      remedy: advice`Leave ${option('aggregator')} out.`,
    });
  }
  return fitLatentClasses(table, known, {
    ...stop,
    kinds: [() => 1],
    classic: true,
    addPrior({ counts, states }) {
      for (let first = 0; first < counts.length; first += states) {
        // An answer that the rater never gives keeps its zeros, and no rating looks them up.
        let given = 0;
        for (let at = first; at < first + states; at++) given += counts[at]!;
        if (given === 0) continue;
        for (let at = first; at < first + states; at++)
          counts[at] = Math.max(counts[at]!, SMALLEST_COUNT);
      }
    },
  }).beliefs;
}
