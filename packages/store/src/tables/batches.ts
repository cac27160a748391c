import type { PlatformName } from '@dialometer/core/platform-names';
import type { PayDecision, SubmissionStatus } from '@dialometer/core/submission';
import type { Generated } from 'kysely';
import type { Json } from './columns.ts';

export interface BatchTables {
  batches: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    drawId: number | null;
    platform: PlatformName;
    state: 'publishing' | 'open' | 'closed';
    token: string;
    name: string | null;
    request: string;
    ratersPerDialog: number;
    estimatedSeconds: number;
    allowedSeconds: number;
    publicUrl: string;
    invitedOnly: Generated<boolean>;
    participantParam: string | null;
    completionCode: string | null;
    completionUrl: string | null;
    endpoint: string | null;
    currency: string | null;
    rewardCents: number | null;
    placeCents: number | null;
    budgetCents: number | null;
    createdAt: Generated<Date>;
  };
  hits: { id: Generated<number>; batchId: number; places: number };
  hitDialogs: {
    hitId: number;
    position: number;
    dialogId: number;
    gold: boolean;
    attentionCheck: boolean;
  };
  hitAssignments: { assignmentId: number; hitId: number };
  listings: {
    key: string;
    batchId: number;
    hitId: number | null;
    ordered: number;
    offered: Generated<number>;
    sent: Generated<boolean>;
    remoteId: string | null;
    ended: Generated<boolean>;
  };
  submissions: {
    batchId: number;
    id: string;
    listingKey: string;
    rater: string;
    status: SubmissionStatus;
    returnRequested: boolean;
    keepsPlace: Generated<boolean>;
    seconds: number | null;
    code: string | null;
    decision: Json<PayDecision> | null;
    extraPlace: Generated<boolean>;
  };
  bonuses: {
    key: string;
    batchId: number;
    submissionId: string;
    rater: string;
    reason: string;
    cents: number;
    costCents: number;
    state: 'planned' | 'sent' | 'paid' | 'refused';
    attempts: Generated<number>;
    sentAt: Date | null;
    ordinal: number | null;
  };
  batchCosts: { batchId: number; spentCents: number; committedCents: number };
}
