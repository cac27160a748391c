import type { Generated } from 'kysely';
import type { Json } from './columns.ts';
import type { RatingTables } from './ratings.ts';

interface AnswerTable {
  dialogId: number;
  questionId: number;
  value: number | null;
  text: string | null;
}

export type LabelBasis = 'ratings' | 'gold' | 'settled';
export type OverrideDecision = 'use' | 'exclude';

export interface ValidationTables {
  verdicts: {
    runId: number;
    assignmentId: number;
    dialogId: number;
    rule: string;
    reason: string;
    evidence: Json<Record<string, unknown>>;
  };
  usedRatings: RatingTables['ratings'];
  raterOverrides: {
    corpusId: number;
    questionnaireName: string;
    raterId: number;
    decision: OverrideDecision;
    note: string | null;
  };
  responseOverrides: {
    assignmentId: number;
    dialogId: number;
    decision: OverrideDecision | null;
    note: string | null;
  };
  overrides: {
    assignmentId: number;
    dialogId: number;
    decision: OverrideDecision;
    note: string | null;
  };
  goldAnswers: AnswerTable;
  settledAnswers: AnswerTable;
  humanLabels: AnswerTable & {
    runId: number;
    expected: number | null;
    good: boolean | null;
    pGood: number | null;
    ratings: number;
    basis: Generated<LabelBasis>;
    distribution: Json<number[]> | null;
    standardError: number | null;
    certainty: number | null;
    tied: Generated<boolean>;
    unsure: Generated<boolean>;
  };
  raterQualities: {
    runId: number;
    questionId: number;
    raterId: number;
    ratings: number;
    used: number;
    quality: number | null;
  };
}
