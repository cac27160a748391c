import { sumOf } from '@dialometer/core/collections';
import { normalised } from '@dialometer/stats/arithmetic';
import type { FUSION_RULES } from '../method-settings.ts';
import { type Distribution, LEVELS, meanLevel } from './levels.ts';

export type FusionRule = (typeof FUSION_RULES)[number];

export interface Fused {
  readonly distribution: Distribution;
  /** The predicted level: the mode under the rule `mode`, and otherwise the mean. */
  readonly level: number;
}

/** Keeps the weight of an expert who is certain finite. */
const LEAST_ENTROPY = 1e-3;

/** Joins what the experts say of one dialog (Engelbrecht et al., section 4.2). */
export function fuse(opinions: readonly Distribution[], rule: FusionRule): Fused {
  const voting = rule === 'mode' || rule === 'mode-mean';
  const mode = voting ? mostFrequentMode(opinions) : undefined;
  const weights = opinions.map((opinion) => {
    if (voting) return Number(modeOf(opinion) === mode);
    return rule === 'entropy' ? 1 / Math.max(entropyOf(opinion), LEAST_ENTROPY) : 1;
  });
  const distribution = normalised(
    LEVELS.map((_, level) => sumOf(opinions.keys(), (i) => weights[i]! * opinions[i]![level]!)),
  );
  return { distribution, level: rule === 'mode' ? LEVELS[mode!]! : meanLevel(distribution) };
}

/** A tie goes to the level that the experts together find more probable. */
function mostFrequentMode(opinions: readonly Distribution[]): number {
  const support = LEVELS.map(
    (_, level) =>
      sumOf(opinions, (opinion) => Number(modeOf(opinion) === level)) +
      sumOf(opinions, (opinion) => opinion[level]!) / (opinions.length + 1),
  );
  return modeOf(support);
}

function modeOf(masses: readonly number[]): number {
  return masses.indexOf(Math.max(...masses));
}

function entropyOf(distribution: Distribution): number {
  return -sumOf(distribution, (p) => (p > 0 ? p * Math.log(p) : 0));
}
