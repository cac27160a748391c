import { type Assignment, type Hit, type MTurkAccount, newId } from './account.ts';
import { type Input, type Operation, requestError } from './requests.ts';

export const operations: Record<Operation, (account: MTurkAccount, input: Input) => object> = {
  CreateHIT(account, { UniqueRequestToken, MaxAssignments = 1, ...request }) {
    const earlier = account.recall(UniqueRequestToken);
    if (earlier) {
      throw requestError('HitAlreadyExists', `The HIT with ID "${earlier}" already exists.`);
    }
    const Expiration = account.now() + request.LifetimeInSeconds;
    const hit = { ...request, HITId: newId(), MaxAssignments, Expiration, assignments: [] };
    account.hold(MaxAssignments * placeCost(hit));
    account.hits.set(hit.HITId, hit);
    account.remember(UniqueRequestToken, hit.HITId);
    return { HIT: shown(account, hit) };
  },

  GetHIT: (account, { HITId }) => ({ HIT: shown(account, account.hit(HITId)) }),

  ListHITs(account, input) {
    const { items, ...paging } = pageOf([...account.hits.values()], input);
    return { HITs: items.map((hit) => shown(account, hit)), ...paging };
  },

  ListAssignmentsForHIT(account, input) {
    const finished = account.hit(input.HITId).assignments.filter((a) => a.AssignmentStatus);
    const { items, ...paging } = pageOf(finished, input);
    return { Assignments: items.map(({ bonuses: _, ...assignment }) => assignment), ...paging };
  },

  CreateAdditionalAssignmentsForHIT: (account, input) =>
    oncePer(account, input.UniqueRequestToken, () => {
      const hit = account.hit(input.HITId);
      const total = hit.MaxAssignments + input.NumberOfAdditionalAssignments;
      if (hit.MaxAssignments < 10 && total >= 10) {
        const message = 'A HIT with fewer than 10 assignments cannot be extended to 10 or more.';
        throw requestError('InvalidMaximumAssignmentsIncrease', message);
      }
      account.hold(input.NumberOfAdditionalAssignments * placeCost(hit));
      hit.MaxAssignments = total;
    }),

  UpdateExpirationForHIT: (account, { HITId, ExpireAt }) =>
    oncePer(account, `${HITId}-${ExpireAt}`, () => {
      account.hit(HITId).Expiration = ExpireAt;
    }),

  ApproveAssignment(account, { AssignmentId, OverrideRejection }) {
    const assignment = account.assignment(AssignmentId);
    const cost = placeCost(account.hit(assignment.HITId));
    if (OverrideRejection && assignment.AssignmentStatus === 'Rejected') account.hold(cost);
    else requireSubmitted(assignment);
    assignment.AssignmentStatus = 'Approved';
    account.spentCents += cost;
    return {};
  },

  RejectAssignment(account, { AssignmentId, RequesterFeedback }) {
    const assignment = account.assignment(AssignmentId);
    requireSubmitted(assignment);
    Object.assign(assignment, { AssignmentStatus: 'Rejected', RequesterFeedback });
    account.balanceCents += placeCost(account.hit(assignment.HITId));
    return {};
  },

  SendBonus: (account, { UniqueRequestToken, AssignmentId, WorkerId, BonusAmount, Reason }) =>
    oncePer(account, UniqueRequestToken, () => {
      const assignment = account.assignment(AssignmentId);
      if (assignment.WorkerId !== WorkerId) {
        throw requestError('InvalidParameterValue', 'That worker did not do this assignment.');
      }
      account.hold(withFee(BonusAmount, 20));
      account.spentCents += withFee(BonusAmount, 20);
      assignment.bonuses.push({ WorkerId, BonusAmount, Reason });
    }),

  ListBonusPayments(account, input) {
    const paid = account
      .hit(input.HITId)
      .assignments.flatMap(({ AssignmentId, bonuses }) =>
        bonuses.map((bonus) => ({ ...bonus, AssignmentId })),
      );
    const { items, ...paging } = pageOf(paid, input);
    return { BonusPayments: items, ...paging };
  },
};

function shown(account: MTurkAccount, hit: Hit) {
  const { assignments, ...fields } = hit;
  const statuses = assignments.map(({ AssignmentStatus }) => AssignmentStatus);
  const pending = statuses.filter((status) => !status).length;
  const available = account.available(hit);
  return {
    ...fields,
    HITStatus: available > 0 ? 'Assignable' : pending > 0 ? 'Unassignable' : 'Reviewable',
    NumberOfAssignmentsPending: pending,
    NumberOfAssignmentsAvailable: available,
    NumberOfAssignmentsCompleted: statuses.filter((s) => s && s !== 'Submitted').length,
  };
}

/** Even the last page with items has a token. Only the empty page after it has none. */
function pageOf<Item>(all: Item[], { MaxResults = 10, NextToken = '0' }: Input) {
  const start = Number(NextToken);
  const items = all.slice(start, start + MaxResults);
  const next = items.length > 0 ? `${start + items.length}` : undefined;
  return { items, NumResults: items.length, NextToken: next };
}

function oncePer(account: MTurkAccount, token: string | undefined, act: () => void): object {
  if (account.recall(token)) {
    const message = `The idempotency token "${token}" has already been processed.`;
    throw requestError('DuplicateRequest', message);
  }
  act();
  account.remember(token, 'done');
  return {};
}

function requireSubmitted({ AssignmentStatus }: Assignment): void {
  if (AssignmentStatus === 'Submitted') return;
  const message = `This operation can be called with a status of: ${AssignmentStatus ? 'Submitted' : null}`;
  throw requestError('InvalidAssignmentState', message);
}

function placeCost({ Reward, MaxAssignments }: Hit): number {
  return withFee(Reward, MaxAssignments < 10 ? 20 : 40);
}

function withFee(dollars: string, percent: number): number {
  const cents = Math.round(Number(dollars) * 100);
  return cents + Math.max(1, Math.round((cents * percent) / 100));
}
