import { sumOf } from '@dialometer/core/collections';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { offsetFor, sharesFromLogs, sigmoid } from '../numerics/log-odds.ts';
import { spreadOf } from './standardise.ts';

/** From a score to the probability of good. */
export interface Link {
  /** The mean and the standard deviation of the corpus's scores. */
  readonly centre: number;
  readonly spread: number;
  /** Of the log-odds. */
  readonly slope: number;
  readonly offset: number;
}

export interface LabelEvidence {
  readonly good: readonly boolean[];
  /** Of the labelled dialogs. */
  readonly meanScore: number;
  /** For the first labels: how far above that mean each scores in a model that did not see it. */
  readonly leftOutScores: readonly number[];
}

export function probabilityOf(link: Link, score: number): number {
  return sigmoid(link.offset + link.slope * tamed(link, score));
}

/** Scores have long tails, and people do not find the oddest dialogs that much worse. */
function tamed({ centre, spread }: Pick<Link, 'centre' | 'spread'>, score: number): number {
  return spread * Math.asinh((score - centre) / spread);
}

/** `scores` are those of a fair sample of the corpus. */
export function fitLink(scores: readonly number[], evidence: LabelEvidence): Link {
  const shape = { centre: mean(scores), spread: spreadOf(scores) ?? 1 };
  const corpus = scores.map((score) => tamed(shape, score));
  const leftOut = evidence.leftOutScores.map((score) => tamed(shape, evidence.meanScore + score));
  const leftOutGood = evidence.good.slice(0, leftOut.length);
  const slope = likelySlope(leftOut, leftOutGood);

  // If the labels are a fair sample, the corpus has their share of good dialogs. If they were
  // picked, only dialogs like them do. Scores two standard errors off the corpus's are half way.
  const share = likelyShare(evidence.good);
  const fair = offsetFor(share, corpus, slope);
  const picked = offsetFor(likelyShare(leftOutGood), leftOut, slope);
  const probability = (score: number) => sigmoid(fair + slope * score);
  const gap = mean(leftOut.map(probability)) - share;
  const standardError = (spreadOf(corpus.map(probability)) ?? 1) / Math.sqrt(leftOut.length);
  const doubt = gap ** 2 / (gap ** 2 + (2 * standardError) ** 2);
  return { ...shape, slope, offset: fair + doubt * (picked - fair) };
}

/** Jeffreys's estimate, so that labels of one class give no certainty. */
function likelyShare(good: readonly boolean[]): number {
  return (good.filter(Boolean).length + 0.5) / (good.length + 1);
}

/** Log-odds for each unit of score, where the labels say nothing else. */
const USUAL_SLOPE = 2.7;
/** How far the logarithm of the slope strays from the usual. */
const SLOPE_DOUBT = 0.3;
/** From an eighth of the usual slope to eight times it. */
const SLOPES = Array.from({ length: 19 }, (_, step) => USUAL_SLOPE * 2 ** (step / 3 - 3));

/** The posterior mean. */
function likelySlope(scores: readonly number[], good: readonly boolean[]): number {
  const share = likelyShare(good);
  const logPosteriors = SLOPES.map((slope) => {
    const offset = offsetFor(share, scores, slope);
    const logLikelihood = sumOf(scores.keys(), (row) =>
      Math.log(sigmoid((good[row] ? 1 : -1) * (offset + slope * scores[row]!))),
    );
    return logLikelihood - (Math.log(slope / USUAL_SLOPE) / SLOPE_DOUBT) ** 2 / 2;
  });
  return dot(SLOPES, sharesFromLogs(logPosteriors));
}
