// The program of a worker thread. Each has its own connection, so no text crosses threads.

import { connect, type DatabaseLocation } from '@dialometer/store/connect';
import type { Database } from '@dialometer/store/database';
import { learnerOf } from '../labelling/labeller.ts';
import { type Extensions, loadExtensions } from '../workspace/extensions.ts';
import { runShard, type Shard } from './shard.ts';

export interface ThreadTask {
  readonly location: DatabaseLocation;
  /** The files of the extensions. */
  readonly modules: readonly string[];
  readonly shard: Shard;
}

let db: Database | undefined;
let extensions: Promise<Extensions> | undefined;

export default async function work({ location, modules, shard }: ThreadTask): Promise<void> {
  db ??= connect(location);
  extensions ??= loadExtensions(modules);
  return runShard(db, shard, learnerOf(shard.choice, await extensions));
}
