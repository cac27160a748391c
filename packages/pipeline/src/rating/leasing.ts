import type { Batch } from '@dialometer/store/batches/batches';
import type { Database } from '@dialometer/store/database';
import { ensureRater } from '@dialometer/store/rating/finished-work';
import { type Lease, leasesOfRater } from '@dialometer/store/rating/leases';
import {
  findVacancy,
  insertLease,
  releaseLease,
  type Vacancy,
  withLeaseLock,
} from '@dialometer/store/rating/places';
import { newSecret } from './secrets.ts';

/** Someone who asks for work. */
export interface Applicant {
  readonly rater: string;
  /** A digest of what proves that they are the one who began: a cookie, invitation or submission. */
  readonly holder: string;
  /** Their name comes from an invitation or the platform, and not from an address anyone can type. */
  readonly verified?: boolean;
  readonly submissionId?: string;
}

interface Refused {
  readonly kind: 'refused';
  readonly problem:
    | 'closed'
    /** Every place that they could take is taken. */
    | 'full'
    /** Someone with another browser has begun, or has finished, under this name. */
    | 'idInUse'
    | 'finished';
}

export type Offer =
  | Refused
  | { readonly kind: 'own'; readonly lease: Lease }
  | {
      readonly kind: 'vacancy';
      readonly vacancy: Vacancy;
      readonly rated: number[];
      readonly seen: number[];
    }
  /** Their own earlier lease from another browser or submission stands in the way. */
  | { readonly kind: 'superseded'; readonly lease: Lease; readonly rated: number[] };

/** What the applicant would get. Nothing is written. */
export async function offerFor(
  db: Database,
  batch: Batch,
  applicant: Applicant,
  now: Date,
): Promise<Offer> {
  const { holder, verified, submissionId } = applicant;
  const rater = { platform: batch.platform, externalId: applicant.rater };
  const history = await leasesOfRater(db, rater, batch.questionnaireId);
  const inBatch = history.filter(({ batchId }) => batchId === batch.id);

  const own = inBatch.find((lease) => lease.holder === holder && isResumed(lease, batch));
  if (own) return { kind: 'own', lease: own };

  const elsewhere = inBatch.filter((lease) => lease.holder !== holder);
  // Whoever finished has had the code, even if their place had gone by then.
  const isCredited = ({ finished, place }: Lease) =>
    finished && (creditsCompletion(batch) || (!verified && place !== null));
  if (!submissionId && elsewhere.some(isCredited)) return { kind: 'refused', problem: 'finished' };
  const begun = elsewhere.find(({ finished, place }) => !finished && place !== null);
  if (begun && !verified && begun.expiresAt > now) return { kind: 'refused', problem: 'idInUse' };
  if (batch.state !== 'open' && !submissionId) return { kind: 'refused', problem: 'closed' };

  // Dialogs of a lease that lost its place were never rated, and may come up again.
  // So may those of another batch's pairs, as a baseline meets each new version.
  const rated = history.flatMap(({ place, dialogIds, batchId, hasOnlyPairs }) =>
    place === null || (hasOnlyPairs && batchId !== batch.id) ? [] : dialogIds,
  );
  if (begun) return { kind: 'superseded', lease: begun, rated };
  const vacancy = await findVacancy(db, batch, rated, now);
  if (!vacancy) return { kind: 'refused', problem: 'full' };
  return { kind: 'vacancy', vacancy, rated, seen: history.flatMap(({ dialogIds }) => dialogIds) };
}

/** Whether a rater who comes back is sent to this lease of theirs, and gets no new one. */
function isResumed({ finished, place, submissionId }: Lease, batch: Batch): boolean {
  if (submissionId !== null) return true;
  return finished ? creditsCompletion(batch) : place !== null;
}

/** A panel pays for one completion, so each of its participants gets one HIT. */
function creditsCompletion({ completionCode, completionUrl }: Batch): boolean {
  return Boolean(completionCode ?? completionUrl);
}

/** Whether someone who finds nothing to do should come back to the same link. */
export function mayGetMore(batch: Batch): boolean {
  return batch.schedule !== null && batch.state === 'open' && !creditsCompletion(batch);
}

/** The applicant's own work: what they have begun, or else a new lease. */
export function leaseWork(
  db: Database,
  batch: Batch,
  applicant: Applicant,
  now: Date,
): Promise<{ readonly kind: 'own'; readonly token: string } | Refused> {
  return withLeaseLock(db, async (db) => {
    for (;;) {
      const offer = await offerFor(db, batch, applicant, now);
      if (offer.kind === 'refused') return offer;
      if (offer.kind === 'own') return { kind: 'own', token: offer.lease.token };
      if (offer.kind === 'superseded') {
        await releaseLease(db, offer.lease.id);
        continue;
      }
      const { hitId, overdueLeaseId } = offer.vacancy;
      if (overdueLeaseId !== null && !(await releaseLease(db, overdueLeaseId))) continue;

      const { rater: externalId, holder, submissionId } = applicant;
      const raterId = await ensureRater(db, { platform: batch.platform, externalId });
      const token = newSecret();
      const expiresAt = new Date(now.getTime() + batch.allowedSeconds * 1000);
      const lease = { token, hitId, raterId, holder, submissionId, startedAt: now, expiresAt };
      await insertLease(db, lease, offer.seen);
      return { kind: 'own', token };
    }
  });
}
