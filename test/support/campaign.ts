import { randomUUID } from 'node:crypto';
import { sumOf } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { type PublishOptions, publishHits } from '@dialometer/pipeline/publishing/publish';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import type { MTurkStandIn } from '@dialometer/sandbox/mturk/stand-in';
import type { ProlificStandIn } from '@dialometer/sandbox/prolific/stand-in';
import { type CrowdOptions, playRaters } from '@dialometer/sandbox/simulated-crowd';
import type { StandInOptions } from '@dialometer/sandbox/stand-in';
import { type PlatformName, startStandIn } from '@dialometer/sandbox/start-stand-in';
import { numberedDialogs } from './direct-batch.ts';

interface StandIns {
  mturk: MTurkStandIn;
  prolific: ProlificStandIn;
  direct: undefined;
}

export interface CampaignOptions extends StandInOptions {
  readonly dialogs?: Dialog[];
  readonly publish?: PublishOptions;
}

/** What a place costs at the reward of 70 cents, with its fee. */
export const PLACE_CENTS = { mturk: 84, prolific: 100 };

export type Campaign<Name extends PlatformName = PlatformName> = Awaited<
  ReturnType<typeof campaignOn<Name>>
>;

/** A corpus and a stand-in of its own. By default, 4 dialogs go into 2 HITs for 2 raters each. */
export async function campaignOn<Name extends PlatformName>(
  workspace: Workspace,
  platform: Name,
  options: CampaignOptions = {},
) {
  const { dialogs = numberedDialogs(4) } = options;
  const corpus = randomUUID();
  await importDialogs(workspace, { corpus, dialogs });
  const standIn = (await startStandIn[platform](options)) as StandIns[Name];
  const step = { corpus, environment: standIn?.environment ?? {}, yes: true };
  const pay = standIn && { endpoint: standIn.endpoint, rewardCents: 70, budgetCents: 100_000 };
  const request = {
    ...step,
    ...pay,
    platform,
    sample: dialogs.length,
    raters: 2,
    dialogsPerHit: 2,
  };
  const status = async () => (await hitStatus(workspace, { corpus })).batches.at(-1)!;
  let round = 0;
  return {
    corpus,
    standIn,
    step,
    status,
    publish: (more: PublishOptions = {}) =>
      publishHits(workspace, { ...request, ...options.publish, ...more }),
    work: async (more: Partial<CrowdOptions> = {}) =>
      playRaters(workspace, {
        batch: (await status()).batch,
        standIn,
        trueRating: ({ rowId }) => 2 + (rowId % 3),
        seed: ++round,
        carelessShare: 0,
        ...more,
      }),
  };
}

/** The platform's own books, in the same terms for both. */
export function booksOf(standIn: MTurkStandIn | ProlificStandIn) {
  if (standIn.platform === 'mturk') {
    const { account } = standIn;
    const hits = [...account.hits.values()];
    return {
      listings: hits.length,
      places: sumOf(hits, ({ MaxAssignments }) => MaxAssignments),
      open: hits.some((hit) => account.available(hit) > 0),
      spentCents: account.spentCents,
      submissions: Array.from(account.assignments.values(), (assignment) => ({
        id: assignment.AssignmentId,
        rater: assignment.WorkerId,
        status: assignment.AssignmentStatus?.toUpperCase(),
        told: assignment.RequesterFeedback,
        bonuses: assignment.bonuses.map(({ BonusAmount }) => Math.round(Number(BonusAmount) * 100)),
      })),
    };
  }
  const { account } = standIn;
  const studies = [...account.studies.values()];
  return {
    listings: studies.length,
    places: sumOf(studies, ({ total_available_places }) => total_available_places),
    open: studies.some(({ status }) => status === 'ACTIVE'),
    spentCents: Math.round(account.spentCents),
    submissions: Array.from(account.submissions.values(), (submission) => ({
      id: submission.id,
      rater: submission.participant_id,
      status: submission.status === 'AWAITING REVIEW' ? 'SUBMITTED' : submission.status,
      told: submission.messages[0],
      bonuses: submission.bonus_payments,
    })),
  };
}
