import { groupBy, sumOf } from '@dialometer/core/collections';
import { isGood } from '@dialometer/core/scale';
import { differencesOf } from '@dialometer/pipeline/scores/differences';
import type { CorpusPart } from '@dialometer/pipeline/scores/gauge';
import { scorerOf } from '@dialometer/pipeline/scores/scorer';
import { scoredBy } from '@dialometer/pipeline/scores/slices';
import type { Figure, Score } from '@dialometer/pipeline/scores/system-scores';
import type { LabelledExample, TargetScale } from '@dialometer/ssl/learner';
import { wilson } from '@dialometer/stats/estimates/measurement';
import { mean } from '@dialometer/stats/mean';

type Label = Pick<LabelledExample, 'system' | 'good' | 'rating'>;
type Truth = ReturnType<typeof truthOf>;

/** How the scores of many trials compare with the truth. Scores without an interval do not count. */
export function qualityOf(
  trials: readonly CorpusPart[],
  labels: readonly Label[],
  scale: TargetScale,
) {
  const whole = truthOf(labels);
  const bySystem = groupBy(labels, ({ system }) => system);
  const truths = new Map([...bySystem].map(([system, own]) => [system, truthOf(own)]));
  const outcomes = trials.map((corpus) => {
    const scorer = scorerOf(corpus, scale);
    const systems = scoredBy(scorer, corpus, ({ system }) => system);
    const parts = groupBy(corpus, ({ system }) => system);
    return {
      overall: outcomeOf(scorer([corpus])[0]!.score, corpus, whole, scale),
      systems: [...systems].flatMap(([system, { score }]) =>
        outcomeOf(score, parts.get(system)!, truths.get(system)!, scale),
      ),
      allDifferencesCovered: differencesOf(systems).every(({ system, baseline, goodShare }) =>
        covers(goodShare, truths.get(system)!.share - truths.get(baseline)!.share),
      ),
    };
  });
  return {
    overall: summaryOf(
      outcomes.flatMap(({ overall }) => overall),
      trials.length,
    ),
    systems: summaryOf(
      outcomes.flatMap(({ systems }) => systems),
      trials.length * truths.size,
    ),
    differences: mean(outcomes.map(({ allDifferencesCovered }) => Number(allDifferencesCovered))),
  };
}

function truthOf(labels: readonly Label[]) {
  return {
    share: mean(labels.map(({ good }) => Number(good))),
    rating: mean(labels.map(({ rating }) => rating)),
  };
}

function covers({ low, high }: Figure, truth: number): boolean {
  return low! - 1e-9 <= truth && truth <= high! + 1e-9;
}

function outcomeOf(score: Score, part: CorpusPart, truth: Truth, { threshold }: TargetScale) {
  const { goodShare, meanRating, humanOnly } = score;
  if (goodShare.low === null) return [];
  const sampled = part.flatMap(({ known }) =>
    known.flatMap(([, , , rating, drawn]) => (drawn && rating !== null ? [rating] : [])),
  );
  const plainShare = mean(sampled.map((rating) => Number(isGood(rating, threshold))));
  const plain = wilson(plainShare, sampled.length);
  return [
    {
      covered: Number(covers(goodShare, truth.share)),
      ratingCovered: Number(covers(meanRating, truth.rating)),
      width: goodShare.high! - goodShare.low,
      wilsonWidth: plain.high - plain.low,
      error: (goodShare.estimate! - truth.share) ** 2,
      plainError: (plainShare - truth.share) ** 2,
      weightedError: (humanOnly.goodShare.estimate! - truth.share) ** 2,
    },
  ];
}

function summaryOf(outcomes: ReturnType<typeof outcomeOf>, possible: number) {
  const total = (name: keyof (typeof outcomes)[number]) => sumOf(outcomes, (each) => each[name]);
  return {
    withInterval: outcomes.length / possible,
    coverage: total('covered') / outcomes.length,
    ratingCoverage: total('ratingCovered') / outcomes.length,
    widthOverWilson: total('width') / total('wilsonWidth'),
    gainOverPlainMean: total('plainError') / total('error'),
    gainOverWeightedMean: total('weightedError') / total('error'),
  };
}
