import type { Generated } from 'kysely';

export interface BatchTables {
  batches: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    drawId: number;
    platform: 'direct' | 'prolific' | 'mturk';
    state: 'publishing' | 'open' | 'closed';
    token: string;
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
}
