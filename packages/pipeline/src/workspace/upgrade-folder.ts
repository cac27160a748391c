// Mends what release 0.1.0 left in a workspace's folder.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reporter } from '@dialometer/core/reporter';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import rules from '../../../../schemas/rules.schema.json' with { type: 'json' };
import { backupFolder, settingsFile } from './layout.ts';

/** The old default as the starter file spelled it. Its comment tells it from a user's own choice. */
const OLD_TIME_RULE =
  /\/\/ Too little time was spent on the dialog\.(\s+"workTime": \{ "minSeconds": )10 \}/;

export async function upgradeFolder(directory: string, reporter: Reporter): Promise<void> {
  try {
    if (existsSync(backupFolder(directory)) && (await ignoreBackups(directory))) {
      reporter.warn(
        `Git now ignores ${backupFolder(directory)}. Backups hold unmasked dialogs: remove any that were committed.`,
      );
    }
    await scaleTimeRule(settingsFile(directory), reporter);
  } catch (error) {
    // With a server's database, a read-only folder is still of use.
    reporter.warn(`Could not upgrade ${directory}: ${(error as Error).message}`);
  }
}

/** Keeps transcripts out of the user's repository. Returns whether there was anything to do. */
export async function ignoreBackups(directory: string): Promise<boolean> {
  const file = join(backupFolder(directory), '.gitignore');
  if (existsSync(file)) return false;
  await writeFileAtomically(file, '*\n');
  return true;
}

async function scaleTimeRule(file: string, reporter: Reporter): Promise<void> {
  const settings = existsSync(file) ? readFileSync(file, 'latin1') : '';
  if (!OLD_TIME_RULE.test(settings)) return;
  const scaled = settings.replace(
    OLD_TIME_RULE,
    `// ${rules.properties.workTime.description}$1null }`,
  );
  await writeFileAtomically(file, Buffer.from(scaled, 'latin1'));
  reporter.warn(
    `The least time for a rating now follows the dialog's length. For the fixed 10 s, set minSeconds back to 10 in ${file}.`,
  );
}
