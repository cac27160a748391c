import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { sumOf } from '@dialometer/core/collections';
import type { Dump } from '@dialometer/core/dump';
import type { Reporter } from '@dialometer/core/reporter';
import { writeBackup } from '@dialometer/formats/backup-file';
import { withDump } from '@dialometer/store/backup/dump';
import type { Database } from '@dialometer/store/database';
import { backupFolder, settingsFile } from './layout.ts';
import { ignoreBackups } from './upgrade-folder.ts';

export interface BackupSummary {
  readonly file: string;
  /** For each table that has any. */
  readonly rows: Readonly<Record<string, number>>;
}

/** Writes the whole database, as of one moment, and the settings to one file. */
export async function backUp(
  { db, directory, reporter }: { db: Database; directory: string; reporter: Reporter },
  options: { readonly out?: string } = {},
): Promise<BackupSummary> {
  const stamp = new Date().toISOString().replace(/[:.]/g, '-');
  const file = resolve(options.out ?? join(backupFolder(directory), `${stamp}.jsonl.gz`));
  if (dirname(file) === backupFolder(directory)) await ignoreBackups(directory);
  const path = settingsFile(directory);
  const settings = existsSync(path) ? readFileSync(path, 'base64') : null;
  const rows: Record<string, number> = {};
  await withDump(db, (dump) => writeBackup(file, { ...counting(dump, rows, reporter), settings }));
  return { file, rows };
}

/** The same dump, which tallies its rows into `rows` as they pass. */
export function counting(dump: Dump, rows: Record<string, number>, reporter: Reporter): Dump {
  async function* pages() {
    for await (const page of dump.pages) {
      rows[page.table] = (rows[page.table] ?? 0) + page.rows.length;
      reporter.progress(
        'Copying rows',
        sumOf(Object.values(rows), (copied) => copied),
      );
      yield page;
    }
  }
  return { ...dump, pages: pages() };
}
