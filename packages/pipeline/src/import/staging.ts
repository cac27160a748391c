import type { Place } from '@dialometer/core/error';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Database } from '@dialometer/store/database';
import {
  beginImport,
  discardAbandonedImports,
  discardImport,
  finishImport,
  HEARTBEAT_MS,
  keepAlive,
  lastTransaction,
  type Origin,
} from '@dialometer/store/import/imports';
import { dialogStager, type StagedDialog } from '@dialometer/store/import/staged-dialogs';

/** A dialog, and its features if they have been computed. */
type DialogToStage = Found<CanonicalDialog> & Pick<StagedDialog, 'featureSet' | 'encodedFeatures'>;

/** An import under way. Nothing that it writes is visible before `publish`. */
export interface Staging {
  readonly importId: number;
  originOf(place: Place): Origin;
  placeOf(origin: Origin): Place;
  /** Returns the function that stages them. In the last transaction, pass its handle. */
  prepareDialogs(dialogs: readonly DialogToStage[], db?: Database): () => Promise<void>;
  /** Runs the last transaction. A dry run undoes it. */
  publish<Result>(
    options: { readonly dryRun?: boolean },
    work: (db: Database) => Promise<[result: Result, addedAnything: boolean]>,
  ): Promise<Result>;
}

const ignore = () => {};

/** Runs an import. One that fails, or adds nothing, leaves no trace. */
export async function withStaging<Result>(
  db: Database,
  run: (staging: Staging) => Promise<Result>,
): Promise<Result> {
  await discardAbandonedImports(db);
  const importId = await beginImport(db);
  const files = new Map<string, number>();
  const fileNames: string[] = [];
  // A lost connection is reported by the import's own next query.
  const heartbeat = setInterval(() => keepAlive(db, importId).catch(ignore), HEARTBEAT_MS).unref();

  const staging: Staging = {
    importId,
    originOf({ file, line = null }) {
      if (!files.has(file)) files.set(file, fileNames.push(file) - 1);
      return { file: files.get(file) as number, line };
    },
    placeOf: ({ file, line }) => ({ file: fileNames[file] as string, line: line ?? undefined }),
    prepareDialogs(dialogs, handle = db) {
      const rows = dialogs.map((dialog) => stagedDialog(dialog, staging.originOf(dialog.place)));
      const stage = dialogStager(importId, rows);
      return () => stage(handle);
    },
    publish({ dryRun = false }, work) {
      clearInterval(heartbeat);
      return lastTransaction(db, importId, dryRun, async (db) => {
        const [result, addedAnything] = await work(db);
        if (addedAnything) await finishImport(db, importId, fileNames);
        return result;
      });
    },
  };
  try {
    return await run(staging);
  } finally {
    clearInterval(heartbeat);
    // If this fails too, a later import finds the rows abandoned.
    await discardImport(db, importId).catch(ignore);
  }
}

function stagedDialog(toStage: DialogToStage, { file, line }: Origin): StagedDialog {
  const { item, featureSet, encodedFeatures } = toStage;
  const { dialog, turns, meta, digest, isExcerpt } = item;
  const aliases = [
    ...item.aliases.map((alias) => ({ kind: 'dialog', alias })),
    ...item.otherUsers.map((alias) => ({ kind: 'user', alias })),
  ];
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
    aliases: aliases.length > 0 ? JSON.stringify(aliases) : undefined,
    isExcerpt,
    featureSet,
    encodedFeatures,
  };
}
