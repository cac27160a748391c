import { chunks } from '@dialometer/core/collections';
import { decimalAmount } from '@dialometer/core/phrases';
import type { Ground } from '@dialometer/core/submission';
import { PlatformError } from '../calls.ts';
import type { Market } from '../market.ts';
import type { Environment } from '../secret.ts';
import { prolificClient } from './client.ts';
import { accountOf, filtersOf } from './recruitment.ts';
import { draftOf, findStudies, internalName, readStudy, type Study, transition } from './study.ts';
import { listSubmissions, statusOf } from './submissions.ts';

const rejectionCategories: Record<Ground, string> = {
  'failed-checks': 'FAILED_CHECK',
  'no-work': 'NO_DATA',
  'too-fast': 'TOO_QUICKLY',
  'low-effort': 'LOW_EFFORT',
};

const APPROVALS_AT_ONCE = 1000;

/** Enough places that the calculator's rounding does not hide a fraction of a cent in each. */
const PRICED_PLACES = 100;

export function prolificMarket(endpoint: string, environment: Environment): Market {
  const api = prolificClient(endpoint, environment);
  return {
    async account(recruitment) {
      await filtersOf(api, recruitment);
      return accountOf(api, recruitment.project);
    },

    async cost(reward) {
      const order = { reward, total_available_places: PRICED_PLACES };
      const cost = await api.send<{ total_cost: number }>('POST', '/study-cost-calculator/', order);
      return Math.ceil(Math.round(cost.total_cost) / PRICED_PLACES);
    },

    find: (keys) => findStudies(api, keys),

    async create(listing) {
      const { id } = await api.postOnce<Study>('/studies/', await draftOf(api, listing));
      return { remoteId: id, places: 0 };
    },

    discard: (id) => api.send('DELETE', `/studies/${id}/`),

    async offer(id, places) {
      let study = await api.get<Study>(`/studies/${id}/`);
      if (study.total_available_places < places) {
        study = await api.send('PATCH', `/studies/${id}/`, { total_available_places: places });
      }
      if (study.status === 'UNPUBLISHED') await transition(api, study, ['UNPUBLISHED'], 'PUBLISH');
      // A study that has been full refills a place only once it is started again.
      else if (study.status === 'AWAITING REVIEW' && (await readStudy(api, id)).idle) {
        await transition(api, study, ['AWAITING REVIEW'], 'START');
      }
    },

    async stop(id) {
      // Only a pause is documented to let people finish, so stopping waits for the last of them.
      const running = await api.get<Study>(`/studies/${id}/`);
      const study = await transition(api, running, ['ACTIVE', 'PUBLISHING'], 'PAUSE');
      const submissions = await listSubmissions(api, id);
      const working = submissions.filter((item) => statusOf(item) === 'working').length;
      if (working === 0) await transition(api, study, ['PAUSED'], 'STOP');
      return working;
    },

    read: (id) => readStudy(api, id),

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

    async approveAll(ids) {
      for (const submission_ids of chunks(ids, APPROVALS_AT_ONCE)) {
        await api.send('POST', '/submissions/bulk-approve/', { submission_ids });
      }
    },

    async prepareBonuses({ key, remoteId }, bonuses) {
      // Unlike a reward, a bonus is in dollars or pounds.
      const lines = bonuses.map(
        ({ submission, cents }) => `${submission.id},${decimalAmount(cents)}`,
      );
      const order = { study_id: remoteId, csv_bonuses: lines.join('\n') };
      const { id } = await api.postOnce<{ id: string }>('/submissions/bonus-payments/', order);
      return async (sentAt) => {
        await api
          .send('PATCH', `/studies/${remoteId}/`, { internal_name: internalName(key, sentAt) })
          .catch((error) => {
            // Whatever became of the note, no money has moved.
            throw new PlatformError(error.message, false);
          });
        await api.postOnce(`/bulk-bonus-payments/${id}/pay/`, {});
      };
    },
  };
}
