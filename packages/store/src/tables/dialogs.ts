import type { Turn } from '@dialometer/core/dialog';
import type { Generated } from 'kysely';
import type { Json } from './columns.ts';

export interface DialogTables {
  corpora: { id: Generated<number>; name: string; createdAt: Generated<Date> };
  imports: {
    id: Generated<number>;
    files: string[];
    touchedAt: Generated<Date>;
    finishedAt: Date | null;
  };
  transcripts: { id: Generated<number>; turns: Json<Turn[]> };
  dialogs: {
    id: number;
    corpusId: number;
    externalId: string;
    system: string;
    userId: string | null;
    startedAt: Date | null;
    task: string | null;
    meta: Json<Record<string, unknown>> | null;
    taskSuccess: boolean | null;
    turnCount: number;
    digest: Buffer;
  };
  stagedDialogs: { importId: number; id: number };
}
