import type {
  Assignment,
  BonusPayment,
  HIT,
  QualificationRequirement,
} from '@aws-sdk/client-mturk';
import { decimalAmount } from '@dialometer/core/phrases';
import type { SubmissionStatus } from '@dialometer/core/submission';
import { DAY_SECONDS } from '@dialometer/core/time';
import { PlatformError } from '../calls.ts';
import type { FoundListing, Listing, Market, Submission } from '../market.ts';
import type { Environment } from '../secret.ts';
import { type MTurkCall, mturkClient } from './client.ts';
import { postedFields, questionOf } from './form.ts';

const LIFETIME_SECONDS = 14 * DAY_SECONDS;
/** The same as on Prolific, so that nobody waits for ever on a user who forgot. */
const AUTO_APPROVAL_SECONDS = 21 * DAY_SECONDS;

/** MTurk's ids of its own qualifications. */
const PERCENT_APPROVED = '000000000000000000L0';
const HITS_APPROVED = '00000000000000000040';
/** With fewer HITs, MTurk gives every worker an approval rate of 100%. */
const LEAST_HITS = 100;
const LONGEST_TITLE = 128;

function qualifications(approvalRate = 0): QualificationRequirement[] {
  const atLeast = (QualificationTypeId: string, least: number): QualificationRequirement => ({
    QualificationTypeId,
    Comparator: 'GreaterThanOrEqualTo',
    IntegerValues: [least],
  });
  if (approvalRate === 0) return [];
  return [atLeast(PERCENT_APPROVED, approvalRate), atLeast(HITS_APPROVED, LEAST_HITS)];
}

export function mturkMarket(endpoint: string, environment: Environment): Market {
  const call = mturkClient(endpoint, environment);
  return {
    account: async () => ({ currency: 'USD' }),

    find: (keys) => find(call, keys),

    create: async (listing) => ({ remoteId: await create(call, listing), places: listing.places }),

    offer: (HITId, places) => offer(call, HITId, places),

    async stop(HITId) {
      await expireIn(call, HITId, -DAY_SECONDS);
      return (await getHit(call, HITId)).NumberOfAssignmentsPending ?? 0;
    },

    read: async (HITId) => ({ submissions: await submissionsOf(call, HITId) }),

    async decide({ id: AssignmentId, status }, decision) {
      await call((sdk) =>
        decision.action === 'pay'
          ? sdk.approveAssignment({ AssignmentId, OverrideRejection: status === 'rejected' })
          : sdk.rejectAssignment({ AssignmentId, RequesterFeedback: decision.message }),
      );
    },

    prepareBonuses: async (_, bonuses) => async () => {
      for (const { key, submission, cents, reason } of bonuses) {
        const bonus = {
          WorkerId: submission.rater,
          AssignmentId: submission.id,
          BonusAmount: decimalAmount(cents),
          Reason: reason,
          UniqueRequestToken: key,
        };
        await unlessRepeated(call((sdk) => sdk.sendBonus(bonus)));
      }
    },
  };
}

async function submissionsOf(call: MTurkCall, HITId: string): Promise<Submission[]> {
  const assignments = await allPages(async (page) => {
    const listed = await call((sdk) => sdk.listAssignmentsForHIT({ HITId, ...page }));
    return [listed.Assignments ?? [], listed.NextToken];
  });
  if (assignments.length === 0) return [];
  const bonuses = await allPages(async (page) => {
    const listed = await call((sdk) => sdk.listBonusPayments({ HITId, ...page }));
    return [listed.BonusPayments ?? [], listed.NextToken];
  });
  return assignments.map((assignment) => toSubmission(assignment, bonuses));
}

async function find(call: MTurkCall, keys: readonly string[]): Promise<Map<string, FoundListing>> {
  const hits = await allPages(async (page) => {
    const { HITs = [], NextToken } = await call((sdk) => sdk.listHITs(page));
    return [
      HITs.map((hit) => [`${hit.RequesterAnnotation}`, { remoteId: `${hit.HITId}` }] as const),
      NextToken,
    ];
  });
  const wanted = new Set(keys);
  return new Map(hits.filter(([key]) => wanted.has(key)));
}

