import type { RatingTable } from '../agreement/rating-table.ts';
import { dot, sum } from '../arithmetic.ts';

/** How a rater's answers move with the others' mean answer, however harsh or lenient they are. */
export interface RaterCorrelation {
  /** Pearson's on an ordered scale or between two options. */
  readonly r: number;
  /** The covariance in standard errors, were the rater's answers shuffled. */
  readonly z: number;
  /** The variance of answers to the rater's dialogs, as a share of that in the whole corpus. */
  readonly ownVariance: number;
  readonly othersVariance: number;
  /** How many other ratings their dialogs have, on average. */
  readonly others: number;
}

/**
 * For each known rater, over the dialogs that they share with trusted others. `answers` has each
 * rating's option, from 0. Unordered options count as one indicator each.
 */
export function raterCorrelations(
  { question, start, rater, raters }: RatingTable,
  answers: Int32Array,
  options: number,
  trusted: Uint8Array,
): (RaterCorrelation | undefined)[] {
  const vectors = Array.from({ length: options }, (_, option) =>
    question.type === 'nominal'
      ? Float64Array.from({ length: options }, (_, at) => Number(at === option))
      : Float64Array.of(option),
  );
  const squares = vectors.map((vector) => dot(vector, vector));
  const size = vectors[0]?.length ?? 0;
  const corpus = new Moments(size);
  const records = raters.map(() => ({
    own: new Moments(size),
    others: new Moments(size),
    products: 0,
    othersSquares: 0,
    othersRatings: 0,
  }));

  const [total, mean] = [new Float64Array(size), new Float64Array(size)];
  for (let dialog = 0; dialog < start.length - 1; dialog++) {
    let [ratings, totalSquares] = [0, 0];
    total.fill(0);
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
      if (!trusted[at]) continue;
      const answer = vectors[answers[at]!]!;
      corpus.add(answer);
      ratings++;
      totalSquares += squares[answers[at]!]!;
      for (let cell = 0; cell < size; cell++) total[cell]! += answer[cell]!;
    }
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) {
      const [record, answer] = [records[rater[at]!], vectors[answers[at]!]!];
      const others = ratings - trusted[at]!;
      if (!record || others === 0) continue;
      for (let cell = 0; cell < size; cell++) {
        mean[cell] = (total[cell]! - trusted[at]! * answer[cell]!) / others;
      }
      record.own.add(answer);
      record.others.add(mean);
      record.products += dot(answer, mean);
      record.othersSquares += (totalSquares - trusted[at]! * squares[answers[at]!]!) / others;
      record.othersRatings += others;
    }
  }

  const corpusVariance = corpus.variance();
  return records.map(({ own, others, products, othersSquares, othersRatings }) => {
    const { count } = own;
    if (count === 0 || corpusVariance === 0) return undefined;
    const covariance = products / count - dot(own.mean(), others.mean());
    const scale = dot(own.covariances(), others.covariances());
    const r = scale > 1e-12 ? covariance / Math.sqrt(scale) : 0;
    return {
      r,
      z: r * Math.sqrt(count - 1),
      ownVariance: own.variance() / corpusVariance,
      othersVariance: (othersSquares / count - dot(others.mean(), others.mean())) / corpusVariance,
      others: othersRatings / count,
    };
  });
}

/** The mean and covariance matrix of vectors. */
class Moments {
  count = 0;
  readonly #sums: Float64Array;
  readonly #products: Float64Array;

  constructor(readonly size: number) {
    this.#sums = new Float64Array(size);
    this.#products = new Float64Array(size * size);
  }

  add(vector: Float64Array): void {
    const { size } = this;
    this.count++;
    for (let a = 0; a < size; a++) {
      this.#sums[a]! += vector[a]!;
      for (let b = 0; b < size; b++) this.#products[a * size + b]! += vector[a]! * vector[b]!;
    }
  }

  mean(): Float64Array {
    return this.#sums.map((total) => total / this.count);
  }

  covariances(): Float64Array {
    const [mean, size] = [this.mean(), this.size];
    return this.#products.map(
      (total, cell) => total / this.count - mean[Math.floor(cell / size)]! * mean[cell % size]!,
    );
  }

  variance(): number {
    return sum(this.covariances().filter((_, cell) => cell % (this.size + 1) === 0));
  }
}
