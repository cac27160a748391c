import { resolve } from 'node:path';
import { forkOwner } from '@dialometer/store/embedded/start-owner';
import { locationOf } from './layout.ts';

/** Starts a workspace's embedded database, so that it comes up while a step's code is loading. */
export async function warmUp(workspace: { directory: string; databaseUrl?: string }) {
  const location = locationOf(workspace);
  // Opening the workspace meets the same failure, and reports it.
  if ('folder' in location) await forkOwner(resolve(location.folder)).catch(() => {});
}
