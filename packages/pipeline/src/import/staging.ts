import type { Place } from '@dialometer/core/error';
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

/** An import under way. Nothing that it writes is visible before `publish`. */
export interface Staging {
  readonly importId: number;
  originOf(place: Place): Origin;
  placeOf(origin: Origin): Place;
  /** Runs the last transaction. A dry run undoes it. */
  publish<Result extends { added: number }>(
    work: (db: Database) => Promise<Result>,
    options?: { readonly dryRun?: boolean },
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
  let fileNames: string[] = [];
  // A lost connection is reported by the import's own next query.
  const heartbeat = setInterval(() => keepAlive(db, importId).catch(ignore), HEARTBEAT_MS).unref();

  const staging: Staging = {
    importId,
    originOf({ file, line = null }) {
      if (!files.has(file)) files.set(file, files.size);
      return { file: files.get(file) as number, line };
    },
    placeOf: ({ file, line }) => ({ file: fileNames[file] as string, line: line ?? undefined }),
    publish(work, { dryRun = false } = {}) {
      clearInterval(heartbeat);
      fileNames = [...files.keys()];
      return lastTransaction(db, importId, dryRun, async (db) => {
        const result = await work(db);
        if (result.added > 0) await finishImport(db, importId, fileNames);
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
