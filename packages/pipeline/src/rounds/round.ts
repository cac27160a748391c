// A batch with a schedule gains its dialogs in rounds. Each is a random draw with HITs of its own.

import { allowTime, type Batch, isPaid, lockBatch } from '@dialometer/store/batches/batches';
import { roundsOf } from '@dialometer/store/batches/rounds';
import { atomically, type Database } from '@dialometer/store/database';
import { systemSizes } from '@dialometer/store/draws/frame';
import type { Period } from '@dialometer/store/period';
import type { Schedule } from '@dialometer/store/tables/rounds';
import { chooseRandomDraw, onlySystems, recordRandomDraw } from '../draws/random-draw.ts';
import { commitFunds } from '../paying/budget.ts';
import { type HitsPlan, type NewRound, planHits } from '../publishing/plan.ts';
import { storeHits } from '../publishing/store-batch.ts';
import { timeHits } from '../publishing/timing.ts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

export type ScheduledBatch<Kind = Schedule> = Batch & { readonly schedule: Kind };

export type RoundPlan = HitsPlan & { readonly round: NewRound };

/** A draw's seed is stored as a 32-bit integer. */
const SEED_LIMIT = 2 ** 31;

/** It has no HITs where no dialog is left to draw. Nothing is written. */
export async function planRound(
  db: Database,
  scope: Scope,
  schedule: Pick<Schedule, 'seed' | 'systems' | 'dialogsPerHit' | 'gold' | 'checks'>,
  round: NewRound,
): Promise<RoundPlan> {
  const seed = (schedule.seed + round.number - 1) % SEED_LIMIT;
  const systems =
    schedule.systems && (await withDialogs(db, scope, schedule.systems, round.period));
  const draw = await chooseRandomDraw(db, scope, { ...round, seed, systems });
  const selection = {
    ...draw,
    purpose: 'random' as const,
    record: (db: Database, to: Scope) => recordRandomDraw(db, to, draw, round.criticalValue),
  };
  return { ...(await planHits(db, scope, selection, { ...schedule, seed })), round };
}

/** A system can be idle for a day. Only a name that the corpus lacks is an error. */
async function withDialogs(db: Database, scope: Scope, names: readonly string[], period: Period) {
  onlySystems(await systemSizes(db, scope.corpus.id), names);
  const active = await systemSizes(db, scope.corpus.id, period);
  const left = names.filter((name) => active.some(({ system }) => system === name));
  return left.length > 0 ? left : names;
}

/**
 * Adds the round to its batch, within the budget of a paid one. False if another command has
 * opened that round meanwhile, or closed the batch.
 */
export async function openRound(
  workspace: Workspace,
  batch: Batch,
  scope: Scope,
  plan: RoundPlan,
): Promise<boolean> {
  const timing = await timeHits(
    workspace,
    { ...scope, ...plan },
    batch.platform,
    isPaid(batch) ? { minutes: batch.estimatedSeconds / 60 } : {},
  );
  let isOpened = false;
  const record = async (db: Database) => {
    const { state } = await lockBatch(db, batch.id);
    if (state !== 'open' || (await roundsOf(db, batch.id)).length >= plan.round.number) return;
    await storeHits(db, batch, scope, plan);
    if (!isPaid(batch)) await allowTime(db, batch.id, timing);
    isOpened = true;
  };
  if (isPaid(batch)) await commitFunds(workspace.db, batch, {}, record);
  else await atomically(workspace.db, record);
  return isOpened;
}
