import { sumOf } from '@dialometer/core/collections';
import { criticalValue } from '@dialometer/stats/estimates/intervals';
import {
  INTERIM_CRITICAL_VALUE,
  interimCriticalValue,
} from '@dialometer/stats/estimates/sequential';
import type { ScoredDialog } from './population.ts';
import { isDrawn } from './randomness.ts';

/**
 * People look at a batch while it is being rated, and some batches stop at the first clear answer.
 * Either gives chance several tries, which a larger critical value makes up for.
 */
export function criticalValueFor(dialogs: readonly ScoredDialog[]): number {
  const draws = dialogs.filter(isDrawn).flatMap(({ draw }) => draw ?? []);
  const progressOf = (part: typeof draws) =>
    sumOf(part, ({ progress }) => progress ?? 1) / part.length;
  const rounds = draws.flatMap(({ round }) => round ?? []);
  // Once most of the sample is of a fixed size, it matters little when the rounds stopped.
  if (rounds.length <= draws.length / 2)
    return interimCriticalValue(draws.length > 0 ? progressOf(draws) : 1);
  const last = rounds.reduce((a, b) => (b.drawId > a.drawId ? b : a));
  const progress = progressOf(draws.filter(({ round }) => round?.drawId === last.drawId));
  const isMidRound = interimCriticalValue(progress) > criticalValue();
  return Math.max(last.criticalValue, isMidRound ? INTERIM_CRITICAL_VALUE : 0);
}
