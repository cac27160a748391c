import { groupBy, sumOf } from '@dialometer/core/collections';
import { goodnessOfFit, pValueOf } from '@dialometer/stats/estimates/goodness-of-fit';
import type { RandomDrawSummary } from '@dialometer/store/draws/reach';
import { cohortsOf } from '../draws/cohorts.ts';
import { isRated, type Population, type ScoredDialog } from './population.ts';
import { checkRandomness, isDrawn, type Stratum } from './randomness.ts';

export interface Stratified {
  readonly strata: readonly Stratum[];
  /** What shows imported ratings not to be a random sample. */
  readonly unevenIn: readonly string[];
}

/** Works out how many dialogs each sampled one stands for, and sets `expansion` and `reach`. */
export function stratify(
  dialogs: readonly ScoredDialog[],
  draws: readonly RandomDrawSummary[],
  population: Population,
  grownSinceDrawn: ReadonlySet<number> = new Set(),
): Stratified {
  const systems = [...groupBy(dialogs, ({ system }) => system).values()];
  const byDraw = systems.flatMap((own) => strataByDraw(own, draws));
  const { strata, unevenIn } = checkRandomness(byDraw, population);
  const isFramed = (dialogs.at(-1)?.id ?? 0) < (draws.at(-1)?.frame.at(-1)?.[1] ?? 0);
  const isUndivided = isFramed && strata.length === systems.length && unevenIn.length === 0;
  const final = isUndivided && isOneSample(systems, draws) ? [{ dialogs, isSplit: false }] : strata;
  for (const stratum of final) expand(stratum);

  const sampled = new Set(dialogs.filter(isRatedSample).map(({ system }) => system));
  for (const { dialogs, isSplit } of final) {
    if (isSplit) continue;
    for (const dialog of dialogs) {
      if (dialog.reach === 'missed' && sampled.has(dialog.system)) dialog.reach = 'later';
    }
  }
  if (grownSinceDrawn.size > 0) for (const own of systems) allowForGrowth(own, grownSinceDrawn);
  return { strata: final, unevenIn };
}

/** Losing this share of a sample moves its score by as much at most. */
const MOST_OUTGROWN = 0.05;

/** Unhappy users come back, so the dialogs that did not grow are no fair picture of their system. */
function allowForGrowth(own: readonly ScoredDialog[], grownSinceDrawn: ReadonlySet<number>): void {
  const lost = own.filter(({ id, reach }) => reach === 'later' && grownSinceDrawn.has(id));
  if (lost.length <= MOST_OUTGROWN * (lost.length + own.filter(isDrawn).length)) return;
  for (const dialog of lost) dialog.reach = 'missed';
}

export function isRatedSample(dialog: ScoredDialog): boolean {
  return isDrawn(dialog) && isRated(dialog);
}

/** Of one system. */
function strataByDraw(dialogs: ScoredDialog[], draws: readonly RandomDrawSummary[]): Stratum[] {
  // Where all are rated, it no longer matters how they were chosen.
  if (dialogs.every(isRated)) {
    for (const dialog of dialogs) dialog.drawnBy ??= 'us';
    return [{ dialogs, isSplit: false }];
  }
  const cohorts = cohortsOf(dialogs[0]?.system as string, dialogs, draws);
  return cohorts.flatMap(({ firstDraw: first, dialogs }): Stratum | Stratum[] => {
    if (!first) return { dialogs, isSplit: false, isUnreached: true };
    const wasPicked = ({ draw }: ScoredDialog) => (draw?.pickedIn ?? Infinity) < first.id;
    const picked = dialogs.filter(wasPicked);
    if (!first.assumed || picked.length === 0 || picked.some(isDrawn)) {
      return { dialogs, isSplit: false };
    }
    // The sample may have passed over them for being rated already, so they stand for themselves.
    return [
      { dialogs: picked, isSplit: true, isAllTaken: true },
      { dialogs: dialogs.filter((dialog) => !wasPicked(dialog)), isSplit: true },
    ];
  });
}

/** Below so many rated dialogs, a system's own sampling rate is mostly chance. */
const FEWEST_FOR_OWN_RATE = 20;
/** A simple random sample misses a system of which it should have so many once in a thousand times. */
const MOST_MISSED = 7;
const FALSE_ALARM = 0.01;

/** Whether imported ratings are best taken as one simple random sample of all systems together. */
function isOneSample(
  systems: readonly ScoredDialog[][],
  draws: readonly RandomDrawSummary[],
): boolean {
  if (!draws.every(({ assumed }) => assumed)) return false;
  const counts = systems.map((own) => ({ all: own.length, drawn: own.filter(isDrawn).length }));
  const total = sumOf(counts, ({ all }) => all);
  const rate = sumOf(counts, ({ drawn }) => drawn) / total;
  const missed = counts.filter(({ drawn }) => drawn === 0);
  return (
    counts.some(({ drawn }) => drawn < FEWEST_FOR_OWN_RATE) &&
    missed.every(({ all }) => rate * all < MOST_MISSED) &&
    sumOf(missed, ({ all }) => all) <= total / 3 &&
    pValueOf(goodnessOfFit(systems, isDrawn)) > FALSE_ALARM
  );
}

/**
 * However many draws took them, the rated dialogs of a stratum are a simple random sample of it.
 * So they share its size among them, which also makes up for drawn dialogs that stayed unrated.
 */
function expand({ dialogs, isAllTaken, isUnreached }: Stratum): void {
  const drawn = isAllTaken ? dialogs : dialogs.filter(isDrawn);
  // A dialog that was picked before is rated from the start, while the others may never be. It
  // counts only as far as they have been, or hand-picked dialogs would swamp an unfinished batch.
  const fresh = drawn.filter(({ isPicked }) => !isPicked);
  const response = fresh.length > 0 ? fresh.filter(isRated).length / fresh.length : 1;
  const shareOf = ({ ratings, isPicked }: ScoredDialog) =>
    ratings.length === 0 ? 0 : isPicked ? response : 1;
  const size = sumOf(drawn.filter(isRated), shareOf);
  if (size === 0 || isUnreached) return;
  for (const dialog of drawn) dialog.expansion = (shareOf(dialog) * dialogs.length) / size;
  for (const dialog of dialogs) dialog.reach = 'sampled';
}
