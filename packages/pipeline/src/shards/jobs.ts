import type { Reporter } from '@dialometer/core/reporter';
import { connectionString } from '@dialometer/store/server-pool';
import { Logger, makeWorkerUtils, type RunnerOptions, runOnce } from 'graphile-worker';

const LABELLING_TASK = 'dialometer-shard';

/** The options of a graphile-worker runner that passes shards on to `runner`. */
export async function runnerOptions<Shard>(
  databaseUrl: string,
  runner: { readonly capacity: number; run(shard: Shard): Promise<void> },
  reporter: Reporter,
  task = LABELLING_TASK,
): Promise<RunnerOptions> {
  return {
    connectionString: await connectionString(databaseUrl),
    // Behind PgBouncer, the next transaction may get a connection that never prepared them.
    noPreparedStatements: true,
    concurrency: runner.capacity,
    noHandleSignals: true,
    parsedCronItems: [],
    taskList: { [task]: (shard) => runner.run(shard as Shard) },
    logger: new Logger(() => (level, message) => {
      if (level === 'error') reporter.warn(message.split('\n')[0] as string);
    }),
  };
}

/**
 * Queues the shards for any `worker`, and takes them too until none is waiting. A shard that
 * failed, or that another machine still holds, may be undone when this returns.
 */
export async function shareShards(
  options: RunnerOptions,
  shards: readonly object[],
  identifier = LABELLING_TASK,
): Promise<void> {
  const queue = await makeWorkerUtils({
    connectionString: options.connectionString,
    noPreparedStatements: options.noPreparedStatements,
    logger: options.logger,
  });
  try {
    await queue.migrate();
    await queue.cleanup({ tasks: ['DELETE_PERMAFAILED_JOBS'] });
    await queue.addJobs(shards.map((payload) => ({ identifier, payload, maxAttempts: 1 })));
  } finally {
    await queue.release();
  }
  await runOnce(options);
}
