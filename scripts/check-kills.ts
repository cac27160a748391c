// Kills each writing command with SIGKILL at seeded moments, runs it again, and compares the state
// with that of an undisturbed run. On the embedded database, every other kill takes its process too.
// check-crashes.ts aims at the calls to paid platforms, and check-workers.ts kills `worker`.
//
//   pnpm tsx scripts/check-kills.ts [--moments 20] [--story week|month] [--only PATTERN]
//                                   [--server [--commits]]
//
// --only is matched against the whole command line. The other commands run undisturbed.
// --server uses TEST_DATABASE_URL, and is several times as fast. --commits kills right after each
// commit in turn, since a moment seldom falls between two that are milliseconds apart.

import { type ChildProcess, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { seededRandom } from '@dialometer/core/random';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { startProlific } from '@dialometer/sandbox/prolific/stand-in';
import { startCli } from '../test/support/cli.ts';
import { watchCommits } from './support/commit-watch.ts';
import { Trial } from './support/kill-trial.ts';
import { type Step, stories } from './support/writing-commands.ts';

const { values: flags } = parseArgs({
  options: {
    moments: { type: 'string', default: '20' },
    story: { type: 'string', default: '' },
    only: { type: 'string', default: '' },
    server: { type: 'boolean', default: false },
    commits: { type: 'boolean', default: false },
  },
});
const moments = Number(flags.moments);

interface Kill {
  readonly afterMs?: number;
  readonly afterCommit?: number;
  readonly databaseToo?: boolean;
}

async function run({ args, drive }: Step, kill?: Kill) {
  let commits = 0;
  const watch = kill?.afterCommit
    ? await watchCommits(trial.databaseUrl!, () => ++commits === kill.afterCommit && strike())
    : undefined;
  const child = startCli({ ...trial, ...watch }, args, trial.standIn.environment);
  const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
  const strike = () => {
    if (kill?.databaseToo) killProcessesStartedBy(child);
    child.kill('SIGKILL');
  };
  const timer = kill?.afterMs === undefined ? undefined : setTimeout(strike, kill.afterMs);
  const stop = () => child.kill('SIGTERM');
  await drive?.(child).then(stop, stop);
  child.stdout.resume();
  const [stderr, [code, signal]] = await ended;
  clearTimeout(timer);
  watch?.close();
  return { killed: signal === 'SIGKILL', failure: code === 0 ? undefined : stderr };
}

/** The parent is stopped first, so that it neither starts another nor notices. */
function killProcessesStartedBy(parent: ChildProcess): void {
  if (!parent.kill('SIGSTOP')) return;
  const { stdout } = spawnSync('pgrep', ['-P', `${parent.pid}`], { encoding: 'utf8' });
  for (const id of stdout.match(/\d+/g) ?? []) process.kill(Number(id), 'SIGKILL');
}

async function wasKilled(step: Step, kill: Kill): Promise<boolean> {
  await trial.putBack('before');
  return (await run(step, kill)).killed;
}

/** Yields after each kill. A run that ends before its moment is tried again, a little earlier. */
async function* killsAtMoments(step: Step, durationMs: number) {
  const random = seededRandom(1);
  for (let moment = 0; moment < moments; moment++) {
    const databaseToo = !flags.server && moment % 2 === 1;
    let afterMs = (durationMs * (moment + random.uniform())) / moments;
    while (!(await wasKilled(step, { afterMs, databaseToo }))) afterMs *= 0.9;
    yield;
  }
}

async function* killsAfterCommits(step: Step) {
  for (let afterCommit = 1; await wasKilled(step, { afterCommit }); afterCommit++) yield;
}

/** Nobody can know at once whether Prolific got a bonus, so the command asks for this. */
async function resendAnHourLater({ args }: Step) {
  await trial.inWorkspace(({ db }) =>
    db
      .updateTable('bonuses')
      .set({ sentAt: new Date(0) })
      .execute(),
  );
  await run({ args: [...args, '--resend'] });
}

async function killRepeatedly(step: Step, durationMs: number): Promise<string> {
  const stateNow = () => (step.refreshes ? trial.refreshedState() : trial.state());
  const expected = await stateNow();
  const outcomes = new Map<string, number>();
  for await (const _ of flags.commits
    ? killsAfterCommits(step)
    : killsAtMoments(step, durationMs)) {
    const { failure } = await run(step);
    let outcome = failure ? `the same, saying "${failure.split('\n')[0]}"` : 'the same';
    if (failure !== undefined && step.args[0] === 'hits:bonus') {
      await resendAnHourLater(step);
      outcome = 'the same after --resend';
    }
    const state = await stateNow();
    const parts = Object.keys({ ...state, ...expected });
    const different = parts.filter((part) => state[part] !== expected[part]);
    if (different.length > 0) {
      outcome = `DIFFERENT in ${different.join(', ')} ${failure ?? ''}`;
      process.exitCode = 1;
    }
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  }
  return (
    Array.from(outcomes, ([outcome, count]) => `${count} ${outcome}`).join('; ') || 'no commit'
  );
}

async function check(step: Step): Promise<void> {
  const line = step.args.join(' ').replace(/\S*\//g, '');
  await step.prepare?.();
  await trial.save('before');
  const start = performance.now();
  const { failure } = await run(step);
  const durationMs = performance.now() - start;
  if (failure !== undefined) throw new Error(`${line} fails even undisturbed: ${failure}`);
  if (!line.match(flags.only)) return;
  await trial.save('after');
  console.log(`${line.slice(0, 60)}: ${await killRepeatedly(step, durationMs)}`);
  await trial.putBack('after');
}

const scratch = mkdtempSync(join(tmpdir(), 'dialometer-kills-'));
const trial = new Trial(scratch, await startProlific(), await startJudge(), flags.server);
try {
  await trial.create();
  await trial.save('empty');
  for (const [name, story] of Object.entries(stories)) {
    if (!name.match(flags.story)) continue;
    await trial.putBack('empty');
    for (const step of await story(trial, scratch)) await check(step);
  }
} finally {
  await trial.discard();
  await trial.standIn.close();
  await trial.judge.close();
  rmSync(scratch, { recursive: true });
}
