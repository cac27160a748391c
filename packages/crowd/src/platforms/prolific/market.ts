import { decimalAmount } from '@dialometer/core/phrases';
import type { Ground, SubmissionStatus } from '@dialometer/core/submission';
import type { Listing, Market, Submission } from '../market.ts';
import type { Environment } from '../secret.ts';
import { type ProlificClient, prolificClient } from './client.ts';
import { listSubmissions, type SubmissionDetail } from './submissions.ts';

interface Study {
  id: string;
  internal_name: string | null;
  status: string;
  total_available_places: number;
  places_taken?: number;
}

const rejectionCategories: Record<Ground, string> = {
  'failed-checks': 'FAILED_CHECK',
  'no-work': 'NO_DATA',
  'too-fast': 'TOO_QUICKLY',
  'low-effort': 'LOW_EFFORT',
};

const FULL = ['AWAITING REVIEW', 'COMPLETED'];
const HOLDING: SubmissionStatus[] = ['working', 'submitted', 'approved'];

/** Enough places that the calculator's rounding does not hide a fraction of a cent in each. */
const PRICED_PLACES = 100;

export function prolificMarket(endpoint: string, environment: Environment): Market {
  const api = prolificClient(endpoint, environment);
  return {
    currency: () => currencyOf(api),

    async cost(reward) {
      const order = { reward, total_available_places: PRICED_PLACES };
      const cost = await api.send<{ total_cost: number }>('POST', '/study-cost-calculator/', order);
      return Math.ceil(Math.round(cost.total_cost) / PRICED_PLACES);
    },

    async find(keys) {
      const studies = await api.list<Study>('/studies/');
      const ours = studies.filter((study) => keys.includes(`${study.internal_name}`));
      return new Map(ours.map((study) => [`${study.internal_name}`, study.id]));
    },

    async create(listing) {
      const { id } = await api.postOnce<Study>('/studies/', draftOf(listing));
      return { remoteId: id, places: 0 };
    },

    discard: (id) => api.send('DELETE', `/studies/${id}/`),

    async offer(id, places) {
      const study = await api.get<Study>(`/studies/${id}/`);
      if (study.total_available_places < places) {
        await api.send('PATCH', `/studies/${id}/`, { total_available_places: places });
      }
      await leave(api, study, ['UNPUBLISHED'], 'PUBLISH');
    },

    async stop(id) {
      // Only a pause is documented to let people finish, so stopping waits for the last of them.
      const study = await leave(
        api,
        await api.get(`/studies/${id}/`),
        ['ACTIVE', 'PUBLISHING'],
        'PAUSE',
      );
      const submissions = await listSubmissions(api, id);
      const working = submissions.filter(({ status }) => status === 'working').length;
      if (working === 0) await leave(api, study, ['PAUSED'], 'STOP');
      return working;
    },

    submissions: (id) => submissionsOf(api, id),

    async decide({ id }, decision) {
      if (decision.action === 'pay') {
        await api.send('POST', `/submissions/${id}/transition/`, { action: 'APPROVE' });
      } else if (decision.action === 'reject') {
        await api.send('POST', `/submissions/${id}/transition/`, {
          action: 'REJECT',
          message: decision.message,
          rejection_category: rejectionCategories[decision.ground],
        });
      } else {
        const reasons = { request_return_reasons: [decision.message] };
        await api.postOnce(`/submissions/${id}/request-return/`, reasons);
      }
    },

    async prepareBonus({ listingId, submission, cents }) {
      // Unlike a reward, a bonus is in dollars or pounds.
      const csv_bonuses = `${submission.id},${decimalAmount(cents)}`;
      const order = { study_id: listingId, csv_bonuses };
      const { id } = await api.postOnce<{ id: string }>('/submissions/bonus-payments/', order);
      return () => api.postOnce(`/bulk-bonus-payments/${id}/pay/`, {});
    },

    bonusesPaid: async ({ id }) =>
      (await api.get<SubmissionDetail>(`/submissions/${id}/`)).bonus_payments ?? [],
  };
}

/** A user's currency is not in the published schema. Only a workspace's is. */
async function currencyOf(api: ProlificClient): Promise<string | undefined> {
  const { currency_code } = await api.get<{ currency_code?: string }>('/users/me/');
  if (currency_code) return currency_code;
  const currencies = new Set<string | undefined>();
  const workspaces = await api.find<{ results: { id: string }[] }>('/workspaces/');
  for (const { id } of workspaces?.results ?? []) {
    const balance = await api.find<{ currency_code: string }>(`/workspaces/${id}/balance/`);
    currencies.add(balance?.currency_code);
  }
  return currencies.size === 1 ? [...currencies][0] : undefined;
}

/** Prolific does not say whether it refills a rejected place. It shows once the study is full. */
async function submissionsOf(api: ProlificClient, id: string): Promise<Submission[]> {
  const submissions = await listSubmissions(api, id);
  const rejected = submissions.filter(({ status }) => status === 'rejected');
  if (rejected.length === 0) return submissions;
  const study = await api.get<Study>(`/studies/${id}/`);
  const { total_available_places: places, places_taken: taken = 0 } = study;
  if (taken < places && !FULL.includes(study.status)) return submissions;
  const held = submissions.filter(({ status }) => HOLDING.includes(status)).length;
  const kept = new Set(rejected.slice(0, Math.max(0, places - held)));
  return submissions.map((submission) => ({ ...submission, keepsPlace: kept.has(submission) }));
}

/** Takes a study out of the given statuses. It is no failure if a rival or a lost reply did. */
async function leave(api: ProlificClient, study: Study, statuses: string[], action: string) {
  if (!statuses.includes(study.status)) return study;
  try {
    return await api.send<Study>('POST', `/studies/${study.id}/transition/`, { action });
  } catch (error) {
    const current = await api.get<Study>(`/studies/${study.id}/`);
    if (statuses.includes(current.status)) throw error;
    return current;
  }
}

function draftOf(listing: Listing) {
  return {
    name: listing.title,
    internal_name: listing.key,
    description: listing.description,
    external_study_url: `${listing.link}?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}`,
    prolific_id_option: 'url_parameters',
    total_available_places: listing.places,
    estimated_completion_time: Math.ceil(listing.estimatedSeconds / 60),
    maximum_allowed_time: Math.ceil(listing.allowedSeconds / 60),
    reward: listing.rewardCents,
    completion_codes: [
      {
        code: listing.completionCode,
        code_type: 'COMPLETED',
        actor: 'participant',
        actions: [{ action: 'MANUALLY_REVIEW' }],
      },
    ],
    // With one HIT for each person, any place that Prolific fills has work that they can do.
    submissions_config: { max_submissions_per_participant: 1 },
    filters:
      listing.overlapping.length > 0
        ? [{ filter_id: 'previous_studies_blocklist', selected_values: listing.overlapping }]
        : [],
    device_compatibility: ['desktop', 'tablet', 'mobile'],
    study_labels: ['ai_evaluation'],
  };
}
