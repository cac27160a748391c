// Runs every speed benchmark in turn. The peers are installed from PyPI into a scratch environment.
// Usage: pnpm bench [DATA_FOLDER] [--sizes 5000,100000] [--tsvm]
// With TEST_DATABASE_URL, everything that uses a database is also timed on that server.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '@dialometer/core/installation';

const { values: flags, positionals } = parseArgs({
  options: { sizes: { type: 'string' }, tsvm: { type: 'boolean' } },
  allowPositionals: true,
});
const [data] = positionals;

function run(script: string, ...args: string[]): void {
  console.log(`\n== ${[script, ...args].join(' ')}`);
  const path = join(packageRoot, 'scripts', script);
  const { status } = spawnSync(process.execPath, [...process.execArgv, path, ...args], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}

run('build.ts', '--quick');
if (data) {
  run('bench-learners.ts', data, ...(flags.tsvm ? ['--tsvm'] : []));
  run('bench-aggregation.ts', data);
} else {
  console.log('The learners and aggregators are timed on public data: see docs/evidence.md.');
}
const sizes = flags.sizes ? ['--sizes', flags.sizes] : [];
run('bench-run.ts', ...sizes);
run('bench-commands.ts', ...sizes);
run('bench-import.ts');
run('bench-submissions.ts');
run('bench-report.ts');
