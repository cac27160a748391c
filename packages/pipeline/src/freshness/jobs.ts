// The slow work behind the dashboard, and the way to do it off the thread that serves raters.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { builtProgram } from '@dialometer/core/installation';
import { type Batch, isPaid } from '@dialometer/store/batches/batches';
import { diagnose } from '../diagnosis/diagnose.ts';
import { slicedScores } from '../report/slice-fields.ts';
import type { Scope } from '../scope/scope.ts';
import { currentScores, type ScoreOptions } from '../scores/score-systems.ts';
import type { SystemScores } from '../scores/system-scores.ts';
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
  score: (workspace: Workspace, scope: Scope, options: ScoreOptions) =>
    slicedScores(workspace, scope, options.by, (by) =>
      currentScores(workspace, scope, { ...options, by, every: 'auto' }),
    ),
  diagnose: (
    workspace: Workspace,
    scope: Scope,
    input: { scores: SystemScores; options: ScoreOptions },
  ) => diagnose(workspace, scope, input.scores, input.options),
};

type JobName = keyof typeof jobs;

export interface ThreadJob extends Pick<Workspace, 'directory' | 'databaseUrl' | 'settings'> {
  readonly job: JobName;
  readonly scope: Scope;
  readonly input: unknown;
  /** The files of the extensions. */
  readonly modules: readonly string[];
}

export async function inThread<Job extends JobName>(
  job: Job,
  { directory, databaseUrl, settings, extensions }: Workspace,
  scope: Scope,
  input?: unknown,
): Promise<Awaited<ReturnType<(typeof jobs)[Job]>>> {
  const modules = extensions.modules.map(({ file }) => file);
  const workerData: ThreadJob = { job, scope, input, modules, directory, databaseUrl, settings };
  const thread = new Worker(builtProgram('dashboard-thread'), { workerData, execArgv: [] });
  const message = once(thread, 'message');
  // A job that is cut short loses nothing, so the process need not wait for it.
  thread.unref();
  return (await message)[0];
}
