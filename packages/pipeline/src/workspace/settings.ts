import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { listed } from '@dialometer/core/phrases';
import type { Reporter } from '@dialometer/core/reporter';
import type { Settings } from '@dialometer/core/settings';
import { type Extensions, loadExtensions } from './extensions.ts';
import { settingsFile } from './layout.ts';

/** A workspace's settings, with the extensions that they name. */
export interface Configuration {
  readonly settings: Settings;
  readonly extensions: Extensions;
}

export async function loadSettings(directory: string): Promise<Configuration> {
  const settings = await readSettings(settingsFile(directory));
  const modules = (settings.extensions ?? []).map((path) => resolve(directory, path));
  return { settings, extensions: await loadExtensions(modules) };
}

async function readSettings(file: string): Promise<Settings> {
  if (!existsSync(file)) return {};
  const { readJsonFile } = await import('@dialometer/formats/json-file');
  const { checkSettings } = await import('@dialometer/core/settings');
  return checkSettings(await readJsonFile(file), { file });
}

/** For a process that stays up: after `refresh`, the workspace has the settings that the file has. */
export function followSettings<
  Workspace extends Configuration & { directory: string; reporter: Reporter },
>(opened: Workspace) {
  const workspace = { ...opened };
  const file = settingsFile(workspace.directory);
  const currentVersion = () =>
    [file, ...workspace.extensions.modules.map((module) => module.file)].map(versionOf).join();
  let version = currentVersion();
  let reading = Promise.resolve();

  async function read(): Promise<void> {
    try {
      const configuration = await loadSettings(workspace.directory);
      // A broken pattern shows only when it is compiled.
      const { createMasker } = await import('@dialometer/crowd/masking/masker');
      createMasker(configuration.settings.masking);
      Object.assign(workspace, configuration);
    } catch (error) {
      workspace.reporter.warn(`The earlier settings stay in force. ${(error as Error).message}`);
    }
  }

  function refresh(): Promise<void> {
    const current = currentVersion();
    // Some editors remove the file for a moment as they save, which must not unmask anything.
    if (current !== version && existsSync(file)) {
      version = current;
      reading = reading.then(read);
    }
    return reading;
  }

  return { workspace, refresh };
}

function versionOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

/** A settings file from a backup, which must not get to name code that the next step would run. */
export async function withoutExtensions(bytes: Buffer, reporter: Reporter): Promise<Buffer> {
  const { parseJsonFile } = await import('@dialometer/formats/json-file');
  // A file that does not parse names nothing, since no workspace opens with it.
  const settings = await parseJsonFile('settings.json', bytes).catch(() => undefined);
  const { extensions, ...rest } = (settings ?? {}) as Settings;
  if (!Array.isArray(extensions) || extensions.length === 0) return bytes;
  reporter.warn(
    `The backup's settings name the extensions ${listed(extensions.map(String))}. They were left out: add those that you trust to the settings again.`,
  );
  return Buffer.from(`${JSON.stringify(rest, null, 2)}\n`);
}
