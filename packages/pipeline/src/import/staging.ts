import type { Place } from '@dialometer/core/error';
import { atomically, type Database } from '@dialometer/store/database';
import {
  beginImport,
  discardAbandonedImports,
  discardImport,
  finishImport,
  HEARTBEAT_MS,
  keepAlive,
  type Origin,
} from '@dialometer/store/import/imports';

/** An import under way. Nothing that it writes is visible before `publish`. */
export interface Staging {
  readonly importId: number;
  originOf(place: Place): Origin;
  placeOf(origin: Origin): Place;
  /** Writes each page while the next one is being read. */
  write<Page>(pages: AsyncIterable<Page>, write: (page: Page) => Promise<void>): Promise<void>;
  /** The last transaction. */
  publish<Result>(publish: (db: Database) => Promise<Result>): Promise<Result>;
}

/** Runs an import, and removes what it staged if it fails. */
export async function withStaging<Result>(
  db: Database,
  run: (staging: Staging) => Promise<Result>,
): Promise<Result> {
  await discardAbandonedImports(db);
  const importId = await beginImport(db);
  const files = new Map<string, number>();
  // A lost connection is reported by the import's own next query.
  const ignore = () => {};
  const heartbeat = setInterval(() => keepAlive(db, importId).catch(ignore), HEARTBEAT_MS).unref();
  let names: string[] = [];
  try {
    return await run({
      importId,
      originOf({ file, line = null }) {
        if (!files.has(file)) files.set(file, files.size);
        return { file: files.get(file) as number, line };
      },
      placeOf: ({ file, line }) => ({ file: names[file] as string, line: line ?? undefined }),
      write: overlapped,
      publish: (publish) =>
        atomically(db, async (db) => {
          clearInterval(heartbeat);
          names = [...files.keys()];
          await keepAlive(db, importId);
          const result = await publish(db);
          await finishImport(db, importId, names);
          return result;
        }),
    });
  } catch (error) {
    // If this fails too, a later import finds the rows abandoned.
    await discardImport(db, importId).catch(ignore);
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}

async function overlapped<Page>(pages: AsyncIterable<Page>, write: (page: Page) => Promise<void>) {
  let writing = Promise.resolve();
  try {
    for await (const page of pages) {
      await writing;
      writing = write(page);
      // It is awaited later, and must not count as unhandled until then.
      writing.catch(() => {});
    }
  } finally {
    await writing;
  }
}
