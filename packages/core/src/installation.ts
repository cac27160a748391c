import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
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
  // On Node 20, a plain `--import tsx` does nothing in a worker thread.
  const tsx = JSON.stringify(import.meta.resolve('tsx/esm/api'));
  const register = `import { register } from ${tsx}; register();`;
  const execArgv = ['--import', `data:text/javascript,${encodeURIComponent(register)}`];
  return { path: join(packageRoot, programs[name]), execArgv };
}
