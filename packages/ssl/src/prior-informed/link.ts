import { sumOf } from '@dialometer/core/collections';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { offsetFor, sharesFromLogs, sigmoid } from '../numerics/log-odds.ts';
import { LINK_SLOPE } from './hyperparameters.ts';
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

/**
 * The mean over the scores that are possible, so that a dialog is on average as likely to be good
 * before a judge reads it as after.
 */
export function probabilityOf(link: Link, score: number, spread: number): number {
  const at = (possible: number) => sigmoid(link.offset + link.slope * compressed(link, possible));
  return spread > 0 ? mean(possibleScores(score, spread).map(at)) : at(score);
}

/** Two-point Gauss-Hermite quadrature, for a score that is known only to within `spread`. */
export function possibleScores(score: number, spread: number): number[] {
  return [score - spread, score + spread];
}

/** Scores have long tails, and people do not find the oddest dialogs that much worse. */
function compressed({ centre, spread }: Pick<Link, 'centre' | 'spread'>, score: number): number {
  return spread * Math.asinh((score - centre) / spread);
}

/** `scores` are those of a fair sample of the corpus. */
export function fitLink(scores: readonly number[], evidence: LabelEvidence): Link {
  const shape = { centre: mean(scores), spread: spreadOf(scores) ?? 1 };
  const corpus = scores.map((score) => compressed(shape, score));
  const leftOut = evidence.leftOutScores.map((score) =>
    compressed(shape, evidence.meanScore + score),
  );
  const leftOutGood = evidence.good.slice(0, leftOut.length);
  const slope = posteriorMeanSlope(leftOut, leftOutGood);

  // If the labels are a fair sample, the corpus has their share of good dialogs. If they were
  // picked, only dialogs like them do. Scores two standard errors off the corpus's are half way.
  const share = jeffreysShare(evidence.good);
  const fair = offsetFor(share, corpus, slope);
  const picked = offsetFor(jeffreysShare(leftOutGood), leftOut, slope);
  const probability = (score: number) => sigmoid(fair + slope * score);
  const gap = mean(leftOut.map(probability)) - share;
  const standardError = (spreadOf(corpus.map(probability)) ?? 1) / Math.sqrt(leftOut.length);
  const selectionBias = gap ** 2 / (gap ** 2 + (2 * standardError) ** 2);
  return { ...shape, slope, offset: fair + selectionBias * (picked - fair) };
}

/** Jeffreys's estimate, so that labels of one class give no certainty. */
function jeffreysShare(good: readonly boolean[]): number {
  return (good.filter(Boolean).length + 0.5) / (good.length + 1);
}

/** From an eighth of the usual slope to eight times it. */
const SLOPES = Array.from({ length: 19 }, (_, step) => LINK_SLOPE.median * 2 ** (step / 3 - 3));

function posteriorMeanSlope(scores: readonly number[], good: readonly boolean[]): number {
  const share = jeffreysShare(good);
  const logPosteriors = SLOPES.map((slope) => {
    const offset = offsetFor(share, scores, slope);
    const logLikelihood = sumOf(scores.keys(), (row) =>
      Math.log(sigmoid((good[row] ? 1 : -1) * (offset + slope * scores[row]!))),
    );
    return logLikelihood - (Math.log(slope / LINK_SLOPE.median) / LINK_SLOPE.logSpread) ** 2 / 2;
  });
  return dot(SLOPES, sharesFromLogs(logPosteriors));
}
