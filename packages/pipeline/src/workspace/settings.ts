import { existsSync, statSync } from 'node:fs';
import type { Settings } from '@dialometer/core/settings';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { settingsFile } from './layout.ts';
import type { Workspace } from './workspace.ts';

/** For a process that stays up: after `refresh`, the workspace has the settings that the file has. */
export function followSettings(opened: Workspace) {
  const workspace = { ...opened };
  const file = settingsFile(workspace.directory);
  let version = versionOf(file);
  let reading = Promise.resolve();

  async function read(): Promise<void> {
    try {
      const settings = await readSettings(file);
      // A broken pattern shows only when it is compiled.
      createMasker(settings.masking);
      workspace.settings = settings;
    } catch (error) {
      workspace.reporter.warn(`The earlier settings stay in force. ${(error as Error).message}`);
    }
  }

  function refresh(): Promise<void> {
    const current = versionOf(file);
    // Some editors remove the file for a moment as they save, which must not unmask anything.
    if (current !== undefined && current !== version) {
      version = current;
      reading = reading.then(read);
    }
    return reading;
  }

  return { workspace: workspace as Workspace, refresh };
}

function versionOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

export async function readSettings(file: string): Promise<Settings> {
  if (!existsSync(file)) return {};
  const { readJsonFile } = await import('@dialometer/formats/json-file');
  const { checkSettings } = await import('@dialometer/core/settings');
  return checkSettings(await readJsonFile(file), { file });
}
