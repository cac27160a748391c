// The program of a worker thread. Each has its own connection, so no text crosses threads.

import { connect, type DatabaseLocation } from '@dialometer/store/connect';
import type { Database } from '@dialometer/store/database';
import { runShard, type Shard } from './shard.ts';

export interface ThreadTask {
  readonly location: DatabaseLocation;
  readonly shard: Shard;
}

let db: Database | undefined;

export default function work({ location, shard }: ThreadTask): Promise<void> {
  db ??= connect(location);
  return runShard(db, shard);
}
