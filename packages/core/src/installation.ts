import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };

export const release = manifest.version;

/** The folder with `db/` and `dist/`, whether this file runs from its source or from the bundle. */
export const packageRoot = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../..' : '..', import.meta.url),
);

/** What runs as a process or a thread of its own, with its source. */
export const programs = {
  dialometer: 'packages/cli/src/main.ts',
  'database-owner': 'packages/store/src/embedded/owner.ts',
  'dashboard-thread': 'packages/pipeline/src/freshness/thread.ts',
  'shard-thread': 'packages/pipeline/src/shards/thread.ts',
};

/** An embedded database with today's schema and no data. Making one takes ten times as long as unpacking it. */
export const blankDatabase = join(packageRoot, 'dist', 'blank-database.tar.gz');

/** The English words that masking knows, by class. */
export const wordClasses = join(packageRoot, 'dist', 'word-classes.json');

export function builtProgram(name: keyof typeof programs): string {
  return join(packageRoot, 'dist', `${name}.js`);
}
