import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { silentReporter } from '@dialometer/core/reporter';
import { readBackup } from '@dialometer/formats/backup-file';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { restoreDump } from '@dialometer/store/backup/restore';
import { connect } from '@dialometer/store/connect';
import { type BackupSummary, counting } from './back-up.ts';
import { DEFAULT_WORKSPACE, endpointsFile, locationOf, settingsFile } from './layout.ts';
import { withoutExtensions } from './settings.ts';
import type { WorkspaceOptions } from './workspace.ts';

/**
 * Loads a backup into a workspace that holds no data yet. It takes the workspace's options, since
 * opening it would migrate the database past the backup's schema.
 */
export async function restore(
  file: string,
  options: WorkspaceOptions = {},
): Promise<BackupSummary> {
  const { directory = DEFAULT_WORKSPACE, databaseUrl, reporter = silentReporter } = options;
  const { settings, ...dump } = await readBackup(file);
  const rows: Record<string, number> = {};
  const db = connect(locationOf({ directory, databaseUrl }));

  // The settings say what to mask, so they are in place before the dialogs are.
  async function restoreSettings() {
    // A judge's budget and spending come from the backup, so its consent has to be given again.
    rmSync(endpointsFile(directory), { force: true });
    if (settings === null) return;
    const path = settingsFile(directory);
    if (existsSync(path)) reporter.warn(`Kept ${path}, and not the settings in the backup.`);
    else {
      const bytes = Buffer.from(settings, 'base64');
      await writeFileAtomically(path, await withoutExtensions(bytes, reporter));
    }
  }

  await restoreDump(db, counting(dump, rows, reporter), restoreSettings).finally(() =>
    db.destroy(),
  );
  return { file: resolve(file), rows };
}
