// Runs the commands of the week in docs/guide.md in order, and plays the people in between.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProlific } from '@dialometer/sandbox/prolific/stand-in';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { expect, onTestFinished, test } from 'vitest';
import { browserFor, closeBrowser, hasBrowser } from './support/browser.ts';
import { runCli, startCli } from './support/cli.ts';
import { documentedCommands } from './support/documented-commands.ts';
import { Rater } from './support/rater.ts';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

const calls = [
  ...simulatedDialogs({ count: 900, seed: 5, errorRates: { v1: 0.4, v2: 0.1, v3: 0.2 } }),
];
const callsOf = (version: string) => calls.filter(({ dialog }) => dialog.system === version);
const trueRating = ({ id }) => calls.find(({ dialog }) => dialog.id === id).trueRating;

function expectHonest({ system, goodShare: { low, high } }) {
  const truth =
    callsOf(system).filter((call) => call.trueRating >= 4).length / callsOf(system).length;
  expect(low).toBeLessThan(truth);
  expect(high).toBeGreaterThan(truth);
  expect(high - low).toBeLessThan(0.35);
}

async function rateOverHttp(link: string, hits: number) {
  const colleague = new Rater();
  for (let hit = 0; hit < hits; hit++) await colleague.finish(await colleague.start(link));
}

async function rateInBrowser(link: string, hits: number) {
  const page = await (await browserFor({})).newPage();
  onTestFinished(closeBrowser);
  const press = (button) => Promise.all([page.waitForEvent('load'), button.click()]);
  for (let hit = 0; hit < hits; hit++) {
    await page.goto(link);
    await press(page.locator('form button'));
    for (const mostly = page.getByLabel('Mostly'); await mostly.count(); ) {
      await mostly.check();
      await press(page.locator('form button'));
    }
  }
}

test.each(databaseKinds)(
  'the week of the guide, on the %s database',
  { timeout: 300_000 },
  async (kind) => {
    const workspace = await testWorkspace(kind);
    const standIn = await startProlific();
    onTestFinished(() => standIn.close().then(workspace.close));
    const { directory } = workspace;
    const read = (file: string) => readFileSync(join(directory, file), 'utf8');
    const remaining = documentedCommands('docs/guide.md', 'A week');

    /** The guide's next command, with its files in our folder and its address on loopback. */
    function next(name: string, more: string[]) {
      const args = remaining.shift();
      expect(args[0]).toBe(name);
      const local = (arg: string) =>
        /^[.\w/]+\.(jsonl?|html|csv)$/.test(arg)
          ? join(directory, arg.replace('.dialometer/', ''))
          : arg.replace('https://rate.example.org', origin);
      return [...args.map(local), ...more];
    }

    async function run(name: string, ...more: string[]) {
      const { stdout, stderr, exitCode } = await runCli(
        { ...workspace, cwd: directory },
        next(name, more),
        standIn.environment,
      );
      expect(exitCode, stdout + stderr).toBe(0);
      return more.includes('--json') ? JSON.parse(stdout) : stdout;
    }

    let origin = '';
    for (const version of ['v1', 'v2', 'v3']) {
      const lines = callsOf(version).map(({ dialog }) =>
        JSON.stringify({ ...dialog, system: undefined }),
      );
      workspace.write(`${version}.jsonl`, lines.join('\n'));
    }

    // Monday
    expect(await run('corpus:import')).toContain('300');
    expect(await run('corpus:import', '--json')).toMatchObject({ added: 300 });
    await run('corpus:import');

    // Tuesday
    await run('workspace:init');
    await run('hits:preview', '--out', join(directory, 'preview.html'));
    expect(read('preview.html')).toContain('How well did the assistant help the user?');
    await run('masking:preview');
    const pilot = await run('hits:publish', '--json');
    const server = startCli(
      workspace,
      next('serve', ['--port', '0', '--json']),
      standIn.environment,
    );
    onTestFinished(() => void server.kill());
    origin = new URL(JSON.parse((await once(server.stdout, 'data'))[0]).url).origin;
    const link = origin + new URL(pilot.link).pathname;
    await (hasBrowser ? rateInBrowser : rateOverHttp)(link, pilot.hits);
    await rateOverHttp(link, pilot.hits);
    await run('hits:close');
    // These colleagues took no time at all to read.
    expect((await run('labels:validate', '--json')).ratings).toEqual({
      total: 20,
      used: 0,
      excluded: 20,
    });
    workspace.write(
      'questionnaire.json',
      read('questionnaire.json').replace('help the user', 'solve the problem'),
    );

    // Wednesday
    await run('hits:plan');
    expect(await run('hits:rehearse')).toMatch(/simulated/i);
    const { batch, cost } = await run(
      'hits:publish',
      '--endpoint',
      standIn.endpoint,
      '--yes',
      '--json',
    );
    await playRaters(workspace, { batch, standIn, trueRating, seed: 1 });

    // Thursday
    await run('hits:collect');
    const { ratings, questions } = await run('labels:validate', '--json');
    expect(ratings.excluded).toBeGreaterThan(0);
    expect(questions[0].alpha).toBeGreaterThan(0.7);
    await run('hits:review', '--yes');
    expect(standIn.account.spentCents).toBeCloseTo(cost.totalCents, -2.5);
    expect([...standIn.account.submissions.values()].map(({ status }) => status)).toEqual(
      Array(60).fill('APPROVED'),
    );
    await run('hits:close');

    // Friday
    (await run('run', '--json')).systems.forEach(expectHonest);
    await run('labels:export');
    expect(read('labels.csv').trim().split('\n')).toHaveLength(1 + 600);
    await run('db:backup');

    // A week later
    const later = await run('run', '--json');
    expect(later.imported).toEqual({ dialogs: 300, ratings: 0 });
    expect(later.systems[2]).toMatchObject({
      basis: 'model',
      goodShare: { low: null },
    });
    const third = await run('hits:publish', '--json');
    await playRaters(workspace, { batch: third.batch, trueRating, seed: 2 });
    const { systems } = await run('run', '--json');
    expect(systems.map(({ system }) => system)).toEqual(['v1', 'v2', 'v3']);
    systems.forEach(expectHonest);
    expect(await run('status')).toContain('the labels are up to date');
    expect(remaining).toEqual([]);
  },
);
