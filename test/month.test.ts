// Runs the commands of the month in docs/guide.md in order, and plays the people.

import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli, startCli } from './support/cli.ts';
import { documentedCommands } from './support/documented-commands.ts';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

const DAY_MS = 86_400_000;
const [DAYS, FIRST_BAD_DAY] = [23, 18];
const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
const noonOf = (day: number) => new Date(today - (DAYS - day + 0.5) * DAY_MS).toISOString();

test('the month of the guide', { timeout: 300_000 }, async () => {
  const workspace = await testWorkspace(databaseKinds.at(-1));
  onTestFinished(workspace.close);
  const user = { ...workspace, cwd: workspace.directory };
  const read = (file: string) => readFileSync(join(user.cwd, file), 'utf8');
  const remaining = documentedCommands('docs/guide.md', 'A month');
  const ratings = new Map<string, number>();
  const crowd = { trueRating: ({ id }) => ratings.get(id), carelessShare: 0 };

  function log(file: string, day: number, errorRate: number, count = 20) {
    const shape = { count, seed: ratings.size + 1, idPrefix: file, errorRates: { any: errorRate } };
    const lines = Array.from(simulatedDialogs(shape), ({ dialog, trueRating }) => {
      ratings.set(dialog.id, trueRating);
      return JSON.stringify({ ...dialog, system: undefined, startedAt: noonOf(day) });
    });
    return workspace.write(file, lines.join('\n'));
  }
  const logDay = (day: number) => log(`logs/${day}.jsonl`, day, day < FIRST_BAD_DAY ? 0.05 : 0.6);

  async function run(args = remaining.shift(), expected = 0) {
    const { stdout, stderr, exitCode } = await runCli(user, args);
    expect(exitCode, `${args.join(' ')}\n${stdout}${stderr}`).toBe(expected);
    return stdout;
  }

  // The first day
  mkdirSync(join(user.cwd, 'logs'));
  logDay(1);
  await run();
  expect(await run()).toContain('10 dialogs of each day');
  const server = startCli(user, [...remaining.shift(), '--port', '0']);
  const exit = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exit;
  });
  await once(server.stdout, 'data');
  const cron = remaining.shift();
  const colleagueRates = () => playRaters(workspace, { ...crowd, batch: 1, seed: 1 });
  await colleagueRates();
  logDay(2);
  await run(cron);
  expect(await colleagueRates()).toBe(2);

  // The third week. The nights until then skip the report, which would take most of the time.
  for (let day = 3; day <= DAYS; day++) {
    await importDialogs(workspace, { files: [logDay(day)], system: 'v1' });
    await collectHits(workspace);
    expect(await colleagueRates()).toBe(2);
  }
  await run(cron, 2);
  expect(read('summary.md')).toContain(noonOf(FIRST_BAD_DAY).slice(0, 10));
  expect(await run()).toContain(noonOf(DAYS).slice(0, 10));

  // The fourth week
  log('v2.jsonl', DAYS, 0.05, 200);
  await run();
  expect(await run()).toContain('In round 1 of at most');
  await playRaters(workspace, { ...crowd, batch: 2, seed: 2 });
  await vi.waitFor(
    async () => expect((await hitStatus(workspace)).batches[1].state).toBe('closed'),
    { timeout: 100_000, interval: 500 },
  );
  expect(await run()).toContain('v2 is better than v1');
  await run(remaining.shift().map((arg) => arg.replace('$GITHUB_STEP_SUMMARY', 'check.md')));
  expect(read('check.md')).toMatch(/pass/i);
  expect(remaining).toEqual([]);
});