async function create(call: MTurkCall, listing: Listing): Promise<string> {
  const hit = {
    Title: listing.title.slice(0, LONGEST_TITLE),
    Description: listing.description,
    Keywords: 'conversation, chatbot, rating',
    Reward: decimalAmount(listing.rewardCents),
    MaxAssignments: listing.places,
    AssignmentDurationInSeconds: listing.allowedSeconds,
    LifetimeInSeconds: LIFETIME_SECONDS,
    AutoApprovalDelayInSeconds: AUTO_APPROVAL_SECONDS,
    QualificationRequirements: qualifications(listing.recruitment.approvalRate),
    Question: questionOf(await listing.form()),
    RequesterAnnotation: listing.key,
    UniqueRequestToken: listing.key,
  };
  try {
    return `${(await call((sdk) => sdk.createHIT(hit))).HIT?.HITId}`;
  } catch (error) {
    if (!(error instanceof PlatformError && /AlreadyExists/i.test(`${error.reason}`))) throw error;
    // A token that was used before gives an error that names the HIT, in undocumented words.
    const named = /ID "([A-Z0-9]+)"/.exec(error.message)?.[1];
    const existing = named ?? (await find(call, [listing.key])).get(listing.key)?.remoteId;
    if (existing) return existing;
    throw error;
  }
}

async function offer(call: MTurkCall, HITId: string, places: number): Promise<void> {
  const { MaxAssignments = 0, Expiration } = await getHit(call, HITId);
  if (Number(Expiration) < Date.now() + DAY_SECONDS * 1000) {
    await expireIn(call, HITId, LIFETIME_SECONDS);
  }
  if (MaxAssignments >= places) return;
  const extension = {
    HITId,
    NumberOfAdditionalAssignments: places - MaxAssignments,
    // Of two commands that saw the same count, only one gets to add to it. A token has 64 characters at most.
    UniqueRequestToken: `${HITId.slice(-50)}-${MaxAssignments}`,
  };
  await unlessRepeated(call((sdk) => sdk.createAdditionalAssignmentsForHIT(extension)));
  if (((await getHit(call, HITId)).MaxAssignments ?? 0) < places) {
    throw new PlatformError(`MTurk does not show the added places of HIT ${HITId} yet`, true);
  }
}

async function getHit(call: MTurkCall, HITId: string): Promise<HIT> {
  return (await call((sdk) => sdk.getHIT({ HITId }))).HIT ?? {};
}

function expireIn(call: MTurkCall, HITId: string, seconds: number): Promise<void> {
  const ExpireAt = new Date(Date.now() + seconds * 1000);
  return unlessRepeated(call((sdk) => sdk.updateExpirationForHIT({ HITId, ExpireAt })));
}

/** MTurk answers a request that it has already carried out with an error. */
async function unlessRepeated(request: Promise<unknown>): Promise<void> {
  try {
    await request;
  } catch (error) {
    const text = error instanceof PlatformError ? `${error.reason} ${error.message}` : '';
    if (!/DuplicateRequest|idempotency/i.test(text)) throw error;
  }
}

type Page = { MaxResults: number; NextToken: string | undefined };

async function allPages<Item>(
  read: (page: Page) => Promise<[items: Item[], next: string | undefined]>,
): Promise<Item[]> {
  const all: Item[] = [];
  let NextToken: string | undefined;
  do {
    const [items, next] = await read({ MaxResults: 100, NextToken });
    all.push(...items);
    NextToken = next;
  } while (NextToken);
  return all;
}

function toSubmission(assignment: Assignment, bonuses: readonly BonusPayment[]): Submission {
  const { AcceptTime, SubmitTime, AssignmentStatus = 'Submitted', Answer = '' } = assignment;
  return {
    id: `${assignment.AssignmentId}`,
    rater: `${assignment.WorkerId}`,
    status: AssignmentStatus.toLowerCase() as SubmissionStatus,
    returnRequested: false,
    seconds: AcceptTime && SubmitTime ? (Number(SubmitTime) - Number(AcceptTime)) / 1000 : null,
    submittedAt: SubmitTime ?? null,
    fields: postedFields(Answer),
    bonuses: bonuses
      .filter(({ AssignmentId }) => AssignmentId === assignment.AssignmentId)
      .map(({ BonusAmount, Reason }) => ({
        cents: Math.round(Number(BonusAmount) * 100),
        reason: Reason,
      })),
  };
}
