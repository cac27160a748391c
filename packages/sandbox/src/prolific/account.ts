import { randomBytes } from 'node:crypto';
import { ErrorReply } from '../stand-in.ts';

export interface StudyDraft {
  name: string;
  internal_name?: string;
  description: string;
  external_study_url: string;
  total_available_places: number;
  estimated_completion_time: number;
  maximum_allowed_time?: number;
  reward: number;
  completion_codes?: { code: string }[];
  filters?: { filter_id: string; selected_values: string[] }[];
}

export interface Study extends StudyDraft {
  readonly id: string;
  status: 'UNPUBLISHED' | 'ACTIVE' | 'PAUSED' | 'COMPLETED';
}

export interface Submission {
  readonly id: string;
  readonly study_id: string;
  readonly participant_id: string;
  status: 'ACTIVE' | 'AWAITING REVIEW' | 'APPROVED' | 'REJECTED' | 'RETURNED' | 'TIMED-OUT';
  started_at: string;
  completed_at: string | null;
  study_code: string | null;
  return_requested: string | null;
  readonly bonus_payments: number[];
  /** What the participant has been told. */
  readonly messages: string[];
}

export function newId(): string {
  return randomBytes(12).toString('hex');
}

export function refusal(detail: string, status = 400): ErrorReply {
  const error = { status, error_code: 140_000 + status, title: 'The request failed.', detail };
  return new ErrorReply({ status, body: { error } });
}

/** The corporate fee, without tax. */
export function withFee(cents: number): number {
  return cents + (cents * 3) / 7;
}

/** One researcher's studies and money, and what participants can do to them. */
export class ProlificAccount {
  readonly studies = new Map<string, Study>();
  readonly submissions = new Map<string, Submission>();
  /** Bonuses that have been set up, by id. Each can be paid any number of times. */
  readonly bonusOrders = new Map<string, { submission: Submission; cents: number }[]>();
  /** What has been paid out, with fees. */
  spentCents = 0;
  readonly user = { id: newId(), email: 'researcher@example.com' };
  currency: 'USD' | 'GBP' = 'USD';
  /** Prolific documents none of these three. */
  rejectionLimit = Number.POSITIVE_INFINITY;
  approvesTimedOut = true;
  refillsRejected = true;
  /** While this is a list, paid bonuses wait in it and do not show. Call them to deliver them. */
  delayedBonuses: (() => void)[] | undefined;

  constructor(public balanceCents: number) {}

  study(id: string | null | undefined): Study {
    return found(this.studies.get(id ?? ''));
  }

  submission(id: string | undefined): Submission {
    return found(this.submissions.get(id ?? ''));
  }

  submissionsOf({ id }: Study): Submission[] {
    return [...this.submissions.values()].filter(({ study_id }) => study_id === id);
  }

  hold(cents: number): void {
    if (cents > this.balanceCents) throw refusal('You have insufficient funds.');
    this.balanceCents -= cents;
  }

  /** Takes a place, and gives the address to which Prolific sends them. Undefined without one. */
  join(studyId: string, participant: string): { submission: Submission; url: string } | undefined {
    const study = this.study(studyId);
    if (study.status !== 'ACTIVE' || !this.#hasPlace(study, participant)) return undefined;
    const submission: Submission = {
      id: newId(),
      study_id: studyId,
      participant_id: participant,
      status: 'ACTIVE',
      started_at: new Date().toISOString(),
      completed_at: null,
      study_code: null,
      return_requested: null,
      bonus_payments: [],
      messages: [],
    };
    this.submissions.set(submission.id, submission);
    const url = study.external_study_url
      .replace('{{%PROLIFIC_PID%}}', participant)
      .replace('{{%STUDY_ID%}}', studyId)
      .replace('{{%SESSION_ID%}}', submission.id);
    return { submission, url };
  }

  #hasPlace(study: Study, participant: string): boolean {
    const blocklist = study.filters?.find((f) => f.filter_id === 'previous_studies_blocklist');
    const barring = [study.id, ...(blocklist?.selected_values ?? [])];
    const isBarred = [...this.submissions.values()].some(
      ({ study_id, participant_id }) =>
        participant_id === participant && barring.includes(study_id),
    );
    return !isBarred && this.placesTaken(study) < study.total_available_places;
  }

  placesTaken(study: Study): number {
    const freed = ['RETURNED', 'TIMED-OUT', ...(this.refillsRejected ? ['REJECTED'] : [])];
    return this.submissionsOf(study).filter(({ status }) => !freed.includes(status)).length;
  }

  /** Hands in a completion code, as if the work had taken `seconds`. */
  complete(submission: Submission, code = 'NOCODE', seconds = 300): void {
    if (submission.status !== 'ACTIVE') return;
    submission.status = 'AWAITING REVIEW';
    submission.study_code = code;
    submission.started_at = new Date(Date.now() - seconds * 1000).toISOString();
    submission.completed_at = new Date().toISOString();
  }
}

export function found<Item>(item: Item | undefined): Item {
  if (item) return item;
  throw refusal('Not found.', 404);
}
