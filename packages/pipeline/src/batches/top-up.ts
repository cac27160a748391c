import { advice, step } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { attemptsOf } from '@dialometer/store/batches/attempts';
import { type Batch, isPaid, lockBatch } from '@dialometer/store/batches/batches';
import { addPlaces, progressOfHits } from '@dialometer/store/batches/hits';
import { listingsOf, orderPlaces } from '@dialometer/store/batches/listings';
import { atomically, type Database } from '@dialometer/store/database';
import {
  type BudgetOptions,
  type Charge,
  chargeOf,
  commitFunds,
  requireBudget,
} from '../paying/budget.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BatchOptions, chooseBatch } from './choose-batch.ts';
import { type ConsentOptions, requireConsent } from './consent.ts';
import { collectBatch } from './fetch-work.ts';
import { offerListings } from './listings.ts';
import { blockedDialogs, shortfallOf, surplusRecruits } from './places.ts';
import { connectBatch, type PlatformOptions, platformOf } from './platform-of.ts';

export interface TopUpOptions
  extends BatchOptions,
    Abortable,
    BudgetOptions,
    PlatformOptions,
    ConsentOptions<TopUp> {}

export interface TopUp {
  readonly batch: number;
  readonly outcome: 'planned' | 'done';
  /** The places that are added. */
  readonly places: number;
  /** Those that are needed too, but that the platform does not let a HIT have. */
  readonly beyondLimit: number;
  /** Dialogs that get none, since one rule has excluded both their ratings and the replacements. */
  readonly blocked: { rule: string; dialogs: number }[];
  readonly charge: Charge | null;
}

/** Adds the places that bring each dialog back to its number of used ratings. */
export async function topUpHits(opened: Workspace, options: TopUpOptions): Promise<TopUp> {
  const workspace = abortable(opened, options);
  const { db } = workspace;
  const batch = await chooseBatch(workspace, options, ({ state }) => state !== 'closed');
  requireOpen(batch);
  const connected =
    isPaid(batch) && !options.dryRun ? await connectBatch(workspace, batch, options) : undefined;
  if (connected) await collectBatch(connected, ({ live }) => live);

  const marketplace = isPaid(batch) ? platformOf(workspace, batch).marketplace : undefined;
  const mostPlaces = marketplace?.mostPlaces?.(batch.ratersPerDialog) ?? Infinity;
  const { places, beyondLimit, blocked, unfinished } = await needsOf(db, batch, mostPlaces);
  const charge = isPaid(batch)
    ? await chargeOf(db, batch, places * batch.placeCents, options)
    : null;
  if (charge && places > 0) requireBudget(charge);
  const preview = {
    batch: batch.id,
    outcome: 'planned' as const,
    places,
    beyondLimit,
    blocked,
    charge,
  };
  if (options.dryRun) return preview;
  if (places > 0) await requireConsent(options, preview);

  const order = (db: Database) => orderAtMost(db, batch, mostPlaces, places);
  if (connected) {
    await commitFunds(db, connected.batch, options, order);
    await offerListings(connected, ({ hitId }) => hitId === null || unfinished.has(hitId));
  } else await atomically(db, order);
  return { ...preview, outcome: 'done' };
}

function requireOpen({ id, state }: Batch): void {
  if (state === 'open') return;
  if (state === 'publishing') {
    throw new DialometerError('not-ready', `Batch ${id} is only partly published`, {
      remedy: 'Publish it again with the same options first.',
    });
  }
  throw new DialometerError('refused', `Batch ${id} is closed`, {
    remedy: 'Get more ratings in a new batch, of the unsure dialogs or of those that you name.',
  });
}

/** Counts again under the lock, since another top-up may have met the need meanwhile. */
async function orderAtMost(
  db: Database,
  batch: Batch,
  mostPlaces: number,
  agreed: number,
): Promise<void> {
  requireOpen(await lockBatch(db, batch.id));
  const { places, additions, orders } = await needsOf(db, batch, mostPlaces);
  if (places > agreed) {
    throw new DialometerError('conflict', 'More places are missing now than a moment ago', {
      remedy: advice`Nothing was added. Run ${step('topUpHits', { batch: batch.id })} again.`,
    });
  }
  await addPlaces(db, additions);
  await orderPlaces(db, orders);
}

async function needsOf(db: Database, batch: Batch, mostPlaces: number) {
  const hits = await progressOfHits(db, batch.id);
  const needs = hits.map((hit) => {
    const missing = shortfallOf(hit, batch.ratersPerDialog);
    return { id: hit.id, missing, added: Math.min(missing, mostPlaces - hit.places) };
  });
  const additions = needs.filter(({ added }) => added > 0);
  const addedTo = new Map(additions.map(({ id, added }) => [id, added]));
  const work = sumOf(additions, ({ added }) => added);

  const attempts = await attemptsOf(db, batch);
  const orders = (await listingsOf(db, batch.id)).map(({ key, hitId, ordered }) => ({
    key,
    added:
      hitId === null
        ? Math.max(0, work - surplusRecruits(ordered, hits, attempts))
        : (addedTo.get(hitId) ?? 0),
  }));
  return {
    additions,
    orders,
    places: isPaid(batch) ? sumOf(orders, ({ added }) => added) : work,
    beyondLimit: sumOf(needs, ({ missing, added }) => missing - added),
    blocked: blockedDialogs(hits, batch.ratersPerDialog),
    unfinished: new Set(hits.filter((hit) => hit.finished < hit.places).map(({ id }) => id)),
  };
}
