// Tells raters whose answers depend on the dialog from raters whose answers do not, by which
// hypothesis gives their answers the higher probability. An attentive rater has a mix of answers of
// their own, tilted towards what each dialog's other raters said.

import type { Id, RatingTable } from '../agreement/rating-table.ts';
import { SPAMMER_TEST } from './constants.ts';
import { Mace } from './mace.ts';
import { type RaterCorrelation, raterCorrelations } from './rater-correlations.ts';

/** One question's ratings. */
export interface QuestionRatings<Rater extends Id> {
  readonly table: RatingTable<Id, Rater>;
  /** For each rating, 1 if others may be compared with it and otherwise 0. */
  readonly trusted: Uint8Array;
}

/** The first two are of honest raters; the shares are those within each pair. */
const HYPOTHESES = [
  { name: 'attentive', share: 1 - SPAMMER_TEST.halfAttentiveShare },
  { name: 'half attentive', share: SPAMMER_TEST.halfAttentiveShare },
  { name: 'own habit', share: 0.5 },
  { name: 'uniform', share: 0.5 },
];

/** The known raters whose answers probably tell nothing about the dialogs, with that probability. */
export function findSpammers<Rater extends Id>(
  ratings: readonly QuestionRatings<Rater>[],
): Map<Rater, number> {
  const questions = ratings.map(({ table, trusted }) => {
    const model = new Mace(table, trusted);
    const found = raterCorrelations(table, model.answers, model.bins, trusted);
    const correlations = new Map(table.raters.map((rater, index) => [rater, found[index]]));
    return { raters: table.raters, model, correlations };
  });
  const isCleared = (rater: Rater) =>
    hasHonestExplanation(
      questions.flatMap(({ model, correlations }) => {
        const correlation = correlations.get(rater);
        const hasConfusions = model.table.question.type === 'nominal' || model.bins === 2;
        return correlation ? { ...correlation, hasConfusions } : [];
      }),
    );
  return new Map(
    [...spamProbabilities(questions)].filter(
      ([rater, probability]) => probability >= SPAMMER_TEST.leastProbability && !isCleared(rater),
    ),
  );
}

/**
 * The model expects every honest rater to answer like the crowd, on dialogs like the corpus's. So
 * it suspects the very harsh or lenient, and those who saw only a very good or very bad system.
 */
function hasHonestExplanation(
  questions: readonly (RaterCorrelation & { hasConfusions: boolean })[],
): boolean {
  const { significantZ, significantZOfSeveral, alike, manyOthers, reversedCorrelation } =
    SPAMMER_TEST;
  const significant = questions.length > 1 ? significantZOfSeveral : significantZ;
  return (
    questions.some(({ z }) => z > significant) ||
    questions.every(
      ({ othersVariance, ownVariance }) =>
        othersVariance < alike.othersVariance && ownVariance < alike.ownVariance,
    ) ||
    questions.every(
      ({ hasConfusions, others, r, ownVariance }) =>
        hasConfusions && others >= manyOthers && r > reversedCorrelation && ownVariance > 0,
    )
  );
}

function spamProbabilities<Rater>(
  questions: readonly { raters: readonly Rater[]; model: Mace }[],
): Map<Rater, number> {
  const { initialShare, largestShare, iterations } = SPAMMER_TEST;
  const chances = new Map<Rater, number>();
  let share = initialShare;
  for (let round = 0; round < iterations; round++) {
    const evidence = new Map<Rater, Evidence>();
    for (const { raters, model } of questions) {
      const honesty = [...raters.map((rater) => 1 - (chances.get(rater) ?? share)), 1 - share];
      const logs = logLikelihoods(model, honesty);
      raters.forEach((rater, index) => {
        const sums = evidence.get(rater) ?? { questions: 0, logs: HYPOTHESES.map(() => 0) };
        sums.questions++;
        for (let at = 0; at < HYPOTHESES.length; at++)
          sums.logs[at]! += logs[index * HYPOTHESES.length + at]!;
        evidence.set(rater, sums);
      });
    }
    let total = 0;
    for (const [rater, sums] of evidence) {
      chances.set(rater, posterior(sums, share));
      total += chances.get(rater)!;
    }
    share = Math.min(largestShare, (total + 1) / (chances.size + 1 / initialShare));
  }
  return chances;
}

interface Evidence {
  questions: number;
  /** The log likelihood under each hypothesis. */
  readonly logs: number[];
}

function logLikelihoods(model: Mace, honesty: readonly number[]): Float64Array {
  const logs = new Float64Array(honesty.length * HYPOTHESES.length);
  const uniform = -Math.log(model.bins);
  model.step(honesty, (rater, attentive, habitual) => {
    const first = rater * HYPOTHESES.length;
    logs[first]! += Math.log(attentive);
    logs[first + 1]! += Math.log((attentive + habitual) / 2);
    logs[first + 2]! += Math.log(habitual);
    logs[first + 3]! += uniform;
  });
  return logs;
}

function posterior({ questions, logs }: Evidence, shareWithoutSignal: number): number {
  const best = Math.max(...logs);
  // A rater who misreads a dialog gets all its questions wrong, so they count as fewer.
  const [attentive, half, habit, uniform] = logs.map(
    (log, at) => HYPOTHESES[at]!.share * Math.exp((log - best) / Math.sqrt(questions)),
  );
  const without = shareWithoutSignal * (habit! + uniform!);
  return without / (without + (1 - shareWithoutSignal) * (attentive! + half!));
}
