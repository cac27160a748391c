import { availableParallelism } from 'node:os';
import { chunks } from '@dialometer/core/collections';
import type { Learner } from '@dialometer/ssl/learner';
import { withoutFeatures } from '@dialometer/store/labelling/features';
import { withoutPrediction } from '@dialometer/store/labelling/models';
import PQueue from 'p-queue';
import { featureKey } from '../labelling/examples.ts';
import { builtInMethodOf, type MethodChoice } from '../labelling/labeller.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { runShard, type Shard } from './shard.ts';
import type { Threads } from './threads.ts';

export interface ShardOptions {
  /** How many threads share the work on a large corpus. With 0, the calling thread does it all. */
  readonly threads?: number;
}

export interface ShardRunner {
  computeFeatures(dialogIds: readonly number[]): Promise<void>;
  /** Stores the predictions that the corpus's dialogs still lack. */
  label(corpusId: number, runIds: readonly number[]): Promise<void>;
}

const DIALOGS_PER_SHARD = 2000;
/** Fewer are done before a thread has started. */
const DIALOGS_WORTH_THREADS = 8000;

/** More threads than this only queue up at the database. */
export function defaultThreads(): number {
  return Math.min(availableParallelism(), 4);
}

/** What is to be done, and for how many dialogs at most. */
export interface Workload extends ShardOptions {
  readonly choice: MethodChoice;
  readonly learner: Learner;
  readonly dialogs: number;
}

/** Cuts work into shards, and runs them here, on threads or on other machines as its size suits. */
export async function withShardRunner(
  workspace: Workspace,
  workload: Workload,
  work: (runner: ShardRunner) => Promise<void>,
): Promise<void> {
  const { db, databaseUrl, reporter } = workspace;
  const { choice, learner } = workload;
  const featureSet = featureKey(learner.features);
  // Started first, so that they warm up while this thread trains.
  const threads = await threadsFor(workspace, workload);
  const here = { capacity: 2, run: (shard: Shard) => runShard(db, shard, learner) };
  const { capacity, run: runOne } = threads ?? here;

  async function complete(
    activity: string,
    pending: () => Promise<number[]>,
    runIds?: readonly number[],
  ) {
    const pendingShards = async () =>
      Array.from(chunks(await pending(), DIALOGS_PER_SHARD), (dialogIds) => ({
        choice,
        featureSet,
        dialogIds,
        runIds,
      }));
    let shards = await pendingShards();
    const total = shards.length;
    let done = 0;
    async function run(shard: Shard) {
      await runOne(shard);
      reporter.progress(activity, Math.min(++done, total), total);
    }

    if (threads && databaseUrl && total > capacity) {
      const { runnerOptions, shareShards } = await import('./jobs.ts');
      await shareShards(await runnerOptions(databaseUrl, { capacity, run }, reporter), shards);
      // The queue would wait four hours for a killed worker, so what is left is done here.
      shards = await pendingShards();
    }
    const queue = new PQueue({ concurrency: capacity });
    await queue.addAll(shards.map((shard) => () => run(shard))).finally(() => queue.clear());
  }

  try {
    await work({
      computeFeatures: (ids) =>
        complete('Reading dialogs', () => withoutFeatures(db, featureSet, ids)),
      label: (corpusId, runIds) =>
        complete('Labelling dialogs', () => withoutPrediction(db, corpusId, runIds), runIds),
    });
  } finally {
    await threads?.stop();
  }
}

async function threadsFor(workspace: Workspace, workload: Workload): Promise<Threads | undefined> {
  const { learner, dialogs, threads = defaultThreads() } = workload;
  // A learner that was passed to the step exists only in this thread.
  const isShared = builtInMethodOf(learner) || workspace.extensions.learners.includes(learner);
  if (threads === 0 || dialogs < DIALOGS_WORTH_THREADS || !isShared) return undefined;
  return (await import('./threads.ts')).startThreads(workspace, threads);
}
