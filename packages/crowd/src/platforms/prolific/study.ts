import type { SubmissionStatus } from '@dialometer/core/submission';
import type { FoundListing, Listing, ListingState } from '../market.ts';
import type { ProlificClient } from './client.ts';
import { filtersOf } from './recruitment.ts';
import { listSubmissions, toSubmission } from './submissions.ts';

export interface Study {
  id: string;
  internal_name: string | null;
  status: string;
  total_available_places: number;
  external_study_url?: string;
  completion_codes?: { code: string }[];
  is_underpaying?: boolean;
}

const HOLDING: SubmissionStatus[] = ['working', 'submitted', 'approved', 'unknown'];
const RECRUITING = ['ACTIVE', 'PUBLISHING', 'UNPUBLISHED', 'SCHEDULED'];
const BONUS_NOTE = ' last bonus ';

/**
 * A bonus shows only minutes after it is paid, and a workspace that was restored meanwhile would
 * pay it again. So its time goes into the one text that a published study lets us edit.
 */
export function internalName(key: string, bonusSentAt: Date): string {
  return key + BONUS_NOTE + bonusSentAt.toISOString();
}

function readInternalName({ internal_name }: Study) {
  const [key = '', time = ''] = `${internal_name}`.split(BONUS_NOTE);
  return { key, bonusSentAt: Date.parse(time) ? new Date(time) : undefined };
}

export async function findStudies(api: ProlificClient, keys: readonly string[]) {
  const found = new Map<string, FoundListing>();
  for (const listed of await api.list<Study>('/studies/')) {
    const { key } = readInternalName(listed);
    // A draft that lost a race may have been left beside the real study.
    if (!keys.includes(key) || (found.has(key) && listed.status === 'UNPUBLISHED')) continue;
    const study = await api.get<Study>(`/studies/${listed.id}/`);
    found.set(key, {
      remoteId: study.id,
      link: study.external_study_url?.split('?')[0],
      completionCode: study.completion_codes?.[0]?.code,
    });
  }
  return found;
}

export async function readStudy(api: ProlificClient, id: string): Promise<ListingState> {
  const listed = await listSubmissions(api, id);
  const submissions = await Promise.all(listed.map((item) => toSubmission(api, item)));
  const study = await api.get<Study>(`/studies/${id}/`);
  const { status, total_available_places: places } = study;
  const held = submissions.filter(({ status }) => HOLDING.includes(status)).length;
  const handedIn = submissions.filter(({ submittedAt }) => submittedAt).length;
  // A study that its owner stopped early can await review too.
  const wasFull = status === 'AWAITING REVIEW' && handedIn >= places;
  const isIdle = held < places && !RECRUITING.includes(status);
  return {
    submissions,
    places,
    ...(isIdle && { idle: wasFull ? 'was-full' : 'stopped' }),
    underpaying: study.is_underpaying,
    bonusSentAt: readInternalName(study).bonusSentAt,
  };
}

/** Takes a study out of the given statuses. It is no failure if a rival or a lost reply did. */
export async function transition(
  api: ProlificClient,
  study: Study,
  statuses: string[],
  action: string,
) {
  if (!statuses.includes(study.status)) return study;
  try {
    return await api.send<Study>('POST', `/studies/${study.id}/transition/`, { action });
  } catch (error) {
    const current = await api.get<Study>(`/studies/${study.id}/`);
    if (statuses.includes(current.status)) throw error;
    return current;
  }
}

export async function draftOf(api: ProlificClient, listing: Listing) {
  const { recruitment, overlapping } = listing;
  const filters = await filtersOf(api, recruitment);
  if (overlapping.length > 0)
    filters.push({ filter_id: 'previous_studies_blocklist', selected_values: overlapping });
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
    project: recruitment.project,
    filters,
    content_warnings: recruitment.contentWarning && [recruitment.contentWarning],
    device_compatibility: ['desktop', 'tablet', 'mobile'],
    study_labels: ['ai_evaluation'],
  };
}
