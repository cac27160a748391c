import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { Example } from '../learner.ts';
import { STRONG_TERMS } from './hyperparameters.ts';
import { termShare } from './scorer.ts';
import { TERMS, termAt, termCount } from './signals/features.ts';

const MOST_TERMS = 8192;

/** The terms that recur in a corpus, as TF-IDF vectors whose mean squared length is 1. */
export class Vocabulary {
  readonly terms: readonly number[];
  /** The scaled inverse document frequency of each term. */
  readonly idf: Float64Array;
  private readonly indexOfTerm = new Int16Array(TERMS).fill(-1);

  constructor(examples: readonly Example[]) {
    const dialogs = new Int32Array(TERMS);
    const mass = new Float64Array(TERMS);
    for (const example of examples) {
      const squaredShare = termShare(example) ** 2;
      for (let index = termCount(example) - 1; index >= 0; index--) {
        const term = termAt(example, index);
        dialogs[term]!++;
        mass[term]! += squaredShare;
      }
    }
    const recurring = [];
    for (let term = 1; term < TERMS; term++) if (dialogs[term]! > 1) recurring.push(term);
    this.terms = recurring.sort((a, b) => dialogs[b]! - dialogs[a]!).slice(0, MOST_TERMS);

    const raw = Float64Array.from(
      this.terms,
      (term) => 1 + Math.log(examples.length / dialogs[term]!),
    );
    let squares = 0;
    for (const [index, term] of this.terms.entries()) {
      this.indexOfTerm[term] = index;
      squares += mass[term]! * raw[index]! ** 2;
    }
    this.idf = raw.map((value) => value * Math.sqrt(examples.length / squares));
  }

  /** Visits the entries of an example's vector that are not 0. */
  visit(example: Example, add: (index: number, value: number) => void): void {
    const share = termShare(example);
    for (let position = termCount(example) - 1; position >= 0; position--) {
      const index = this.indexOfTerm[termAt(example, position)]!;
      if (index >= 0) add(index, share * this.idf[index]!);
    }
  }
}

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
    return standardError > 0 && Math.abs(sums[index]!) > STRONG_TERMS.threshold * standardError
      ? STRONG_TERMS.emphasis
      : 1;
  });
}
