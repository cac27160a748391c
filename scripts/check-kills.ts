// Kills each writing command with SIGKILL at seeded moments, runs it again, and compares the state
// with that of an undisturbed run. On the embedded database, every other kill takes its process too.
// Calls to paid platforms have a check of their own, in check-crashes.ts.
// Usage: pnpm tsx scripts/check-kills.ts [--moments 20] [--only ssl:autolabel] [--server]
// --server uses TEST_DATABASE_URL, and is several times as fast.

import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { seededRandom } from '@dialometer/core/random';
import { openWorkspace } from '@dialometer/pipeline/workspace';
import { builtCommand } from '../test/support/cli.ts';
import { reportRows } from '../test/support/report-rows.ts';
import { administer, urlOfDatabase } from '../test/support/workspace.ts';
import { writeVariedCorpus } from './support/varied-corpus.ts';

const { values: flags } = parseArgs({
  options: {
    moments: { type: 'string', default: '20' },
    only: { type: 'string' },
    server: { type: 'boolean' },
  },
});

const scratch = mkdtempSync(join(tmpdir(), 'dialometer-kills-'));
const trial = join(scratch, 'trial');
const databaseOf = (copy: string) => `dialometer_kills_${process.pid}_${copy}`;
const databaseUrl = flags.server ? urlOfDatabase(databaseOf('trial')) : undefined;
const files = await writeVariedCorpus(scratch, 400);
const scores = join(scratch, 'scores.csv');
const newDialogs = join(scratch, 'new.jsonl');
const backup = join(scratch, 'backup.jsonl.gz');
const exported = join(trial, 'out.csv');
writeFileSync(scores, 'dialog_id,judge\ncall-1,0.5\ncall-2,0.9\n');
writeFileSync(newDialogs, readFileSync(files.dialogs, 'utf8').replaceAll('"call-', '"new-'));

/** Each starts from what the ones before it have left. */
const steps = [
  ['corpus:import', files.dialogs],
  ['ratings:import', files.ratings, '--questionnaire', 'task-success'],
  ['scores:import', scores],
  ['labels:validate'],
  ['labels:override', 'exclude', '--rater', 'rater-1'],
  ['labels:settle', 'call-1', '2'],
  ['labels:gold', 'call-2', '5'],
  ['ssl:autolabel'],
  ['corpus:import', newDialogs],
  ['ssl:predict'],
  ['hits:publish', '--sample', '50'],
  ['hits:close'],
  ['systems:score'],
  ['report', '--out', join(scratch, 'report.html')],
  ['labels:export', '--out', exported],
  ['db:backup', '--out', backup],
  ['ratings:remove', '2', '--yes'],
  ['corpus:remove', 'default', '--yes'],
  ['db:restore', backup],
];

/** A rolled-back transaction uses up serial numbers, and the clock goes on. */
const INCIDENTAL = /_at$|^(run|batch|assignment)$/;

async function run(args: string[], kill?: { afterMs: number; databaseToo: boolean }) {
  const child = spawn(process.execPath, [builtCommand, ...args, '--workspace', trial], {
    env: { ...process.env, DATABASE_URL: databaseUrl ?? '' },
    stdio: 'ignore',
  });
  const timer =
    kill &&
    setTimeout(() => {
      child.kill('SIGKILL');
      if (kill.databaseToo) spawnSync('pkill', ['-9', '-f', `database-owner.* ${trial}`]);
    }, kill.afterMs);
  const [code, signal] = await once(child, 'exit');
  clearTimeout(timer);
  return { failed: code !== 0, killed: signal !== null };
}

async function stateOfTrial(): Promise<string> {
  const workspace = await openWorkspace({ directory: trial, databaseUrl });
  const rows = await reportRows(workspace, INCIDENTAL).finally(workspace.close);
  const output = existsSync(exported) && readFileSync(exported, 'utf8');
  return createHash('sha256')
    .update(JSON.stringify([rows, output]))
    .digest('hex');
}

async function remove(copy: string): Promise<void> {
  rmSync(join(scratch, copy), { recursive: true, force: true });
  if (flags.server) await administer(`drop database if exists ${databaseOf(copy)} with (force)`);
}

async function copy(from: string, to: string): Promise<void> {
  await remove(to);
  cpSync(join(scratch, from), join(scratch, to), { recursive: true });
  if (flags.server)
    await administer(`create database ${databaseOf(to)} template ${databaseOf(from)}`);
}

const random = seededRandom(1);
mkdirSync(trial);
if (flags.server) await administer(`create database ${databaseOf('trial')}`);
await run(['status']);
await copy('trial', 'empty');
await copy('trial', 'before');
for (const args of steps) {
  const [name] = args;
  // A restore wants a workspace that has never held data.
  if (name === 'db:restore') await copy('empty', 'before');
  await copy('before', 'trial');
  const start = performance.now();
  if ((await run(args)).failed) throw new Error(`${args.join(' ')} fails even undisturbed`);
  const duration = performance.now() - start;
  const expected = await stateOfTrial();
  await copy('trial', 'after');

  const moments = (flags.only ?? name) === name ? Number(flags.moments) : 0;
  let [kills, different] = [0, 0];
  while (kills < moments) {
    await copy('before', 'trial');
    const afterMs = (duration * (kills + random.uniform())) / moments;
    // A run that ends before its moment is tried again, a little earlier.
    for (
      let ms = afterMs;
      !(await run(args, { afterMs: ms, databaseToo: !flags.server && kills % 2 === 1 })).killed;
      ms *= 0.9
    ) {
      await copy('before', 'trial');
    }
    kills++;
    await run(args);
    if ((await stateOfTrial()) !== expected) different++;
  }
  if (moments > 0) console.log(`${name}: ${kills} kills, ${different} ended in another state`);
  if (different > 0) process.exitCode = 1;
  await copy('after', 'before');
}
for (const name of ['empty', 'before', 'trial', 'after']) await remove(name);
rmSync(scratch, { recursive: true });
