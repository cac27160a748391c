// Brings a platform into line with what the `listings` table says. Each function can be killed
// at any point and run again, also by two commands at once.

import { counted } from '@dialometer/core/phrases';
import { titleOf } from '@dialometer/crowd/form/hit-form';
import { mturkForm } from '@dialometer/crowd/form/mturk-form';
import type { Listing, Market } from '@dialometer/crowd/platforms/market';
import { batchById, type PaidBatch, setState } from '@dialometer/store/batches/batches';
import {
  type CreatedListing,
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
import { itemsOfHit } from '@dialometer/store/rating/hit-items';
import { hitForms } from '../rating/hit-forms.ts';
import type { Workspace } from '../workspace.ts';
import { eachAtOnce } from './each-at-once.ts';
import { linkOf } from './link.ts';

/** A paid batch, with the way to its platform. */
export interface Campaign {
  readonly workspace: Workspace;
  readonly batch: PaidBatch;
  readonly market: Market;
}

/** The batch's listings, after looking for any whose creation was cut short. */
export async function recoverListings({ workspace: { db }, batch, market }: Campaign) {
  const listings = await listingsOf(db, batch.id);
  const doubtful = listings.filter((listing) => listing.sent && !isCreated(listing));
  if (doubtful.length === 0) return listings;
  for (const [key, remoteId] of await market.find(doubtful.map(({ key }) => key))) {
    await recordRemoteId(db, key, { remoteId, places: 0 });
  }
  return listingsOf(db, batch.id);
}

/** Puts every ordered place on offer. The listings that are to be `renewed` may have expired. */
export async function offerListings(
  campaign: Campaign,
  renewed: (listing: StoredListing) => boolean = () => false,
): Promise<void> {
  const { workspace, batch, market } = campaign;
  const { db } = workspace;
  const isClosed = async () => (await batchById(db, batch.id)).state === 'closed';
  const describe = await describer(campaign);
  const due = (await recoverListings(campaign)).filter(
    (listing) => listing.offered < listing.ordered || renewed(listing),
  );
  await eachAtOnce(workspace, 'Publishing', due, async (listing) => {
    if (!(await markSent(db, listing))) return;
    const { remoteId, places } = isCreated(listing)
      ? { remoteId: listing.remoteId, places: 0 }
      : await create(campaign, describe(listing));
    if (places < listing.ordered) {
      await market.offer(remoteId, listing.ordered + (await extraPlacesOf(db, listing.key)));
      await recordOffered(db, listing.key, listing.ordered);
    }
    // A close that ran meanwhile may have missed this one.
    if (await isClosed()) await market.stop(remoteId);
  });
  await setState(db, batch.id, 'open');
}

async function create({ workspace, market }: Campaign, listing: Listing) {
  const created = await market.create(listing);
  const first = (await recordRemoteId(workspace.db, listing.key, created)) ?? created.remoteId;
  if (first === created.remoteId) return created;
  await market.discard?.(created.remoteId);
  return { remoteId: first, places: 0 };
}

async function describer({ workspace, batch }: Campaign) {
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
    link: linkOf(batch),
    completionCode: batch.completionCode,
    overlapping,
    form: async () => mturkForm(await formOf(hitId === null ? [] : await itemsOfHit(db, hitId))),
  });
}

export async function createdListings(campaign: Campaign): Promise<CreatedListing[]> {
  return (await recoverListings(campaign)).filter(isCreated);
}
