import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import { connect } from '@dialometer/store/connect';
import type { Database } from '@dialometer/store/database';
import { migrate, schemaState } from '@dialometer/store/migrate';
import { recordSettings } from '../freshness/staleness.ts';
import { DEFAULT_WORKSPACE, locationOf, settingsFile } from './layout.ts';
import { type Configuration, loadSettings } from './settings.ts';
import { upgradeFolder } from './upgrade-folder.ts';

/** What every step works on. Close it when you are done. */
export interface Workspace extends Configuration {
  readonly directory: string;
  readonly db: Database;
  /** Undefined with the embedded database. It may hold a password: never print or store it. */
  readonly databaseUrl: string | undefined;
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

export interface Abortable {
  /** Stops the step, which then rejects with the signal's reason. It can be run again. */
  readonly signal?: AbortSignal;
}

/** A long step stops where it reports progress, so it does that only where stopping is safe. */
export function abortable(workspace: Workspace, { signal }: Abortable): Workspace {
  if (!signal) return workspace;
  signal.throwIfAborted();
  const { reporter } = workspace;
  const progress: Reporter['progress'] = (...args) => {
    signal.throwIfAborted();
    reporter.progress(...args);
  };
  const warn = (message: string) => reporter.warn(message);
  return { ...workspace, reporter: { progress, warn, wording: reporter.wording } };
}

/** Brings the database up to this release, after backing it up if it holds anything. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { databaseUrl, reporter = silentReporter } = options;
  const directory = resolve(options.directory ?? DEFAULT_WORKSPACE);
  await upgradeFolder(directory, reporter);
  const configuration = await loadSettings(directory);
  const db = connect(locationOf({ directory, databaseUrl }));
  const workspace = {
    directory,
    db,
    databaseUrl,
    ...configuration,
    reporter,
    close: () => db.destroy(),
  };
  try {
    await upgrade(workspace);
    // A machine that only shares the server has no say in the rules.
    if (!databaseUrl || existsSync(settingsFile(directory))) await recordSettings(workspace);
    return workspace;
  } catch (error) {
    await workspace.close();
    throw error;
  }
}

async function upgrade(workspace: Workspace): Promise<void> {
  const { applied, pending } = await schemaState(workspace.db);
  if (pending.length === 0) return;
  if (applied.length > 0) {
    const { backUp } = await import('./back-up.ts');
    const { file } = await backUp(workspace);
    workspace.reporter.warn(
      `Upgrading the database. A backup from before the upgrade is in ${file}.`,
    );
  }
  await migrate(workspace.db);
}
