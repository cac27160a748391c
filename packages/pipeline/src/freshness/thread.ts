// The program of a thread that brings one scope up to date, and then ends.

import { parentPort, workerData } from 'node:worker_threads';
import { type Advice, advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { silentReporter } from '@dialometer/core/reporter';
import { connect } from '@dialometer/store/connect';
import type { Scope } from '../scope/scope.ts';
import { loadExtensions } from '../workspace/extensions.ts';
import { locationOf } from '../workspace/layout.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { bringUpToDate } from './bring-up-to-date.ts';

export interface UpdateTask extends Pick<Workspace, 'directory' | 'databaseUrl' | 'settings'> {
  /** The files of the extensions. */
  readonly modules: readonly string[];
  readonly scope: Scope;
}

function explained(error: unknown): Advice {
  if (!(error instanceof DialometerError)) throw error;
  return advice`${error.advice.message}. ${error.advice.remedy}`;
}

const { scope, modules, ...task } = workerData as UpdateTask;
const extensions = await loadExtensions(modules);
const db = connect(locationOf(task));
const workspace = { ...task, db, extensions, reporter: silentReporter, close: () => db.destroy() };
// Further threads would take the cores that raters' requests need.
const obstacle = await bringUpToDate(workspace, scope, { threads: 0 })
  .catch(explained)
  .finally(workspace.close);
parentPort?.postMessage(obstacle?.parts);
