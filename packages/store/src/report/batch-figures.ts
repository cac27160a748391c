import { sql } from 'kysely';
import type { Database } from '../database.ts';

/** A row of the view `reports.batches`, whose comments describe the columns. */
export type BatchFigures = {
  readonly batch: number;
  readonly name: string | null;
  readonly platform: string;
  readonly state: string;
  readonly ratersPerDialog: number;
  readonly dialogs: number;
  readonly completeDialogs: number;
  readonly places: number;
  readonly finishedPlaces: number;
  readonly hourlyCents: number | null;
} & (
  | { readonly currency: null }
  | {
      readonly currency: string;
      readonly budgetCents: number;
      readonly committedCents: number;
      readonly spentCents: number;
    }
);

export async function batchFigures(db: Database, corpus: string, questionnaire: string) {
  const { rows } = await sql<BatchFigures>`
    select * from reports.batches
    where corpus = ${corpus} and questionnaire = ${questionnaire} order by batch`.execute(db);
  return rows;
}
