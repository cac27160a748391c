import { sumOf } from '@dialometer/core/collections';
import { TURN_COLUMNS, turnRows } from '@dialometer/formats/output/dialog-rows';
import { writeTable } from '@dialometer/formats/output/table-file';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { type DialogRange, dialogRanges } from '@dialometer/store/export/dialog-ranges';
import { resolveCorpus } from '../scope/choose.ts';
import { type PeriodOptions, resolvePeriod } from '../scope/period.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Destination, exportPages, formatOf } from './destination.ts';

export interface ExportDialogsOptions extends PeriodOptions, Destination {
  readonly corpus?: string;
}

const PAGE_DIALOGS = 500;

/** JSON Lines holds everything about a dialog. CSV has one turn in each row. */
export async function exportDialogs(
  workspace: Workspace,
  options: ExportDialogsOptions,
): Promise<{ out: string; dialogs: number }> {
  const { db } = workspace;
  const { out } = options;
  const format = formatOf(options, 'jsonl');
  const corpus = await resolveCorpus(workspace, options.corpus);
  const period = await resolvePeriod(workspace, corpus.id, options);
  const ranges = await dialogRanges(db, corpus.id, PAGE_DIALOGS, period);
  const dialogsIn = async ({ rowIds }: DialogRange) =>
    (await dialogsByRowId(db, rowIds)).map(({ rowId: _, ...dialog }) => dialog);
  const turnsIn = async (range: DialogRange) => (await dialogsIn(range)).flatMap(turnRows);

  if (format === 'csv')
    await writeTable(out, format, TURN_COLUMNS, exportPages(workspace, ranges, turnsIn));
  else await writeTable(out, format, [], exportPages(workspace, ranges, dialogsIn));
  return { out, dialogs: sumOf(ranges, ({ rowIds }) => rowIds.length) };
}
