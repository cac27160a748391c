import { isPaid, setState } from '@dialometer/store/batches/batches';
import { isCreated, markEnded, type StoredListing } from '@dialometer/store/batches/listings';
import type { Workspace } from '../workspace.ts';
import { type BatchOptions, chooseBatch, chooseBatches } from './choose-batch.ts';
import { collect } from './collect.ts';
import { eachAtOnce } from './each-at-once.ts';
import { type Campaign, recoverListings } from './listings.ts';
import { marketOf, type PlatformOptions } from './platform-of.ts';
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
  const market = isPaid(chosen) && (await marketOf(chosen, options.environment));
  await setState(db, chosen.id, 'closed');
  if (market) await stopListings({ workspace, batch: { ...chosen, state: 'closed' }, market });
  return batchStatus(workspace, chosen.id);
}

async function stopListings(campaign: Campaign): Promise<void> {
  const { workspace, market } = campaign;
  // Unlike an expired HIT, a study can come back to life.
  const mayBeLive = ({ ended, hitId }: StoredListing) => !ended || hitId === null;
  const live = (await recoverListings(campaign)).filter(mayBeLive);
  const idle: string[] = [];
  await eachAtOnce(workspace, 'Closing', live, async (listing) => {
    const working = isCreated(listing) ? await market.stop(listing.remoteId) : 0;
    if (working === 0) idle.push(listing.key);
  });
  // Only now is it known what is owed, so only now may the rest of the budget be freed.
  await collect(campaign, mayBeLive);
  await markEnded(workspace.db, idle);
}
