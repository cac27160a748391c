import type { PlatformName } from '@dialometer/core/platform-names';
import type { Generated } from 'kysely';
import type { Json } from './columns.ts';

export interface RatingTables {
  raters: {
    id: Generated<number>;
    platform: PlatformName | 'import';
    externalId: string;
  };
  assignments: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    key: string;
    raterId: number | null;
    importId: number | null;
    platformStatus: 'submitted' | 'approved' | 'rejected' | null;
    approvalRate: number | null;
    approvalCount: number | null;
    workSeconds: number | null;
    shownDialogIds: number[] | null;
    invalidAnswers: number | null;
    checksShown: number | null;
    checksFailed: number | null;
    submittedAt: Date | null;
  };
  ratings: {
    assignmentId: number;
    dialogId: number;
    questionId: number;
    value: number | null;
    text: string | null;
    workSeconds: number | null;
    importId: number | null;
  };
  stagedRatings: { importId: number };
  runs: {
    id: Generated<number>;
    kind: 'validation' | 'training';
    corpusId: number;
    questionnaireId: number;
    settings: Json<unknown>;
    seed: number | null;
    inputs: Json<unknown>;
    result: Json<unknown>;
    createdAt: Generated<Date>;
  };
}
