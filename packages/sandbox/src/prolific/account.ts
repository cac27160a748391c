import { randomBytes } from 'node:crypto';
import { ErrorReply } from '../stand-in.ts';

export interface Filter {
  filter_id: string;
  selected_values?: string[];
  selected_range?: { lower?: number; upper?: number };
}

/** A participant's answers by filter id: the key of a choice, or a number. */
export type Profile = Readonly<Record<string, string | number>>;

export interface FundedWorkspace {
  readonly id: string;
  readonly title: string;
  /** Undefined for a member who may not see the balance. */
  currency: 'USD' | 'GBP' | undefined;
  readonly projects: { id: string; title: string }[];
}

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
  project?: string;
  content_warnings?: string[];
  filters?: Filter[];
}

export interface Study extends StudyDraft {
  readonly id: string;
  status: 'UNPUBLISHED' | 'ACTIVE' | 'PAUSED' | 'AWAITING REVIEW' | 'COMPLETED';
  is_underpaying?: boolean;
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
  readonly workspaces: [FundedWorkspace, ...FundedWorkspace[]] = [
    {
      id: newId(),
      title: 'Stand-in',
      currency: 'USD',
      projects: [{ id: newId(), title: 'Ratings' }],
    },
  ];
  /** Prolific documents neither of these. */
  rejectionLimit = Number.POSITIVE_INFINITY;
  approvesTimedOut = true;
  /** While this is a list, paid bonuses wait in it and do not show. Call them to deliver them. */
  delayedBonuses: (() => void)[] | undefined;
  /** The same for bulk approvals. */
  delayedApprovals: (() => void)[] | undefined;

  constructor(public balanceCents: number) {}

  study(id: string | null | undefined): Study {
    return found(this.studies.get(id ?? ''));
  }

  submission(id: string | undefined): Submission {
    return found(this.submissions.get(id ?? ''));
  }

  /** Without a project, a study goes to the account's first. */
  workspaceOf({ project }: StudyDraft): FundedWorkspace {
    if (project === undefined) return this.workspaces[0];
    return found(this.workspaces.find(({ projects }) => projects.some(({ id }) => id === project)));
  }

  submissionsOf({ id }: Study): Submission[] {
    return [...this.submissions.values()].filter(({ study_id }) => study_id === id);
  }

  hold(cents: number): void {
    if (cents > this.balanceCents) throw refusal('You have insufficient funds.');
    this.balanceCents -= cents;
  }

  /** Takes a place, and gives the address to which Prolific sends them. Undefined without one. */
  join(
    studyId: string,
    participant: string,
    profile: Profile = {},
  ): { submission: Submission; url: string } | undefined {
    const study = this.study(studyId);
    if (study.status !== 'ACTIVE' || !this.#hasPlace(study, participant)) return undefined;
    if (study.filters?.some((filter) => !passes(filter, profile[filter.filter_id])))
      return undefined;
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
    const freed = ['RETURNED', 'TIMED-OUT', 'REJECTED'];
    return this.submissionsOf(study).filter(({ status }) => !freed.includes(status)).length;
  }

  /** Hands in a completion code, as if the work had taken `seconds`. */
  complete(submission: Submission, code = 'NOCODE', seconds = 300): void {
    if (submission.status !== 'ACTIVE') return;
    submission.status = 'AWAITING REVIEW';
    submission.study_code = code;
    submission.started_at = new Date(Date.now() - seconds * 1000).toISOString();
    submission.completed_at = new Date().toISOString();
    // A full study stops recruiting, and does not start again when a place comes free.
    const study = this.study(submission.study_id);
    if (study.status === 'ACTIVE' && this.isFilledBy(study, 'AWAITING REVIEW', 'APPROVED'))
      study.status = 'AWAITING REVIEW';
  }

  isFilledBy(study: Study, ...statuses: Submission['status'][]): boolean {
    const filling = this.submissionsOf(study).filter(({ status }) => statuses.includes(status));
    return filling.length >= study.total_available_places;
  }
}

/** A simulated participant passes every filter on which their profile is silent. */
function passes(
  { selected_values, selected_range }: Filter,
  answer: string | number | undefined,
): boolean {
  if (answer === undefined) return true;
  if (typeof answer === 'string') return selected_values?.includes(answer) ?? false;
  return (
    answer >= (selected_range?.lower ?? -Infinity) && answer <= (selected_range?.upper ?? Infinity)
  );
}

export function found<Item>(item: Item | undefined): Item {
  if (item) return item;
  throw refusal('Not found.', 404);
}
