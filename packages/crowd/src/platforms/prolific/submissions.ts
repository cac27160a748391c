import type { SubmissionStatus } from '@dialometer/core/submission';
import type { Submission } from '../market.ts';
import type { ProlificClient } from './client.ts';

interface ListedSubmission {
  id: string;
  participant_id: string;
  status: string;
  started_at: string | null;
  completed_at?: string | null;
  study_code?: string | null;
  return_requested?: string | null;
  bonus_payments?: number[];
}

export interface SubmissionDetail {
  participant: string;
  study_id: string;
  status: string;
  bonus_payments?: number[];
}

const statuses: Record<string, SubmissionStatus> = {
  RESERVED: 'working',
  ACTIVE: 'working',
  'AWAITING REVIEW': 'submitted',
  APPROVED: 'approved',
  'PARTIALLY APPROVED': 'approved',
  REJECTED: 'rejected',
  RETURNED: 'returned',
  'SCREENED OUT': 'returned',
  'TIMED-OUT': 'timed-out',
};

export function statusOf({ status }: { status: string }): SubmissionStatus {
  return statuses[status] ?? 'unknown';
}

export async function listSubmissions(
  api: ProlificClient,
  study: string,
): Promise<ListedSubmission[]> {
  const listed = await api.list<ListedSubmission>('/submissions/', {
    study,
    ordering: 'started_at',
  });
  // An item shows on two pages if the list shifts while we read.
  return [...new Map(listed.map((item) => [item.id, item])).values()];
}

/** Prolific's items also hold IP addresses and demographics, which stop here. */
export async function toSubmission(
  api: ProlificClient,
  item: ListedSubmission,
): Promise<Submission> {
  const submittedAt = item.completed_at ? new Date(item.completed_at) : null;
  // Lists have bonuses in practice, but only the detail view promises them.
  const { bonus_payments = [] } = item.bonus_payments
    ? item
    : await api.get<SubmissionDetail>(`/submissions/${item.id}/`);
  return {
    id: item.id,
    rater: item.participant_id,
    status: statusOf(item),
    returnRequested: Boolean(item.return_requested),
    seconds:
      submittedAt && item.started_at
        ? (Number(submittedAt) - Date.parse(item.started_at)) / 1000
        : null,
    submittedAt,
    code: item.study_code,
    bonuses: bonus_payments.map((cents) => ({ cents })),
  };
}
