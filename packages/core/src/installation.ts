import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };

export const release = manifest.version;

/** The programs that the build bundles into `dist/`, with their sources. */
export const programs = {
  dialometer: 'packages/cli/src/main.ts',
  'database-owner': 'packages/store/src/embedded/owner.ts',
  'shard-thread': 'packages/pipeline/src/shards/thread.ts',
};

const fromSource = import.meta.url.endsWith('.ts');

/** The folder with `db/` and `schemas/`, in a checkout and in an installed package alike. */
export const packageRoot = fileURLToPath(new URL(fromSource ? '../../..' : '..', import.meta.url));

/** How to start one of our programs as a process or a thread. */
export function entryPoint(name: keyof typeof programs): { path: string; execArgv: string[] } {
  if (!fromSource) return { path: join(packageRoot, 'dist', `${name}.js`), execArgv: [] };
  const loader = pathToFileURL(join(packageRoot, 'scripts', 'support', 'load-typescript.js'));
  return { path: join(packageRoot, programs[name]), execArgv: ['--import', loader.href] };
}
