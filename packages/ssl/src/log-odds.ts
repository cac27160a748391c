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
