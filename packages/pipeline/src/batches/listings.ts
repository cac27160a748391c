// Brings a platform into line with what the `listings` table says. Each function can be killed
// at any point and run again, also by two commands at once.

import { advice, option } from '@dialometer/core/advice';
import { counted } from '@dialometer/core/phrases';
import { warn } from '@dialometer/core/reporter';
import { titleOf } from '@dialometer/crowd/form/hit-form';
import type { Listing } from '@dialometer/crowd/platforms/market';
import { batchById, setEntry, setState } from '@dialometer/store/batches/batches';
import { itemsOfHit } from '@dialometer/store/batches/hits';
import {
  extraPlacesOf,
  isCreated,
  listingsOf,
  markSent,
  overlappingStudies,
  recordOffered,
  recordRemoteId,
  type StoredListing,
} from '@dialometer/store/batches/listings';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { hitForms } from '../rating/hit-forms.ts';
import { eachAtOnce } from './each-at-once.ts';
import { linkOf } from './link.ts';
import type { ConnectedBatch } from './platform-of.ts';

/** The batch's listings, after looking for any whose creation was cut short or lost in a restore. */
export async function recoverListings({ workspace, batch, platform, market }: ConnectedBatch) {
  const { db, reporter } = workspace;
  const listings = await listingsOf(db, batch.id);
  const doubtful = listings.filter(
    (listing) => !isCreated(listing) && (listing.sent || !listing.ended),
  );
  if (doubtful.length === 0) return listings;
  const found = await market.find(doubtful.map(({ key }) => key));
  for (const [key, { remoteId, link, completionCode }] of found) {
    const token = link?.split('/').at(-1);
    if (token) await setEntry(db, batch.id, { token, completionCode });
    await recordRemoteId(db, key, { remoteId, places: 0 });
  }
  if (doubtful.some(({ key, sent }) => !sent && found.has(key))) {
    warn(
      reporter,
      advice`${platform.title} has this very batch from before, so it was taken up and not bought again. For a further one, give a new ${option('name')}.`,
    );
  }
  return listingsOf(db, batch.id);
}

/** Puts every ordered place on offer. The listings that are to be `renewed` may have expired. */
export async function offerListings(
  connected: ConnectedBatch,
  renewed: (listing: StoredListing) => boolean = () => false,
): Promise<void> {
  const { workspace, batch, market } = connected;
  const { db } = workspace;
  const isClosed = async () => (await batchById(db, batch.id)).state === 'closed';
  const listingOf = await listingBuilder(connected);
  const due = (await recoverListings(connected)).filter(
    (listing) => listing.offered < listing.ordered || renewed(listing),
  );
  await eachAtOnce(workspace, 'Publishing', due, async (listing) => {
    if (!(await markSent(db, listing))) return;
    const { remoteId, places } = isCreated(listing)
      ? { remoteId: listing.remoteId, places: 0 }
      : await create(connected, listingOf(listing));
    if (places < listing.ordered) {
      await market.offer(remoteId, listing.ordered + (await extraPlacesOf(db, listing.key)));
      await recordOffered(db, listing.key, listing.ordered);
    }
    // A close that ran meanwhile may have missed this one.
    if (await isClosed()) await market.stop(remoteId);
  });
  await setState(db, batch.id, 'open');
}

/** Of two commands that create the same listing, the one that records it second discards its own. */
async function create({ workspace, market }: ConnectedBatch, listing: Listing) {
  const created = await market.create(listing);
  const first = (await recordRemoteId(workspace.db, listing.key, created)) ?? created.remoteId;
  if (first === created.remoteId) return created;
  await market.discard?.(created.remoteId);
  return { remoteId: first, places: 0 };
}

async function listingBuilder({ workspace, batch }: ConnectedBatch) {
  const { db } = workspace;
  const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
  const formOf = await hitForms(workspace, batch.corpusId, questionnaire);
  const overlapping = await overlappingStudies(db, batch.id);
  const time = counted(batch.estimatedSeconds / 60, 'minute');
  return ({ key, hitId, ordered }: StoredListing): Listing => ({
    key,
    title: titleOf(questionnaire),
    description: `Read a few conversations with an automated assistant, and answer questions about each. It takes about ${time}. Please read each conversation in full and answer with care. There may be attention checks.`,
    places: ordered,
    rewardCents: batch.rewardCents,
    estimatedSeconds: batch.estimatedSeconds,
    allowedSeconds: batch.allowedSeconds,
    recruitment: batch.recruitment,
    link: linkOf(batch),
    completionCode: batch.completionCode,
    overlapping,
    form: async () => formOf(hitId === null ? [] : await itemsOfHit(db, hitId)),
  });
}
