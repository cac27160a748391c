import { answersQuestion, type Example, hasScore, type Learner } from '../learner.ts';
import { goodShare } from '../li/classifier.ts';
import type { Contender } from './compare.ts';

/**
 * Each outside score as a contender, on the dialogs that have it. The labels only say where good
 * begins, so that a few unlucky ones cannot turn a score round: higher is taken to be better,
 * unless the score answers a question where lower is.
 */
export function outsideScoreContenders(
  { learner: { features }, set }: Contender,
  base: string,
): Contender[] {
  return (set.scoreNames ?? []).map((name, position) => {
    const direction = set.lowerIsBetter && answersQuestion(name, set.question) ? -1 : 1;
    const covers = (example: Example) => hasScore(example, position);
    const scoreOf = ({ scores }: Example) => direction * (scores?.[position] ?? Number.NaN);
    const scores = Float64Array.from(set.labelled.filter(covers), scoreOf).sort();
    const range = scores.at(-1)! - scores[0]! || 1;
    const learner: Learner<number> = {
      name: `score:${name}`,
      // It reads none, so any set will do.
      features,
      fit: ({ labelled }) => cutFor(goodShare(labelled.map(({ good }) => good)), scores),
      predict: (cut, examples) => ({
        pGood: Float64Array.from(examples, (one) => 0.5 + (scoreOf(one) - cut) / range / 2),
      }),
    };
    return { learner, set, base, covers };
  });
}

/**
 * The score from which the share of dialogs is nearest to that of good labels. A fitted line would
 * need labels on dialogs that have the score, and a small draw may hold none.
 */
function cutFor(share: number, rising: Float64Array): number {
  const miss = (first: number) => Math.abs(1 - first / rising.length - share);
  let best = 0;
  for (let first = 1; first < rising.length; first++) {
    if (rising[first] !== rising[first - 1] && miss(first) < miss(best)) best = first;
  }
  return rising[best] ?? 0;
}
