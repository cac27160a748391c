import type { Example } from '../learner.ts';
import { termShare } from './scorer.ts';
import { TERMS, termAt, termCount } from './signals/features.ts';

const MOST_TERMS = 8192;

/** The terms that recur in a corpus, as TF-IDF vectors whose mean squared length is 1. */
export class Vocabulary {
  readonly terms: readonly number[];
  /** The scaled inverse document frequency of each term. */
  readonly rarity: Float64Array;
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

    const idf = Float64Array.from(
      this.terms,
      (term) => 1 + Math.log(examples.length / dialogs[term]!),
    );
    let squares = 0;
    for (const [index, term] of this.terms.entries()) {
      this.indexOfTerm[term] = index;
      squares += mass[term]! * idf[index]! ** 2;
    }
    this.rarity = idf.map((value) => value * Math.sqrt(examples.length / squares));
  }

  /** Visits the entries of an example's vector that are not 0. */
  visit(example: Example, add: (index: number, value: number) => void): void {
    const share = termShare(example);
    for (let position = termCount(example) - 1; position >= 0; position--) {
      const index = this.indexOfTerm[termAt(example, position)]!;
      if (index >= 0) add(index, share * this.rarity[index]!);
    }
  }
}
