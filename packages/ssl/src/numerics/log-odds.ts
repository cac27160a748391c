import { clamp, normalised } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

const MOST_LOG_ODDS = 12;

/**
 * Bends extreme log-odds back, keeping their order. Naive Bayes and its kin count related evidence
 * many times over, and would claim a probability of exactly 1.
 */
export function tempered(logOdds: number): number {
  return MOST_LOG_ODDS * Math.tanh(logOdds / MOST_LOG_ODDS);
}

/** Bayes' rule: the probability of each alternative, from the logarithms of their weights. */
export function sharesFromLogs(logs: readonly number[]): number[] {
  const highest = Math.max(...logs);
  return normalised(logs.map((log) => Math.exp(log - highest)));
}

const MOST_STEPS = 30;
const TOLERANCE = 1e-4;

/** The offset under which these scores have a mean probability of `share`. */
export function offsetFor(share: number, scores: readonly number[], slope: number): number {
  let offset = logit(share) - slope * mean(scores);
  for (let steps = 0, step = 1; steps < MOST_STEPS && Math.abs(step) > TOLERANCE; steps++) {
    let excess = 0;
    let steepness = 0;
    for (const score of scores) {
      const probability = sigmoid(offset + slope * score);
      excess += probability - share;
      steepness += probability * (1 - probability);
    }
    // Newton's step, held back where the curve is flat and would throw it far.
    step = clamp(excess / steepness || 0, -1, 1);
    offset -= step;
  }
  return offset;
}
