import { randomBytes } from 'node:crypto';
import { DAY_SECONDS } from '@dialometer/core/time';
import { XMLBuilder } from 'fast-xml-parser';
import { type HitRequest, requestError } from './requests.ts';

export interface Hit extends HitRequest {
  readonly HITId: string;
  MaxAssignments: number;
  Expiration: number;
  readonly assignments: Assignment[];
}

export interface Assignment {
  readonly AssignmentId: string;
  readonly HITId: string;
  readonly WorkerId: string;
  /** Absent while the worker has not submitted. */
  AssignmentStatus?: 'Submitted' | 'Approved' | 'Rejected';
  AcceptTime: number;
  SubmitTime?: number;
  Answer?: string;
  RequesterFeedback?: string;
  readonly bonuses: { WorkerId: string; BonusAmount: string; Reason: string }[];
}

const TOKEN_SECONDS = DAY_SECONDS;

export function newId(): string {
  return randomBytes(15).toString('hex').toUpperCase();
}

/** One requester's HITs and money, and what workers can do to them. Times are epoch seconds. */
export class MTurkAccount {
  readonly hits = new Map<string, Hit>();
  readonly assignments = new Map<string, Assignment>();
  /** What has been paid out, with fees. */
  spentCents = 0;
  /** MTurk does not document whether a rejected place goes to another worker. */
  refillsRejected = false;
  #skipped = 0;
  readonly #tokens = new Map<string, { at: number; result: string }>();

  constructor(public balanceCents: number) {}

  now(): number {
    return Date.now() / 1000 + this.#skipped;
  }

  /** Lets time pass without waiting. */
  skip(seconds: number): void {
    this.#skipped += seconds;
  }

  hit(id: string): Hit {
    const hit = this.hits.get(id);
    if (hit) return hit;
    throw requestError('HITDoesNotExist', `Hit ${id} does not exist.`);
  }

  assignment(id: string): Assignment {
    const assignment = this.assignments.get(id);
    if (assignment) return assignment;
    throw requestError('AssignmentDoesNotExist', `Assignment ${id} does not exist.`);
  }

  /** What the request with this token came to, unless the token is new or has lapsed. */
  recall(token: string | undefined): string | undefined {
    const used = this.#tokens.get(token ?? '');
    return used && this.now() - used.at < TOKEN_SECONDS ? used.result : undefined;
  }

  remember(token: string | undefined, result: string): void {
    if (token) this.#tokens.set(token, { at: this.now(), result });
  }

  /** Takes money from the balance, to be paid out later or given back. */
  hold(cents: number): void {
    if (cents > this.balanceCents) {
      throw requestError('InsufficientFunds', 'This Requester has insufficient funds.');
    }
    this.balanceCents -= cents;
  }

  available(hit: Hit): number {
    const taken = hit.assignments.filter(
      ({ AssignmentStatus }) => !(this.refillsRejected && AssignmentStatus === 'Rejected'),
    );
    return hit.Expiration > this.now() ? hit.MaxAssignments - taken.length : 0;
  }

  /** Undefined if the HIT has no place for this worker. */
  accept(HITId: string, WorkerId: string): Assignment | undefined {
    const hit = this.hit(HITId);
    const didIt = hit.assignments.some((assignment) => assignment.WorkerId === WorkerId);
    if (didIt || this.available(hit) === 0) return undefined;
    const taken = { AssignmentId: newId(), HITId, WorkerId, AcceptTime: this.now(), bonuses: [] };
    hit.assignments.push(taken);
    this.assignments.set(taken.AssignmentId, taken);
    return taken;
  }

  abandon(assignment: Assignment): void {
    const { assignments } = this.hit(assignment.HITId);
    assignments.splice(assignments.indexOf(assignment), 1);
    this.assignments.delete(assignment.AssignmentId);
  }

  /** Hands in the posted fields, as if the work had taken `seconds`. */
  submit(assignment: Assignment, fields: Record<string, string>, seconds: number): void {
    assignment.AssignmentStatus = 'Submitted';
    assignment.SubmitTime = this.now();
    assignment.AcceptTime = assignment.SubmitTime - seconds;
    assignment.Answer = answerDocument(fields);
  }
}

const ANSWERS_NAMESPACE =
  'http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2005-10-01/QuestionFormAnswers.xsd';

/** In ASCII, where an emoji becomes two references, one for each surrogate half. */
function answerDocument(fields: Record<string, string>): string {
  const Answer = Object.entries(fields).map(([QuestionIdentifier, FreeText]) => {
    return { QuestionIdentifier, FreeText };
  });
  const answers = new XMLBuilder()
    .build({ Answer })
    .replace(/[\u0080-\uffff]/g, (unit: string) => `&#${unit.charCodeAt(0)};`);
  return `<?xml version="1.0" encoding="ASCII"?><QuestionFormAnswers xmlns="${ANSWERS_NAMESPACE}">${answers}</QuestionFormAnswers>`;
}
