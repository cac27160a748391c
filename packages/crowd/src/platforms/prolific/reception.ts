import type { SubmissionStatus } from '@dialometer/core/submission';
import { PlatformError } from '../calls.ts';
import type { Environment } from '../market.ts';
import type { Admission, Reception } from '../reception.ts';
import { prolificClient } from './client.ts';
import { listSubmissions, type SubmissionDetail, statusOf } from './submissions.ts';

export interface ProlificStudy {
  readonly endpoint: string;
  /** Null until the study exists. */
  readonly studyId: string | null;
  readonly completionCode: string;
}

/** Prolific gives these places to someone else. */
const WITHDRAWN: SubmissionStatus[] = ['returned', 'timed-out', 'rejected'];

const STRANGER: Admission = {
  admitted: false,
  reason: 'Prolific has no place for you in this study. Please start it from Prolific.',
};

export function prolificReception(study: ProlificStudy, environment: Environment): Reception {
  const { endpoint, studyId, completionCode: code } = study;
  const api = prolificClient(endpoint, environment);

  async function lookUp(submissionId: string): Promise<SubmissionDetail | undefined> {
    // The id comes from a visitor and goes into a path.
    if (!/^[a-z0-9]{1,64}$/i.test(submissionId)) return undefined;
    try {
      return await api.get(`/submissions/${submissionId}/`);
    } catch (error) {
      if (error instanceof PlatformError && /^40[034]$/.test(`${error.reason}`)) return undefined;
      throw error;
    }
  }

  return {
    async admit(query) {
      const submissionId = query.get('SESSION_ID') ?? '';
      const found = await lookUp(submissionId);
      if (found?.study_id !== studyId || found.participant !== query.get('PROLIFIC_PID')) {
        return STRANGER;
      }
      if (!WITHDRAWN.includes(statusOf(found))) {
        return { admitted: true, participant: found.participant, submissionId };
      }
      return { admitted: false, reason: 'Your place in this study has ended on Prolific.' };
    },
    async withdrawn() {
      const submissions = studyId === null ? [] : await listSubmissions(api, studyId);
      return submissions.filter(({ status }) => WITHDRAWN.includes(status)).map(({ id }) => id);
    },
    exit: () => ({
      code,
      url: `https://app.prolific.com/submissions/complete?cc=${encodeURIComponent(code)}`,
    }),
  };
}
