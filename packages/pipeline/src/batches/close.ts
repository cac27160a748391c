import { isPaid, setState, withdrawDraw } from '@dialometer/store/batches/batches';
import { hasVisitors } from '@dialometer/store/batches/hits';
import { isCreated, markEnded } from '@dialometer/store/batches/listings';
import { atomically } from '@dialometer/store/database';
import type { Workspace } from '../workspace/workspace.ts';
import { type BatchOptions, chooseBatch, chooseBatches } from './choose-batch.ts';
import { eachAtOnce } from './each-at-once.ts';
import { collectBatch } from './fetch-work.ts';
import { recoverListings } from './listings.ts';
import { type ConnectedBatch, connectBatch, type PlatformOptions } from './platform-of.ts';
import { type BatchStatus, batchStatus, stateOf } from './status.ts';

/** Lets nobody new in. Those at work can finish, and the batch is "closing" until they have. */
export async function closeHits(
  workspace: Workspace,
  options: BatchOptions & PlatformOptions = {},
): Promise<BatchStatus> {
  const { db } = workspace;
  const over = new Set<number>();
  for (const batch of await chooseBatches(workspace, options)) {
    if ((await stateOf(db, batch)) === 'closed') over.add(batch.id);
  }
  const chosen = await chooseBatch(workspace, options, ({ id }) => !over.has(id));
  const closed = { ...chosen, state: 'closed' as const };
  const connected = isPaid(closed) && (await connectBatch(workspace, closed, options));
  const idle = connected ? await stopListings(connected) : [];
  await atomically(db, async (db) => {
    await setState(db, closed.id, 'closed');
    await markEnded(db, idle);
    // A batch that was published by mistake must not use up the dialogs that can be sampled.
    const isUnused =
      (await stateOf(db, closed)) === 'closed' && !(await hasVisitors(db, closed.id));
    if (isUnused) await withdrawDraw(db, closed);
  });
  return batchStatus(workspace, closed.id);
}

/** Returns the keys of the listings on which nobody is working any more. */
async function stopListings(connected: ConnectedBatch): Promise<string[]> {
  const { workspace, batch, market } = connected;
  // First, so that no other command offers a listing that this one has stopped.
  await setState(workspace.db, batch.id, 'closed');
  const listings = await recoverListings(connected);
  const busy = new Set<string>();
  const stoppable = listings.filter(isCreated).filter(({ live }) => live);
  await eachAtOnce(workspace, 'Closing', stoppable, async ({ key, remoteId }) => {
    if ((await market.stop(remoteId)) > 0) busy.add(key);
  });
  // Only now is it known what is owed, so only now may the rest of the budget be freed.
  await collectBatch(connected, ({ live }) => live);
  return listings.map(({ key }) => key).filter((key) => !busy.has(key));
}
