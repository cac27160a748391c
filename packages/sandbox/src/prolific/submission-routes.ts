import { sumOf } from '@dialometer/core/collections';
import {
  found,
  newId,
  type ProlificAccount,
  refusal,
  type Submission,
  withFee,
} from './account.ts';
import { bodyWith, pageOf, type Routes, text } from './wire.ts';

const asTransition = bodyWith<{ action: string }>({ action: { enum: ['APPROVE', 'REJECT'] } });
const asRejection = bodyWith<{ message: string }>({
  message: { type: 'string', minLength: 100 },
  rejection_category: {
    enum: 'TOO_QUICKLY TOO_SLOWLY FAILED_INSTRUCTIONS INCOMP_LONGITUDINAL FAILED_CHECK LOW_EFFORT MALINGERING NO_CODE BAD_CODE NO_DATA UNSUPP_DEVICE OTHER'.split(
      ' ',
    ),
  },
});
const asReturnRequest = bodyWith<{ request_return_reasons: string[] }>({
  request_return_reasons: { type: 'array', minItems: 1, items: text },
});
const asApprovals = bodyWith<{ submission_ids: string[] }>({
  submission_ids: { type: 'array', minItems: 1, maxItems: 1000, items: text },
});
const asBonusOrder = bodyWith<{ study_id: string; csv_bonuses: string }>({
  study_id: text,
  csv_bonuses: text,
});

export const submissionRoutes: Routes = {
  'GET /submissions/': ({ account, url }) => {
    const submissions = account.submissionsOf(account.study(url.searchParams.get('study')));
    const items = submissions.map(({ study_id: _, messages: __, ...item }) => {
      return { ...item, ip: '192.0.2.44', has_siblings: false };
    });
    return [200, pageOf(items, url)];
  },

  'GET /submissions/:id/': ({ account, id }) => [200, detailOf(account.submission(id))],

  'POST /submissions/:id/transition/': ({ account, id, body }) => {
    const submission = account.submission(id);
    if (asTransition(body).action === 'APPROVE') approve(account, submission);
    else reject(account, submission, asRejection(body).message);
    return [200, detailOf(submission)];
  },

  'POST /submissions/bulk-approve/': ({ account, body }) => {
    const submissions = asApprovals(body).submission_ids.map((id) => account.submission(id));
    const unfit = submissions.find(
      ({ status }) => !['AWAITING REVIEW', 'APPROVED'].includes(status),
    );
    if (unfit) throw refusal(`A submission that is ${unfit.status} cannot be approved.`);
    for (const submission of submissions)
      inTime(account.delayedApprovals, () => approve(account, submission));
    return [200, 'Bulk approve in progress'];
  },

  'POST /submissions/:id/request-return/': ({ account, id, body }) => {
    const submission = account.submission(id);
    submission.messages.push(asReturnRequest(body).request_return_reasons.join('\n'));
    submission.return_requested = new Date().toISOString();
    return [200, detailOf(submission)];
  },

  'POST /submissions/bonus-payments/': ({ account, body }) => {
    const { study_id, csv_bonuses } = asBonusOrder(body);
    const inStudy = account.submissionsOf(account.study(study_id));
    const lines = csv_bonuses.split('\n').map((line) => {
      const [who, amount] = line.split(',');
      const submission = inStudy.find((s) => s.id === who || s.participant_id === who);
      if (!submission || !(Number(amount) > 0)) throw refusal(`Invalid line: ${line}`);
      return { submission, cents: Math.round(Number(amount) * 100) };
    });
    if (lines.length > 200) throw refusal('Too many lines.');
    const id = newId();
    account.bonusOrders.set(id, lines);
    const amount = sumOf(lines, ({ cents }) => cents);
    return [201, { id, study: study_id, amount, total_amount: withFee(amount) }];
  },

  'POST /bulk-bonus-payments/:id/pay/': ({ account, id = '' }) => {
    const lines = found(account.bonusOrders.get(id));
    const cost = withFee(sumOf(lines, ({ cents }) => cents));
    account.hold(cost);
    account.spentCents += cost;
    for (const { submission, cents } of lines)
      inTime(account.delayedBonuses, () => submission.bonus_payments.push(cents));
    return [202, 'The request to pay has been received.'];
  },
};

function inTime(delayed: (() => void)[] | undefined, effect: () => void): void {
  if (delayed) delayed.push(effect);
  else effect();
}

/** The detail view names two things differently from the list. */
function detailOf({ participant_id, study_code, messages: _, ...rest }: Submission) {
  return { ...rest, participant: participant_id, entered_code: study_code };
}

function approve(account: ProlificAccount, submission: Submission): void {
  const { status } = submission;
  if (status === 'APPROVED') return;
  const study = account.study(submission.study_id);
  if (status === 'TIMED-OUT' && account.approvesTimedOut) {
    account.hold(withFee(study.reward));
    study.total_available_places++;
  } else if (status !== 'AWAITING REVIEW') {
    throw refusal(`A submission that is ${status} cannot be approved.`);
  }
  submission.status = 'APPROVED';
  account.spentCents += withFee(study.reward);
  if (account.isFilledBy(study, 'APPROVED')) study.status = 'COMPLETED';
}

function reject(account: ProlificAccount, submission: Submission, message: string): void {
  const { status } = submission;
  if (status === 'REJECTED') return;
  if (status !== 'AWAITING REVIEW') throw refusal(`A submission that is ${status} stays so.`);
  if (account.rejectionLimit < 1) throw refusal('You have reached your rejection limit.');
  account.rejectionLimit--;
  submission.status = 'REJECTED';
  submission.messages.push(message);
}
