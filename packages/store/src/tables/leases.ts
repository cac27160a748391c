import type { ColumnType, Generated } from 'kysely';

/** What one rater said about one dialog. */
export interface AnsweredDialog {
  readonly dialogId: number;
  readonly ratings: readonly { questionId: number; value: number | null; text: string | null }[];
  /** How many answers were off the scale. */
  readonly invalid: number;
  readonly check?: 'passed' | 'failed';
  readonly seconds?: number;
}

export interface LeaseTables {
  leases: {
    id: Generated<number>;
    token: string;
    hitId: number;
    raterId: number;
    holder: string;
    submissionId: string | null;
    place: number | null;
    dialogIds: number[];
    answered: ColumnType<AnsweredDialog[], never, never>;
    startedAt: Date;
    expiresAt: ColumnType<Date, Date, never>;
    turnedAt: Date;
    finished: Generated<boolean>;
  };
  invitations: { token: string; batchId: number; name: string };
}
