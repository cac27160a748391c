import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { run as runJobs } from 'graphile-worker';
import type { JudgeOptions } from '../judging/run-judge.ts';
import { startJudging } from '../judging/shards.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { runnerOptions } from './jobs.ts';
import { defaultThreads, type ShardOptions } from './runner.ts';
import type { Shard } from './shard.ts';
import { startThreads } from './threads.ts';

export interface Worker {
  readonly threads: number;
  /** Finishes the shards in hand first. */
  stop(): Promise<void>;
}

export interface WorkerOptions extends ShardOptions, Pick<JudgeOptions, 'environment'> {
  /** With it, the worker also shares the calls of judges that run at this endpoint. */
  readonly judgeEndpoint?: string;
}

/** Lends this machine to every labelling that runs on the same PostgreSQL server. */
export async function startWorker(
  workspace: Workspace,
  options: WorkerOptions = {},
): Promise<Worker> {
  const { databaseUrl, reporter } = workspace;
  if (!databaseUrl) {
    throw invalid(
      'A worker needs a PostgreSQL server to share',
      advice`Set ${option('databaseUrl')}. On one machine, labelling uses every core without a worker.`,
    );
  }
  const { threads: count = defaultThreads(), judgeEndpoint, environment } = options;
  const judging =
    judgeEndpoint === undefined
      ? undefined
      : await startJudging(workspace, databaseUrl, judgeEndpoint, environment);
  const threads = startThreads(workspace, count);
  let dialogs = 0;
  async function run(shard: Shard) {
    await threads.run(shard);
    dialogs += shard.dialogIds.length;
    reporter.progress('Dialogs done', dialogs);
  }
  const runner = await runJobs(await runnerOptions(databaseUrl, { ...threads, run }, reporter));
  return {
    threads: count,
    stop: () =>
      Promise.all([runner.stop(), judging?.stop()])
        .then(() => {})
        .finally(threads.stop),
  };
}
