import type { RatingTable } from '../agreement/rating-table.ts';
import type { Beliefs, KnownAnswers } from './belief.ts';
import { fitLatentClasses } from './latent-classes.ts';

const SMALLEST_COUNT = 1e-10;

/** Dawid and Skene (1979) as published: maximum likelihood, starting from the votes. */
export function dawidSkene(table: RatingTable, known: KnownAnswers, iterations = 100): Beliefs {
  return fitLatentClasses(table, known, {
    kinds: [() => 1],
    iterations,
    leaveOneOut: false,
    addPrior({ counts }) {
      for (let at = 0; at < counts.length; at++) counts[at] = Math.max(counts[at]!, SMALLEST_COUNT);
    },
  }).beliefs;
}
