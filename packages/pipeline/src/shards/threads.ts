import { builtProgram } from '@dialometer/core/installation';
import { Tinypool } from 'tinypool';
import { locationOf } from '../workspace/layout.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Shard } from './shard.ts';
import type { ThreadTask } from './thread.ts';

export interface Threads {
  /** How many shards to keep in flight. */
  readonly capacity: number;
  run(shard: Shard): Promise<void>;
  stop(): Promise<void>;
}

/** While one shard waits for the database, its thread computes another. */
const SHARDS_PER_THREAD = 2;

export function startThreads(workspace: Workspace, count: number): Threads {
  const pool = new Tinypool({
    filename: builtProgram('shard-thread'),
    execArgv: [],
    minThreads: count,
    maxThreads: count,
    concurrentTasksPerWorker: SHARDS_PER_THREAD,
    // An idle thread would otherwise block, and with it the connection that it holds.
    useAtomics: false,
  });
  const location = locationOf(workspace);
  const modules = workspace.extensions.modules.map(({ file }) => file);
  return {
    capacity: count * SHARDS_PER_THREAD,
    run: (shard) => pool.run({ location, modules, shard } satisfies ThreadTask),
    stop: () => pool.destroy(),
  };
}
