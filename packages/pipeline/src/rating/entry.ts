import type { HitForm } from '@dialometer/crowd/form/hit-form';
import type { Exit, Reception } from '@dialometer/crowd/platforms/reception';
import { type Batch, batchByToken } from '@dialometer/store/batches/batches';
import { invitationByToken } from '@dialometer/store/rating/invitations';
import { releaseSubmissions } from '@dialometer/store/rating/places';
import { type Applicant, leaseWork, offerFor, type Refusal } from './leasing.ts';
import { digestOf } from './secrets.ts';
import type { RatingService } from './service.ts';

/** A request to a batch's link or to an invitation. */
export interface LinkVisit {
  readonly token: string;
  readonly query: URLSearchParams;
  /** The browser's own secret. It tells raters apart where nothing else does. */
  readonly key: string;
}

export interface Welcome {
  readonly kind: 'welcome';
  readonly questionnaire: HitForm['questionnaire'];
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
  readonly returning: boolean;
}

export type TurnedAway =
  | { readonly kind: 'unknown' }
  | { readonly kind: 'not-admitted'; readonly reason: string }
  /** `exit` is there if the platform holds a paid place for them. */
  | { readonly kind: 'refused'; readonly refusal: Refusal; readonly exit?: Exit };

export type Start = { readonly kind: 'own'; readonly token: string } | TurnedAway;

/** Takes no place: mail scanners and link previews come here too. */
export async function welcome(
  service: RatingService,
  visit: LinkVisit,
): Promise<Welcome | TurnedAway> {
  const arrival = await admit(service, visit);
  if (arrival.kind !== 'arrival') return arrival;
  const { batch, applicant } = arrival;
  const offer = await offerFor(service.workspace.db, batch, applicant, service.now());
  // Starting may yet free a place for someone whom the platform has sent.
  if (offer.kind === 'refused' && !applicant.submissionId) return offer;
  const { questionnaire } = await service.setupOf(batch);
  const { estimatedSeconds, allowedSeconds } = batch;
  const returning = offer.kind === 'own';
  return { kind: 'welcome', questionnaire, estimatedSeconds, allowedSeconds, returning };
}

/** Gives the rater a HIT, or the one that they have already begun. */
export async function start(service: RatingService, visit: LinkVisit): Promise<Start> {
  const arrival = await admit(service, visit);
  if (arrival.kind !== 'arrival') return arrival;
  const { db } = service.workspace;
  const { batch, applicant, reception } = arrival;
  const first = await leaseWork(db, batch, applicant, service.now());
  if (first.kind === 'own' || !applicant.submissionId) return first;

  // A platform sends a replacement as soon as someone returns their submission.
  await releaseSubmissions(db, await reception.withdrawn());
  const second = await leaseWork(db, batch, applicant, service.now());
  return second.kind === 'own' ? second : { ...second, exit: reception.exit(applicant.rater) };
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
  if (!batch || !reception) return { kind: 'unknown' };
  const arrival = (applicant: Applicant): Arrival => ({
    kind: 'arrival',
    batch,
    reception,
    applicant,
  });

  if (invitation)
    return arrival({ rater: invitation.name, holder: digestOf(token), verified: true });
  if (batch.invitedOnly) {
    return {
      kind: 'not-admitted',
      reason: 'This task is by invitation. Please use your own link.',
    };
  }
  const admission = await reception.admit(query);
  if (!admission.admitted) return { kind: 'not-admitted', reason: admission.reason };
  const { submissionId } = admission;
  const holder = digestOf(submissionId ? `${submissionId} ${admission.rater}` : key);
  const { rater = `anonymous-${holder.slice(0, 16)}` } = admission;
  return arrival({ rater, holder, submissionId, verified: submissionId !== undefined });
}
