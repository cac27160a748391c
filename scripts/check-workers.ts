// Labels one corpus twice on PostgreSQL: alone, and with two `worker` processes of which one is
// killed in the middle of a shard. The labels have to be the same, byte for byte.
// Usage: TEST_DATABASE_URL=... pnpm tsx scripts/check-workers.ts [DIALOGS]

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { builtCommand } from '../test/support/cli.ts';
import { testWorkspace } from '../test/support/workspace.ts';
import { scratchFolder } from './support/bench.ts';
import { writeVariedCorpus } from './support/varied-corpus.ts';

const scratch = scratchFolder();
const files = await writeVariedCorpus(scratch, Number(process.argv[2] ?? 100_000));

async function label(withWorkers: boolean): Promise<Buffer> {
  const workspace = await testWorkspace('server');
  const env = { ...process.env, DATABASE_URL: workspace.databaseUrl };
  const command = (...args: string[]) => [
    builtCommand,
    ...args,
    '--workspace',
    workspace.directory,
  ];
  const run = (...args: string[]) =>
    promisify(execFile)(process.execPath, command(...args), { env });
  await run('corpus:import', files.dialogs);
  await run('ratings:import', files.ratings, '--questionnaire', 'task-success');
  await run('labels:validate');

  const workers = [];
  while (withWorkers && workers.length < 2) {
    const worker = spawn(process.execPath, command('worker', '--threads', '1'), { env });
    await once(worker.stdout, 'data');
    worker.stderr.on('data', (line) => process.stdout.write(`worker ${worker.pid}: ${line}`));
    workers.push(worker);
  }
  // A worker holds two shards, so when it reports one as done, it is in the middle of another.
  const [doomed, survivor] = workers;
  doomed?.stderr.once('data', () => doomed.kill('SIGKILL'));
  await run('ssl:autolabel', '--threads', '1');
  if (doomed && !doomed.killed) throw new Error('The worker got no work. Use more dialogs.');
  if (survivor?.kill()) await once(survivor, 'exit');

  const out = join(scratch, 'labels.csv');
  await run('labels:export', '--out', out);
  await workspace.close();
  return readFileSync(out);
}

const [alone, shared] = [await label(false), await label(true)];
const rows = alone.toString().trim().split('\n').length - 1;
console.log(
  `${rows} labels, ${alone.equals(shared) ? 'the same' : 'DIFFERENT'} with a killed worker`,
);
process.exitCode = alone.equals(shared) ? 0 : 1;
rmSync(scratch, { recursive: true });
