import { sumOf } from '@dialometer/core/collections';
import { criticalValue } from '@dialometer/stats/estimates/intervals';
import {
  INTERIM_CRITICAL_VALUE,
  interimCriticalValue,
} from '@dialometer/stats/estimates/sequential';
import { isRated, type ScoredDialog } from './population.ts';
import { isDrawn } from './randomness.ts';

/**
 * People look at a batch while it is being rated, and some batches stop at the first clear answer.
 * Either gives chance several tries, which a larger critical value makes up for.
 */
export function criticalValueFor(dialogs: readonly ScoredDialog[]): number {
  const drawsOf = (part: readonly ScoredDialog[]) => part.flatMap(({ draw }) => draw ?? []);
  const drawn = dialogs.filter(isDrawn);
  const draws = drawsOf(drawn);
  const progressOf = (part: typeof draws) =>
    part.length > 0 ? sumOf(part, ({ progress }) => progress ?? 1) / part.length : 1;
  const ofFixedSize = interimCriticalValue(progressOf(draws.filter(({ round }) => !round)));
  // A round that has no rating yet has shown nothing.
  const rounds = drawsOf(drawn.filter(isRated)).flatMap(({ round }) => round ?? []);
  if (rounds.length === 0) return ofFixedSize;
  const last = rounds.reduce((a, b) => (b.drawId > a.drawId ? b : a));
  // Once most of the sample came afterwards, it matters little when the rounds stopped.
  const later = draws.filter(({ drawnIn, round }) => !round && Number(drawnIn) > last.drawId);
  if (later.length > draws.length / 2) return ofFixedSize;
  const progress = progressOf(draws.filter(({ round }) => round?.drawId === last.drawId));
  const isMidRound = interimCriticalValue(progress) > criticalValue();
  return Math.max(last.criticalValue, ofFixedSize, isMidRound ? INTERIM_CRITICAL_VALUE : 0);
}
