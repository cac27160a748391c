// The rate and CPU time of judge:run against a stand-in that answers in 200 ms, beside inspect-ai's.
// Ours is the whole command with its embedded database. inspect-ai gets the prompts ready-made, and
// its start-up is left out.
// Usage: pnpm build && pnpm tsx scripts/bench-judge-run.ts [--dialogs 1000] [--concurrency 8] [--alone]

import { execFile } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { sumOf } from '@dialometer/core/collections';
import { builtProgram } from '@dialometer/core/installation';
import { percent } from '@dialometer/core/phrases';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { printTable, scratchFolder } from './support/bench.ts';
import { installPeers, peerCommand } from './support/peers.ts';

const { values: flags } = parseArgs({
  options: {
    dialogs: { type: 'string', default: '1000' },
    concurrency: { type: 'string', default: '8' },
    alone: { type: 'boolean' },
  },
});
const [count, concurrency] = [Number(flags.dialogs), Number(flags.concurrency)];
const LATENCY_MS = 200;

const NOTE_CPU = `
  import { appendFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  const { CPU_LOG } = process.env;
  if (isMainThread) {
    appendFileSync(CPU_LOG, 'start ');
    process.on('exit', () => appendFileSync(CPU_LOG, Object.values(process.cpuUsage()).reduce((a, b) => a + b) + ' '));
  }`;

const run = promisify(execFile);
const folder = scratchFolder();
const standIn = await startJudge({ latencyMs: LATENCY_MS });

async function dialometer(...args: string[]) {
  const CPU_LOG = join(folder, `${performance.now()}.cpu`);
  const NODE_OPTIONS = `--import "data:text/javascript,${encodeURIComponent(NOTE_CPU)}"`;
  const env = { ...process.env, ...standIn.environment, DATABASE_URL: '', CPU_LOG, NODE_OPTIONS };
  const start = performance.now();
  await run(process.execPath, [builtProgram('dialometer'), ...args], { cwd: folder, env });
  const seconds = (performance.now() - start) / 1000;
  // The database's process outlives the command a little.
  for (; ; await sleep(200)) {
    const notes = readFileSync(CPU_LOG, 'utf8').trim().split(' ');
    const spent = notes.filter((note) => note !== 'start');
    if (2 * spent.length === notes.length)
      return { seconds, cpuSeconds: sumOf(spent, Number) / 1e6 };
  }
}

async function inspect(requests: readonly object[]): ReturnType<typeof dialometer> {
  const file = join(folder, 'requests.json');
  writeFileSync(file, JSON.stringify(requests));
  installPeers(['inspect-ai', 'openai']);
  const [key = ''] = Object.values(standIn.environment);
  const args = [file, standIn.endpoint, key, `${concurrency}`];
  const { stdout } = await run(...peerCommand('inspect_judge.py', args));
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}

try {
  const lines = Array.from(simulatedDialogs({ count, seed: 1 }), ({ dialog }) =>
    JSON.stringify(dialog),
  );
  writeFileSync(join(folder, 'dialogs.jsonl'), lines.join('\n'));
  await dialometer('corpus:import', 'dialogs.jsonl');
  const calledAt: number[] = [];
  standIn.faults = () => void calledAt.push(performance.now());
  const ours = await dialometer(
    ...['judge:run', '--endpoint', standIn.endpoint, '--model', 'm', '--yes'],
    ...['--sample', `${count}`, '--concurrency', `${concurrency}`],
  );
  const callingSeconds = (calledAt.at(-1)! - calledAt[0]! + LATENCY_MS) / 1000;
  const requests = standIn.billed.map(({ request }) => request);
  const peer = flags.alone ? {} : { 'inspect-ai': await inspect(requests) };

  const fewestSeconds = (requests.length / concurrency) * (LATENCY_MS / 1000);
  const rows = Object.entries({ 'judge:run': ours, ...peer }).map(([name, one]) => [
    name,
    one.seconds.toFixed(1),
    percent(fewestSeconds / one.seconds),
    ((1000 * one.cpuSeconds) / requests.length).toFixed(1),
  ]);
  printTable(['', 'Seconds', 'Of the possible rate', 'CPU ms a dialog'], rows);
  console.log(
    `From its first call on, judge:run has ${percent(fewestSeconds / callingSeconds)} of that rate.`,
  );
} finally {
  await standIn.close();
  rmSync(folder, { recursive: true, force: true });
}
