import type { CardContext, Refusal, Welcome } from '@dialometer/crowd/form/card-pages';
import type { Reception } from '@dialometer/crowd/platforms/platform';
import { type Batch, batchByToken } from '@dialometer/store/batches/batches';
import type { Database } from '@dialometer/store/database';
import { invitationByToken } from '@dialometer/store/rating/invitations';
import { countDialogsToRate, releaseSubmissions } from '@dialometer/store/rating/places';
import { type Applicant, leaseWork, mayGetMore, type Offer, offerFor } from './leasing.ts';
import { digestOf } from './secrets.ts';
import type { RatingService } from './service.ts';

/** A request to a batch's link or to an invitation. */
export interface LinkVisit {
  readonly token: string;
  readonly query: URLSearchParams;
  /** The browser's own secret. It tells raters apart where nothing else does. */
  readonly key: string;
}

export type TurnedAway = { readonly kind: 'unknown' } | ({ readonly kind: 'refused' } & Refusal);

export const UNKNOWN: TurnedAway = { kind: 'unknown' };

export type Start = { readonly kind: 'own'; readonly token: string } | TurnedAway;

/** Takes no place: mail scanners and link previews come here too. */
export async function welcome(
  service: RatingService,
  visit: LinkVisit,
): Promise<({ readonly kind: 'welcome' } & Welcome) | TurnedAway> {
  const arrival = await admit(service, visit);
  if (arrival.kind !== 'arrival') return arrival;
  const { db } = service.workspace;
  const { batch, applicant } = arrival;
  const offer = await offerFor(db, batch, applicant, service.now());
  // Starting may yet free a place for someone whom the platform has sent.
  if (offer.kind === 'refused' && !applicant.submissionId) {
    return turnAway(service, batch, applicant.rater, offer);
  }
  return {
    ...(await cardContext(service, batch, applicant.rater)),
    kind: 'welcome',
    dialogs: await dialogsIn(db, offer),
    estimatedSeconds: batch.estimatedSeconds,
    allowedSeconds: batch.allowedSeconds,
    progress: progressOf(offer),
  };
}

function progressOf(offer: Offer): Welcome['progress'] {
  if (offer.kind !== 'own') return 'new';
  return offer.lease.finished ? 'finished' : 'begun';
}

async function dialogsIn(db: Database, offer: Offer): Promise<number | undefined> {
  if (offer.kind === 'refused') return undefined;
  if (offer.kind !== 'vacancy') return offer.lease.dialogIds.length;
  return countDialogsToRate(db, offer.vacancy.hitId, offer.seen);
}

/** Gives the rater a HIT, or the one that they have already begun. */
export async function start(service: RatingService, visit: LinkVisit): Promise<Start> {
  const arrival = await admit(service, visit);
  if (arrival.kind !== 'arrival') return arrival;
  const { db } = service.workspace;
  const { batch, applicant, reception } = arrival;
  const first = await leaseWork(db, batch, applicant, service.now());
  if (first.kind === 'own') return first;
  if (!applicant.submissionId) return turnAway(service, batch, applicant.rater, first);

  // A platform sends a replacement as soon as someone returns their submission.
  await releaseSubmissions(db, await reception.withdrawn());
  const second = await leaseWork(db, batch, applicant, service.now());
  if (second.kind === 'own') return second;
  const exit = reception.exit(applicant.rater);
  return turnAway(service, batch, applicant.rater, { ...second, exit });
}

export async function turnAway(
  service: RatingService,
  batch: Batch,
  rater: string | undefined,
  cause: Omit<Refusal, keyof CardContext>,
): Promise<TurnedAway> {
  const moreLater = cause.problem === 'full' && mayGetMore(batch);
  return { ...(await cardContext(service, batch, rater)), ...cause, moreLater, kind: 'refused' };
}

export async function cardContext(
  service: RatingService,
  batch: Batch,
  rater = '',
): Promise<CardContext> {
  const { questionnaire } = await service.setupOf(batch);
  const { contact, returnUrl } = service.workspace.settings.ratingPage ?? {};
  if (returnUrl && batch.participantParam !== null) {
    const panelUrl = returnUrl.replaceAll('{participant}', encodeURIComponent(rater));
    return { questionnaire, contact, panelUrl };
  }
  // The completion address itself would credit work that was not done.
  const { url } = (await service.receptionOf(batch))?.exit(rater) ?? {};
  return { questionnaire, contact, panelUrl: url && new URL(url).origin };
}

interface Arrival {
  readonly kind: 'arrival';
  readonly batch: Batch;
  readonly reception: Reception;
  readonly applicant: Applicant;
}

async function admit(
  service: RatingService,
  { token, query, key }: LinkVisit,
): Promise<Arrival | TurnedAway> {
  const { db } = service.workspace;
  const invitation = await invitationByToken(db, token);
  const batch = await batchByToken(db, invitation?.batchToken ?? token);
  const reception = batch && (await service.receptionOf(batch));
  if (!batch || !reception) return UNKNOWN;
  const arrival = (applicant: Applicant): Arrival => ({
    kind: 'arrival',
    batch,
    reception,
    applicant,
  });

  const notAdmitted = (reason: string) =>
    turnAway(service, batch, undefined, { problem: 'notAdmitted', reason });

  if (invitation) {
    return arrival({ rater: invitation.name, holder: digestOf(token), verified: true });
  }
  if (batch.invitedOnly) return notAdmitted('invitedOnly');
  const admission = await reception.admit(query);
  if (!admission.admitted) return notAdmitted(admission.reason);
  const { submissionId } = admission;
  const holder = digestOf(submissionId ? `${submissionId} ${admission.rater}` : key);
  const { rater = `anonymous-${holder.slice(0, 16)}` } = admission;
  return arrival({ rater, holder, submissionId, verified: submissionId !== undefined });
}
