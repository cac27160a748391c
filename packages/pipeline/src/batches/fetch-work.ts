import { advice, step } from '@dialometer/core/advice';
import { warn } from '@dialometer/core/reporter';
import type { ListingState } from '@dialometer/crowd/platforms/market';
import { attemptsOf, recordSubmissions } from '@dialometer/store/batches/attempts';
import { batchById, lockBatch, type PaidBatch } from '@dialometer/store/batches/batches';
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
import { eachAtOnce } from './each-at-once.ts';
import { recoverListings } from './listings.ts';
import { spreadPlaces, surplusRecruits } from './places.ts';
import type { ConnectedBatch } from './platform-of.ts';

type ListingFilter = (listing: CreatedListing) => boolean;

/** Reads the listings that can have changed, or `only` some. Returns how much work was new. */
export async function collectBatch(
  connected: ConnectedBatch,
  only?: ListingFilter,
): Promise<number> {
  const { collected, idle } = await fetchWork(connected, only);
  await keepFilled(connected, idle);
  return collected;
}

type IdleListing = readonly [CreatedListing, ListingState];

export async function fetchWork(
  connected: ConnectedBatch,
  only: ListingFilter = ({ live, undecided }) => live || undecided > 0,
): Promise<{ collected: number; idle: IdleListing[] }> {
  const { workspace, batch, market } = connected;
  const { db } = workspace;
  const { platform } = batch;
  const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
  const worked = (await attemptsOf(db, batch)).filter(({ work }) => work);
  const stored = new Set(worked.map(({ submission }) => submission?.id));
  const listings = (await recoverListings(connected)).filter(isCreated).filter(only);
  const idle: IdleListing[] = [];
  let collected = 0;

  await eachAtOnce(workspace, 'Collecting', listings, async (listing) => {
    // A listing that was full when it was closed can start again as soon as a place comes free.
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
      if (listing.hitId !== null && submissions.length > listing.ordered) {
        await growPlacesTo(db, listing.hitId, submissions.length);
      }
    });
    await reconcileBonuses(connected, submissions);
    if (state.idle) idle.push([listing, state]);
  });
  return { collected, idle };
}

/** Finds work for the raters that a study has places for, and raters for its `idle` places. */
export async function keepFilled(connected: ConnectedBatch, idle: readonly IdleListing[]) {
  const { workspace, batch } = connected;
  const surplus = batch.hostedForm
    ? 0
    : await atomically(workspace.db, (db) => provideWork(db, batch));
  if (surplus < 0 && batch.schedule) {
    warn(
      workspace.reporter,
      advice`The round of batch ${batch.id} cannot finish, as someone handed in without working. Replace them with ${step('topUpHits', { batch: batch.id })}.`,
    );
  }
  for (const [listing, state] of idle) await refill(connected, listing, state);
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

/** Adds a place for each surplus recruit, who will be paid and must find work. Returns the surplus. */
async function provideWork(db: Database, batch: PaidBatch): Promise<number> {
  await lockBatch(db, batch.id);
  const [study] = await listingsOf(db, batch.id);
  if (!study || batch.state === 'closed') return 0;
  const hits = await progressOfHits(db, batch.id);
  const surplus = surplusRecruits(study.ordered, hits, await attemptsOf(db, batch));
  await addPlaces(db, spreadPlaces(hits, surplus));
  return surplus;
}
