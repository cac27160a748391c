import { advice, step } from '@dialometer/core/advice';
import { warn } from '@dialometer/core/reporter';
import type { ListingState } from '@dialometer/crowd/platforms/market';
import { attemptsOf, recordSubmissions } from '@dialometer/store/batches/attempts';
import { batchById, isPaid, lockBatch, type PaidBatch } from '@dialometer/store/batches/batches';
import { addPlaces, growPlacesTo, progressOfHits } from '@dialometer/store/batches/hits';
import {
  type CreatedListing,
  isCreated,
  listingsOf,
  recordListingState,
} from '@dialometer/store/batches/listings';
import { atomically, type Database } from '@dialometer/store/database';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { reconcileBonuses } from '../paying/bonus-payment.ts';
import { recordPostedWork } from '../rating/posted-work.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BatchOptions, chooseBatches } from './choose-batch.ts';
import { eachAtOnce } from './each-at-once.ts';
import { recoverListings } from './listings.ts';
import { spreadPlaces, surplusRecruits } from './places.ts';
import { type ConnectedBatch, connectBatch, type PlatformOptions } from './platform-of.ts';
import { type BatchStatus, batchStatus } from './status.ts';

export interface Collection {
  /** The assignments that were fetched for the first time. Work on our own page needs no fetching. */
  readonly collected: number;
  readonly batches: BatchStatus[];
}

/** Fetches new work and the state of every submission, for all batches unless one is named. */
export async function collectHits(
  opened: Workspace,
  options: BatchOptions & PlatformOptions & Abortable = {},
): Promise<Collection> {
  const workspace = abortable(opened, options);
  let collected = 0;
  const batches: BatchStatus[] = [];
  for (const batch of await chooseBatches(workspace, options)) {
    // A batch that is over must not need its platform, or its secret, for ever.
    if (isPaid(batch) && (options.batch || !(await batchStatus(workspace, batch.id)).settled)) {
      collected += await collect(await connectBatch(workspace, batch, options));
    }
    batches.push(await batchStatus(workspace, batch.id));
  }
  return { collected, batches };
}

/** Reads the listings that can have changed, or `only` some. Returns how much work was new. */
export async function collect(
  connected: ConnectedBatch,
  only: (listing: CreatedListing) => boolean = ({ live, undecided }) => live || undecided > 0,
): Promise<number> {
  const { workspace, batch, market } = connected;
  const { db } = workspace;
  const { platform } = batch;
  const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
  const worked = (await attemptsOf(db, batch)).filter(({ work }) => work);
  const stored = new Set(worked.map(({ submission }) => submission?.id));
  const listings = (await recoverListings(connected)).filter(isCreated).filter(only);
  let collected = 0;

  await eachAtOnce(workspace, 'Collecting', listings, async (listing) => {
    // What was full when it was closed can start again as soon as a place comes free.
    if (listing.ended) await market.stop(listing.remoteId);
    const state = await market.read(listing.remoteId);
    const { submissions } = state;
    await atomically(db, async (db) => {
      await lockBatch(db, batch.id);
      for (const { id, rater, fields, seconds, submittedAt } of submissions) {
        if (!fields || listing.hitId === null || stored.has(id)) continue;
        const isNew = await recordPostedWork(db, {
          hitId: listing.hitId,
          key: `${platform}:${id}`,
          rater: { platform, externalId: rater },
          questionnaire,
          fields,
          workSeconds: seconds ?? undefined,
          submittedAt: submittedAt ?? new Date(),
        });
        if (isNew) collected++;
      }
      await recordSubmissions(db, listing, submissions);
      await recordListingState(db, listing.key, state);
      if (listing.hitId === null) await provideWork(db, batch);
      else if (submissions.length > listing.ordered) {
        await growPlacesTo(db, listing.hitId, submissions.length);
      }
    });
    await reconcileBonuses(connected, submissions);
    if (state.idle) await refill(connected, listing, state);
  });
  return collected;
}

/** A place that was returned or rejected is part of the order, so filling it costs nothing more. */
async function refill(
  { workspace: { db, reporter }, batch, platform, market }: ConnectedBatch,
  { remoteId, ordered }: CreatedListing,
  { idle, places = ordered }: ListingState,
): Promise<void> {
  const isOpen = async () => (await batchById(db, batch.id)).state === 'open';
  if (!(await isOpen())) return;
  if (idle === 'stopped') {
    return warn(
      reporter,
      advice`Batch ${batch.id} has free places, but ${platform.title} has stopped recruiting for it. Start it again on the platform’s site, or run ${step('closeHits', { batch: batch.id })}.`,
    );
  }
  await market.offer(remoteId, places);
  // A close that ran meanwhile found nothing to stop.
  if (!(await isOpen())) await market.stop(remoteId);
  reporter.warn(
    `Batch ${batch.id} is recruiting again for the places that came free. Keep the rating page up.`,
  );
}

/** Whoever the platform is going to send, and we are going to pay, must find something to do. */
async function provideWork(db: Database, batch: PaidBatch): Promise<void> {
  const [study] = await listingsOf(db, batch.id);
  if (!study || batch.state === 'closed') return;
  const hits = await progressOfHits(db, batch.id);
  const surplus = surplusRecruits(study.ordered, hits, await attemptsOf(db, batch));
  await addPlaces(db, spreadPlaces(hits, surplus));
}
