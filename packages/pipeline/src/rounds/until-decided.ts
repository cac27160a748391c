// A batch that compares two systems, and stops as soon as the answer is clear.

import { advice, step } from '@dialometer/core/advice';
import { money } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { warn } from '@dialometer/core/reporter';
import { isPaid } from '@dialometer/store/batches/batches';
import type { HitDialog } from '@dialometer/store/batches/hits';
import {
  hasOpenPlaces,
  type Round,
  recordLook,
  roundsOf,
  updateRound,
  type Verdict,
} from '@dialometer/store/batches/rounds';
import type { DecidingSchedule } from '@dialometer/store/tables/rounds';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { OverBudget } from '../paying/budget.ts';
import { composeHits, withPartners } from '../publishing/compose-hits.ts';
import type { NewRound } from '../publishing/plan.ts';
import { secondsForHit } from '../publishing/work-time.ts';
import type { Scope } from '../scope/scope.ts';
import { type ReleaseCheck, releaseCheck } from '../scores/release-check.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { ShardOptions } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { openRound, planRound, type RoundPlan, type ScheduledBatch } from './round.ts';

type DecidingBatch = ScheduledBatch<DecidingSchedule>;

/** Counted from 1. */
export function roundAt(
  { looks, since, until }: Pick<DecidingSchedule, 'looks' | 'since' | 'until'>,
  number: number,
): NewRound {
  const [before, look] = [looks[number - 2], looks[number - 1]];
  const dateOf = (text?: string) => (text === undefined ? undefined : new Date(text));
  return {
    number,
    // A look's size is for each of the two systems.
    size: look ? 2 * (look.size - (before?.size ?? 0)) : 0,
    criticalValue: look?.criticalValue,
    period: { since: dateOf(since), until: dateOf(until) },
  };
}

export function verdictOf(check: ReleaseCheck | undefined): Verdict {
  const { outcome, low } = check?.conditions[0] ?? {};
  if (outcome === 'pass') return Number(low) > 0 ? 'better' : 'within-margin';
  return outcome === 'fail' ? 'worse' : 'undecided';
}

/** Once a round's places are finished, looks at the scores, and opens the next or ends the rounds. */
export async function advanceUntilDecided(
  workspace: Workspace,
  batch: DecidingBatch,
  scopes: Record<'published' | 'current', Scope>,
  options: ShardOptions,
): Promise<void> {
  const { db } = workspace;
  const { schedule } = batch;
  // In this order, a round that another command opens meanwhile is not taken for finished.
  const rounds = await roundsOf(db, batch.id);
  const ended = rounds.at(-1) as Round;
  if (await hasOpenPlaces(db, batch.id)) return;
  if (ended.verdict === null) {
    await bringUpToDate(workspace, scopes.current, options);
    await recordLook(db, ended, await lookAt(workspace, scopes.current, schedule, rounds));
  }
  if ((await roundsOf(db, batch.id))[ended.number - 1]?.final) return;

  const next = await planRound(db, scopes.published, schedule, roundAt(schedule, ended.number + 1));
  if (next.hits.length === 0) {
    if ((await roundsOf(db, batch.id)).length === ended.number)
      await updateRound(db, ended, { final: true });
    return;
  }
  try {
    const plan = isPaid(batch) ? withinPaidTime(next, schedule) : next;
    await openRound(workspace, batch, scopes.published, plan);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const { committedCents: neededCents, currency } = error.charge;
    await updateRound(db, ended, { neededCents });
    warn(
      workspace.reporter,
      advice`Batch ${batch.id} waits: its next round needs a budget of ${money(neededCents, currency)}. Allow that with ${step('topUpHits', { batch: batch.id, budgetCents: neededCents })}, or stop with ${step('closeHits', { batch: batch.id })}.`,
    );
  }
}

async function lookAt(
  workspace: Workspace,
  scope: Scope,
  { candidate, baseline, margin, since, until, looks }: DecidingSchedule,
  rounds: readonly Round[],
): Promise<{ verdict: Verdict; final: boolean }> {
  const check = { candidate, baseline, margin, since, until };
  const scores = await currentScores(workspace, scope, check);
  const sampled = scores.systems.map((score) => ({ ...score, unreached: 0 }));
  const verdict = verdictOf(releaseCheck({ ...scores, systems: sampled }, check));
  // Dialogs that came during the round can hold the release check back. The next round takes them
  // first, but only one is bought for that: with daily imports there would always be more.
  const isClear =
    verdict !== 'undecided' &&
    (scores.release?.outcome !== 'undecided' || verdict === rounds.at(-2)?.verdict);
  return { verdict, final: isClear || rounds.length === looks.length };
}

/** After an import, a round can have longer dialogs than were priced. Such HITs are halved. */
function withinPaidTime(plan: RoundPlan, schedule: DecidingSchedule): RoundPlan {
  const random = seededRandom(schedule.seed);
  const fitted = (hit: HitDialog[]): HitDialog[][] => {
    const own = hit.filter(({ gold }) => !gold).map(({ dialogId }) => dialogId);
    const gold = hit.filter(({ gold }) => gold).map(({ dialogId }) => dialogId);
    if (own.length === 1 || secondsForHit(hit, plan.times) <= schedule.most.hitSeconds)
      return [hit];
    const mix = { ...schedule, dialogsPerHit: Math.ceil(own.length / 2) };
    const alone = own.map((id) => [id]);
    const pairs = new Map(hit.map((slot) => [slot.dialogId, slot.otherDialogId]));
    return composeHits(alone, gold, mix, random).flatMap((half) =>
      fitted(withPartners(half, pairs)),
    );
  };
  return { ...plan, hits: plan.hits.flatMap(fitted) };
}
