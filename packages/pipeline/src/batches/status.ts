import { groupBy, sumOf } from '@dialometer/core/collections';
import { type Attempt, attemptsOf } from '@dialometer/store/batches/attempts';
import { type Batch, batchById, isPaid } from '@dialometer/store/batches/batches';
import { progressOfHits } from '@dialometer/store/batches/hits';
import { listingsOf } from '@dialometer/store/batches/listings';
import { listCorpora } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { type DisplacedWork, leaseOverview } from '@dialometer/store/rating/lease-overview';
import { type Spending, spendingOf } from '../paying/spending.ts';
import { type RoundsStatus, roundsStatus } from '../rounds/status.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type BatchOptions, chooseBatches } from './choose-batch.ts';
import { linkIfServed } from './link.ts';
import { shortfallOf } from './places.ts';

export interface BatchStatus {
  readonly batch: number;
  readonly name: string | null;
  readonly corpus: string;
  readonly platform: string;
  /** "closing" lasts until the platform has confirmed that nobody is working. */
  readonly state: Batch['state'] | 'closing';
  /** Closed, with nothing left to pay or to find out. */
  readonly settled: boolean;
  readonly link: string | null;
  readonly ratersPerDialog: number;
  readonly hits: number;
  /** `complete` ones have all their used ratings. Gold dialogs do not count. */
  readonly dialogs: { total: number; complete: number };
  /** `missing` ones would have to be added to complete every dialog. */
  readonly places: { total: number; finished: number; working: number; missing: number };
  /** Null where the batch had all its dialogs from the start. */
  readonly rounds: RoundsStatus | null;
  readonly spending: Spending | null;
  readonly raters: RaterWork[];
  readonly displaced: DisplacedWork[];
}

export interface RaterWork {
  readonly rater: string;
  readonly hits: number;
  readonly dialogs: number;
  readonly usedDialogs: number;
  readonly seconds: number;
}

/** Calls no platform: what only a platform knows is as of the last collection. */
export async function hitStatus(
  workspace: Workspace,
  options: BatchOptions = {},
): Promise<{ batches: BatchStatus[] }> {
  const batches: BatchStatus[] = [];
  for (const { id } of await chooseBatches(workspace, options)) {
    batches.push(await batchStatus(workspace, id));
  }
  return { batches };
}

export async function batchStatus(workspace: Workspace, id: number): Promise<BatchStatus> {
  const { db } = workspace;
  const batch = await batchById(db, id);
  const { name, platform, ratersPerDialog } = batch;
  const corpus = (await listCorpora(db)).find((corpus) => corpus.id === batch.corpusId);
  const hits = await progressOfHits(db, id);
  const attempts = await attemptsOf(db, batch);
  const { working, displaced } = await leaseOverview(db, id);
  const state = await stateOf(db, batch);
  const spending = isPaid(batch) ? await spendingOf(workspace, batch, attempts) : null;
  const used = hits.flatMap((hit) => hit.used);
  return {
    batch: id,
    name,
    corpus: corpus?.name ?? '',
    platform,
    state,
    settled: state === 'closed' && !spending?.unpaid.length && !spending?.openBonuses.length,
    link: linkIfServed(batch),
    ratersPerDialog,
    hits: hits.length,
    dialogs: { total: used.length, complete: used.filter((n) => n >= ratersPerDialog).length },
    places: {
      total: sumOf(hits, ({ places }) => places),
      finished: sumOf(hits, ({ finished }) => finished),
      working,
      missing: sumOf(hits, (hit) => shortfallOf(hit, ratersPerDialog)),
    },
    rounds: await roundsStatus(db, batch),
    spending,
    raters: workByRater(attempts),
    displaced,
  };
}

export async function stateOf(db: Database, batch: Batch): Promise<BatchStatus['state']> {
  if (batch.state !== 'closed') return batch.state;
  return (await listingsOf(db, batch.id)).every(({ ended }) => ended) ? 'closed' : 'closing';
}

function workByRater(attempts: readonly Attempt[]): RaterWork[] {
  const done = attempts.flatMap(({ rater, work }) => (work ? [{ rater, ...work }] : []));
  return Array.from(
    groupBy(done, ({ rater }) => rater),
    ([rater, works]) => ({
      rater,
      hits: works.length,
      dialogs: sumOf(works, ({ dialogs }) => dialogs),
      usedDialogs: sumOf(works, ({ usedDialogs }) => usedDialogs),
      seconds: Math.round(sumOf(works, ({ seconds }) => seconds ?? 0)),
    }),
  );
}
