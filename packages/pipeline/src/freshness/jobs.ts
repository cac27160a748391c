// The slow work behind the dashboard, and the way to do it off the thread that serves raters.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { builtProgram } from '@dialometer/core/installation';
import { type Batch, isPaid } from '@dialometer/store/batches/batches';
import { slicedScores } from '../report/slice-fields.ts';
import type { Scope } from '../scope/scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { bringUpToDate } from './bring-up-to-date.ts';

/** Their results are plain data. */
export const jobs = {
  /** Gives the parts of the advice on what stopped it, if anything did. */
  async update(workspace: Workspace, scope: Scope) {
    // Further threads would take the cores that raters' requests need.
    const obstacle = await bringUpToDate(workspace, scope, { threads: 0 }).catch((error) => {
      if (!(error instanceof DialometerError)) throw error;
      return advice`${error.advice.message}. ${error.advice.remedy}`;
    });
    return obstacle?.parts;
  },
  /** Moves the corpus's unpaid batches on, and gives the parts of each warning. */
  async advance(workspace: Workspace, { corpus }: Scope) {
    const { advanceBatches } = await import('../rounds/advance.ts');
    const isOurs = (batch: Batch) => batch.corpusId === corpus.id && !isPaid(batch);
    return (await advanceBatches(workspace, isOurs, { threads: 0 })).map(({ parts }) => parts);
  },
  score: (workspace: Workspace, scope: Scope) =>
    slicedScores(workspace, scope, undefined, (by) =>
      currentScores(workspace, scope, { by, every: 'auto' }),
    ),
};

type JobName = keyof typeof jobs;

export interface ThreadJob extends Pick<Workspace, 'directory' | 'databaseUrl' | 'settings'> {
  readonly job: JobName;
  readonly scope: Scope;
  /** The files of the extensions. */
  readonly modules: readonly string[];
}

export async function inThread<Job extends JobName>(
  job: Job,
  { directory, databaseUrl, settings, extensions }: Workspace,
  scope: Scope,
): Promise<Awaited<ReturnType<(typeof jobs)[Job]>>> {
  const modules = extensions.modules.map(({ file }) => file);
  const workerData: ThreadJob = { job, scope, modules, directory, databaseUrl, settings };
  const thread = new Worker(builtProgram('dashboard-thread'), { workerData, execArgv: [] });
  const message = once(thread, 'message');
  // A job that is cut short loses nothing, so the process need not wait for it.
  thread.unref();
  return (await message)[0];
}
