import type { SubmissionStatus } from '@dialometer/core/submission';
import type { Admission, BatchEntry, Reception } from '../platform.ts';
import type { Environment } from '../secret.ts';
import { prolificClient } from './client.ts';
import { listSubmissions, type SubmissionDetail, statusOf } from './submissions.ts';

/** Prolific gives these places to someone else. */
const WITHDRAWN: SubmissionStatus[] = ['returned', 'timed-out', 'rejected'];

const STRANGER: Admission = { admitted: false, reason: 'noPlace' };

export function prolificReception(batch: BatchEntry, environment: Environment): Reception {
  const { remoteId: studyId } = batch;
  const code = `${batch.completionCode}`;
  const api = prolificClient(`${batch.endpoint}`, environment);

  return {
    async admit(query) {
      const submissionId = query.get('SESSION_ID') ?? '';
      // The id comes from a visitor and goes into a path.
      if (!/^[\w-]{1,64}$/.test(submissionId)) return STRANGER;
      const found = await api.find<SubmissionDetail>(`/submissions/${submissionId}/`);
      if (found?.study_id !== studyId || found.participant !== query.get('PROLIFIC_PID')) {
        return STRANGER;
      }
      if (!WITHDRAWN.includes(statusOf(found))) {
        return { admitted: true, rater: found.participant, submissionId };
      }
      return { admitted: false, reason: 'placeEnded' };
    },
    async withdrawn() {
      const submissions = studyId === null ? [] : await listSubmissions(api, studyId);
      return submissions.filter((item) => WITHDRAWN.includes(statusOf(item))).map(({ id }) => id);
    },
    exit: () => ({
      code,
      url: `https://app.prolific.com/submissions/complete?cc=${encodeURIComponent(code)}`,
    }),
  };
}
