import { policies } from '@dialometer/crowd/platforms/policy';
import { attemptsOf, recordSubmissions } from '@dialometer/store/batches/attempts';
import { isPaid, lockBatch, type PaidBatch } from '@dialometer/store/batches/batches';
import { addPlaces, progressOfHits } from '@dialometer/store/batches/hits';
import { type CreatedListing, listingsOf } from '@dialometer/store/batches/listings';
import { atomically, type Database } from '@dialometer/store/database';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { recordPostedWork } from '../rating/posted-work.ts';
import type { Workspace } from '../workspace.ts';
import { confirmBonuses } from './bonus-payment.ts';
import { type BatchOptions, chooseBatches } from './choose-batch.ts';
import { eachAtOnce } from './each-at-once.ts';
import { type Campaign, createdListings } from './listings.ts';
import { spreadPlaces, surplusRecruits } from './places.ts';
import { marketOf, type PlatformOptions } from './platform-of.ts';
import { type BatchStatus, batchStatus } from './status.ts';

export interface Collection {
  /** The assignments that were fetched for the first time. Work on our own page needs no fetching. */
  readonly collected: number;
  readonly batches: BatchStatus[];
}

/** Fetches new work and the state of every submission, for all batches unless one is named. */
export async function collectHits(
  workspace: Workspace,
  options: BatchOptions & PlatformOptions = {},
): Promise<Collection> {
  let collected = 0;
  const batches: BatchStatus[] = [];
  for (const batch of await chooseBatches(workspace, options)) {
    // A batch that is over must not need its platform, or its secret, for ever.
    if (isPaid(batch) && (options.batch || !(await batchStatus(workspace, batch.id)).settled)) {
      const market = await marketOf(batch, options.environment);
      collected += await collect({ workspace, batch, market });
    }
    batches.push(await batchStatus(workspace, batch.id));
  }
  return { collected, batches };
}

/** Reads the listings that can have changed, or `only` some. Returns how much work was new. */
export async function collect(
  campaign: Campaign,
  only: (listing: CreatedListing) => boolean = ({ live, undecided }) => live || undecided > 0,
): Promise<number> {
  const { workspace, batch, market } = campaign;
  const { db } = workspace;
  const { platform } = batch;
  const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
  const worked = (await attemptsOf(db, batch)).filter(({ work }) => work);
  const stored = new Set(worked.map(({ submission }) => submission?.id));
  const listings = (await createdListings(campaign)).filter(only);
  let collected = 0;

  await eachAtOnce(workspace, 'Collecting', listings, async (listing) => {
    // A study that was full when it was closed starts again as soon as a place comes free.
    if (listing.ended && listing.hitId === null) await market.stop(listing.remoteId);
    const submissions = await market.submissions(listing.remoteId);
    if (submissions.length === 0) return;
    await atomically(db, async (db) => {
      await lockBatch(db, batch.id);
      for (const { id, participant, fields, seconds, submittedAt } of submissions) {
        if (!fields || listing.hitId === null || stored.has(id)) continue;
        const isNew = await recordPostedWork(db, {
          hitId: listing.hitId,
          key: `${platform}:${id}`,
          rater: { platform, externalId: participant },
          questionnaire,
          fields,
          workSeconds: seconds ?? undefined,
          submittedAt: submittedAt ?? new Date(),
        });
        if (isNew) collected++;
      }
      await recordSubmissions(db, batch, listing, submissions);
      if (!policies[platform].hostsForm) await provideWork(db, batch);
    });
  });
  await confirmBonuses(campaign);
  return collected;
}

/** Whoever the platform is going to send, and we are going to pay, must find something to do. */
async function provideWork(db: Database, batch: PaidBatch): Promise<void> {
  const [study] = await listingsOf(db, batch.id);
  if (!study || batch.state === 'closed') return;
  const hits = await progressOfHits(db, batch.id);
  const surplus = surplusRecruits(study.ordered, hits, await attemptsOf(db, batch));
  await addPlaces(db, spreadPlaces(hits, surplus));
}
