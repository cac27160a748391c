import { DialometerError, invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import { idOf } from '@dialometer/formats/input/values';
import { vacuum } from '@dialometer/store/bulk';
import { claimCorpus, listCorpora } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import {
  dropUnpublishedDialogs,
  publishDialogs,
  type StagedDialog,
  stageDialogs,
} from '@dialometer/store/import/staged-dialogs';
import type { Workspace } from '../workspace/workspace.ts';
import { checkedDialogs, type DialogInput } from './checked-dialogs.ts';
import { type InputReport, nothingFound, reportOn, startReading } from './input.ts';
import { pagesOf, writeOverlapped } from './pages.ts';
import { type Staging, withStaging } from './staging.ts';

export interface ImportDialogsOptions extends DialogInput {
  /** Made if it is new. */
  readonly corpus?: string;
}

export interface ImportedDialogs extends InputReport {
  readonly corpus: string;
  readonly added: number;
  /** Dialogs that the corpus already had, or that the input repeats. */
  readonly alreadyHad: number;
}

const DEFAULT_CORPUS = 'default';
const PAGE_CHARACTERS = 2_000_000;
/** Each dialog weighs this much besides its text, so that pages of tiny ones stay short. */
const ROW_CHARACTERS = 200;

/** Adds dialogs to a corpus: all of them or, after any failure, none. */
export async function importDialogs(
  workspace: Workspace,
  options: ImportDialogsOptions,
): Promise<ImportedDialogs> {
  const { db } = workspace;
  const name = idOf(options.corpus ?? DEFAULT_CORPUS, 'The name of the corpus');
  if (!name)
    throw invalid('The name of the corpus is empty', 'Give a name, or leave --corpus out.');
  const reading = startReading(options, workspace.reporter);
  const { log } = reading;
  const existing = (await listCorpora(db)).find((corpus) => corpus.name === name);

  const counts = await withStaging(db, async (staging) => {
    let [staged, alreadyHad] = [0, 0];
    const pages = pagesOf(
      checkedDialogs(reading),
      PAGE_CHARACTERS,
      ({ item }) => ROW_CHARACTERS + item.turns.length + (item.meta?.length ?? 0),
    );
    await writeOverlapped(pages, async (page) => {
      const { fresh, same } = existing
        ? await sortOut(db, existing.id, page, log)
        : { fresh: page, same: 0 };
      await stageDialogs(
        db,
        staging.importId,
        fresh.map((found) => stagedDialog(found, staging)),
      );
      staged += fresh.length;
      alreadyHad += same;
    });
    if (staged + alreadyHad === 0) throw nothingFound('dialogs', reading);

    return staging.publish(async (db) => {
      const corpus = await claimCorpus(db, name);
      const added = await publishDialogs(db, staging.importId, corpus.id);
      const conflicts =
        added < staged ? await dropUnpublishedDialogs(db, staging.importId, corpus.id) : [];
      for (const row of conflicts) log.reject(conflict(row.externalId), staging.placeOf(row));
      return { added, alreadyHad: alreadyHad + staged - added - conflicts.length };
    });
  });
  if (counts.added > 0) await vacuum(db, 'stagedDialogs', 'dialogs');
  return { corpus: name, ...counts, ...reportOn(reading) };
}

/** Spares the database the transcripts that it has. The last transaction checks the rest again. */
async function sortOut(
  db: Database,
  corpusId: number,
  page: Found<CanonicalDialog>[],
  log: ImportLog,
) {
  const stored = await findDialogKeys(
    db,
    corpusId,
    page.map(({ item }) => item.dialog.id),
  );
  let same = 0;
  const fresh = page.filter(({ item: { dialog, digest }, place }) => {
    const known = stored.get(dialog.id);
    if (known?.digest.equals(digest)) same++;
    else if (known) log.reject(conflict(dialog.id), place);
    return !known;
  });
  return { fresh, same };
}

function conflict(id: string): DialometerError {
  return new DialometerError('conflict', `dialog ${quoted(id)} comes back with other content`, {
    remedy: 'Give it an id of its own, or import it into another corpus with --corpus.',
  });
}

function stagedDialog({ item, place }: Found<CanonicalDialog>, staging: Staging): StagedDialog {
  const { dialog, turns, meta, digest } = item;
  const { file, line } = staging.originOf(place);
  return {
    file,
    line,
    externalId: dialog.id,
    system: dialog.system,
    userId: dialog.user,
    startedAt: dialog.startedAt,
    task: dialog.task,
    meta,
    taskSuccess: dialog.taskSuccess,
    turnCount: dialog.turns.length,
    digest,
    turns,
  };
}
