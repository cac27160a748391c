// A judge sees no ids, so a simulated one knows a workspace's dialogs by their masked text.

import { readFile } from 'node:fs/promises';
import { shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { transcriptOf } from '@dialometer/pipeline/judging/prompt';
import { raterMasker } from '@dialometer/pipeline/rating/hit-forms';
import { resolveCorpus } from '@dialometer/pipeline/scope/choose';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { dialogRowIds, dialogsByRowId, type StoredDialog } from '@dialometer/store/dialogs';
import Papa from 'papaparse';
import type { SimulatedReply } from './stand-in.ts';

/**
 * Turns a judge that is given the stored dialog into the `judge` of a stand-in, which gets only its
 * transcript. It refuses all but `rowIds`, if given.
 */
export async function judgeOfDialogs(
  workspace: Workspace,
  judge: (dialog: StoredDialog) => SimulatedReply,
  { corpus, rowIds }: { corpus?: string; rowIds?: readonly number[] } = {},
): Promise<(transcript: string) => SimulatedReply> {
  const { db } = workspace;
  const { id } = await resolveCorpus(workspace, corpus);
  const masker = await raterMasker(workspace, id);
  const replies = new Map(
    (await dialogsByRowId(db, rowIds ?? (await dialogRowIds(db, id)))).map((dialog) => [
      transcriptOf(shownDialog(dialog, masker, { instructions: true }).turns),
      judge(dialog),
    ]),
  );
  return (transcript) => replies.get(transcript) ?? 'refusal';
}

/** Replays a CSV file with `dialog_id` and a column for each question. It refuses other dialogs. */
export async function replayedJudge(workspace: Workspace, file: string, corpus?: string) {
  const csv = await readFile(file, 'utf8');
  const { data } = Papa.parse<Record<string, string>>(csv, { header: true });
  const rows = new Map(data.map((row) => [row.dialog_id, row]));
  function judge({ id }: StoredDialog): SimulatedReply {
    const row = rows.get(id);
    if (!row) return 'refusal';
    // No question takes an empty answer, so a missing cell stays a missing value.
    return (question) => {
      const cell = row[question] ?? '';
      return cell === '' || Number.isNaN(Number(cell)) ? cell : Number(cell);
    };
  }
  return judgeOfDialogs(workspace, judge, { corpus });
}
