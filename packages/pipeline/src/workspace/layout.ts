// Where things lie in a workspace.

import { join } from 'node:path';
import type { DatabaseLocation } from '@dialometer/store/connect';

export const DEFAULT_WORKSPACE = '.dialometer';

export function settingsFile(directory: string): string {
  return join(directory, 'settings.json');
}

/** Where the user has told judges to be called. No backup holds it. */
export function endpointsFile(directory: string): string {
  return join(directory, 'judge-endpoints.json');
}

export function backupFolder(directory: string): string {
  return join(directory, 'backups');
}

export function databaseFolder(directory: string): string {
  return join(directory, 'database');
}

export function locationOf(workspace: {
  directory: string;
  databaseUrl?: string;
}): DatabaseLocation {
  const { directory, databaseUrl } = workspace;
  return databaseUrl ? { url: databaseUrl } : { folder: databaseFolder(directory) };
}
