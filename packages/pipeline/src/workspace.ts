import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import type { Settings } from '@dialometer/core/settings';
import { connect, type DatabaseLocation } from '@dialometer/store/connect';
import type { Database } from '@dialometer/store/database';
import { migrate, schemaState } from '@dialometer/store/migrate';

export const DEFAULT_WORKSPACE = '.dialometer';
export const SETTINGS_FILE = 'settings.json';

/** What every step works on. Close it when you are done. */
export interface Workspace {
  readonly directory: string;
  readonly db: Database;
  /** Undefined with the embedded database. It may hold a password: never print or store it. */
  readonly databaseUrl: string | undefined;
  readonly settings: Settings;
  readonly reporter: Reporter;
  close(): Promise<void>;
}

export interface WorkspaceOptions {
  /** Made on first use. */
  readonly directory?: string;
  /** A PostgreSQL server to use in place of the embedded database. */
  readonly databaseUrl?: string;
  readonly reporter?: Reporter;
}

export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { databaseUrl, reporter = silentReporter } = options;
  const directory = resolve(options.directory ?? DEFAULT_WORKSPACE);
  const settings = await readSettings(join(directory, SETTINGS_FILE));
  const db = connect(locationOf({ directory, databaseUrl }));
  const workspace = { directory, db, databaseUrl, settings, reporter, close: () => db.destroy() };
  try {
    const { pending } = await schemaState(db);
    if (pending.length > 0) await migrate(db);
    return workspace;
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

export function locationOf(
  workspace: Pick<Workspace, 'directory' | 'databaseUrl'>,
): DatabaseLocation {
  const { directory, databaseUrl } = workspace;
  return databaseUrl ? { url: databaseUrl } : { folder: join(directory, 'database') };
}

async function readSettings(file: string): Promise<Settings> {
  if (!existsSync(file)) return {};
  const { readJsonFile } = await import('@dialometer/formats/json-file');
  const { checkSettings } = await import('@dialometer/core/settings');
  return checkSettings(await readJsonFile(file), { file });
}
