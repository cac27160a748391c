import type { Answer } from '@dialometer/core/questionnaire';
import { sql } from 'kysely';
import type { Database } from '../database.ts';
import { inPeriod } from '../period.ts';
import { type DialogRange, inRange } from './dialog-ranges.ts';

export interface ExportedLabel {
  readonly dialogId: string;
  readonly system: string;
  readonly source: 'human' | 'model';
  readonly value: number | null;
  readonly text: Answer | null;
  readonly good: boolean | null;
  readonly pGood: number | null;
}

/** In order of import. Dialogs without a label are left out. */
export async function labelsIn(
  db: Database,
  range: DialogRange,
  questionId: number,
): Promise<ExportedLabel[]> {
  const { rows } = await sql<ExportedLabel>`
    select d.external_id as dialog_id, d.system, l.source, l.value, l.text, l.good, l.p_good
    from dialogs d
    join current_labels l on l.dialog_id = d.id and l.question_id = ${questionId}
    where d.corpus_id = ${range.corpusId} and ${inRange('d.id', range)} and ${inRange('l.dialog_id', range)}
      and ${inPeriod(range.period)}
    order by d.id`.execute(db);
  return rows;
}
