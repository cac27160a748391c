import type { Dialog } from '@dialometer/core/dialog';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { type PublishOptions, publishHits } from '@dialometer/pipeline/publishing/publish';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { sql } from 'kysely';

/** Dialogs that a test can recognise on a page: dialog "d3" says "topic d3.". */
export function numberedDialogs(count: number): Dialog[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `d${index + 1}`,
    turns: [{ speaker: 'user', text: `topic d${index + 1}.` }],
  }));
}

/** Imports the dialogs as a corpus of their own, and publishes all of them on `direct`. */
export async function directBatch(
  workspace: Workspace,
  corpus: string,
  dialogs: Dialog[],
  options: PublishOptions = {},
) {
  await importDialogs(workspace, { corpus, dialogs });
  const all = dialogs.map(({ id }) => id);
  const { batch, link } = await publishHits(workspace, { corpus, dialogs: all, ...options });
  return { batch: batch!, link: link! };
}

/** For each dialog of the corpus: its answers to the target question, and who gave them. */
export async function ratingCounts({ db }: Workspace, corpus: string) {
  const { rows } = await sql<{ dialog: string; ratings: number; raters: number }>`
    select d.external_id as dialog, count(a.id) as ratings, count(distinct a.rater_id) as raters
    from dialogs d join corpora c on c.id = d.corpus_id
    left join (ratings r join assignments a on a.id = r.assignment_id
      join questionnaire_questions q using (questionnaire_id, question_id))
      on r.dialog_id = d.id and q.is_target
    where c.name = ${corpus}
    group by d.id order by d.id`.execute(db);
  return rows;
}
