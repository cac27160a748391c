// Runs the commands that each page of the manual shows, in order.
// The guide has a test of its own, in week.test.ts.

import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '@dialometer/core/installation';
import { seededRandom } from '@dialometer/core/random';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { startProlific } from '@dialometer/sandbox/prolific/stand-in';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from './support/cli.ts';
import { complaintAbout, documentedCommands, shellWords } from './support/documented-commands.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const calls = [
  ...simulatedDialogs({ count: 600, seed: 3, idPrefix: 'c', errorRates: { v1: 0.4, v2: 0.05 } }),
];
const trueRating = ({ id }) => calls.find(({ dialog }) => dialog.id === id).trueRating;

/** The files that the pages speak of. */
function writeFiles(folder: string) {
  const write = (name: string, lines: string[]) =>
    writeFileSync(join(folder, name), lines.join('\n'));
  const startedAt = new Date(Date.now() - 86_400_000).toISOString();
  const dialogs = calls.map(({ dialog }, index) => ({
    ...dialog,
    startedAt,
    user: `u${index % 200}`,
  }));
  const linesOf = (chosen) => chosen.map((dialog) => JSON.stringify(dialog));
  // Shuffled, so that the rated ones are a random sample of the log.
  write('dialogs.jsonl', linesOf(seededRandom(2).shuffle(dialogs)));
  for (const version of ['v1', 'v2']) {
    write(`${version}.jsonl`, linesOf(dialogs.filter(({ system }) => system === version)));
  }
  const random = seededRandom(1);
  const ratings = calls.slice(0, 200).flatMap(({ dialog, trueRating }) =>
    ['A17', 'A18', 'A19'].map((rater) => {
      const value = Math.max(1, Math.min(5, Math.round(trueRating + 0.6 * random.normal())));
      return `${dialog.id},${rater},success,${value},${random.pick([4, 80, 90, 100, 110])}`;
    }),
  );
  write('ratings.csv', ['dialog_id,rater_id,question,value,work_seconds', ...ratings]);
  write('judge.csv', [
    'dialog_id,judge',
    ...calls.map((call) => `${call.dialog.id},${call.trueRating}`),
  ]);
  write('guidance.md', ['A call that ends with the wrong bus has failed.']);
  write('answers.csv', ['dialog_id,value', 'c19,5']);
  write('turns.csv', ['Call,Side,Words', 't1,A,Where to?', 't1,B,the airport']);
  const builtIn = join(packageRoot, 'schemas/questionnaires/task-success.json');
  write('questionnaire.json', [readFileSync(builtIn, 'utf8')]);
}

const files = mkdtempSync(join(tmpdir(), 'dialometer-manual-'));
let labelled: TestWorkspace;

beforeAll(async () => {
  writeFiles(files);
  labelled = await testWorkspace();
  await importDialogs(labelled, { files: [join(files, 'dialogs.jsonl')] });
  await importRatings(labelled, { files: [join(files, 'ratings.csv')] });
  await validateLabels(labelled);
  await autolabel(labelled);
  await labelled.db.destroy();
});

afterAll(async () => {
  await labelled.close();
  rmSync(files, { recursive: true });
});

const FROM_NOTHING = ['README.md', 'docs/importing.md'];
const AFTER_PAID_WORK = 'docs/paying.md';
const ASKING = ['hits:publish', 'hits:topup', 'hits:review', 'hits:bonus', 'judge:run'];

const pages = ['README.md', ...readdirSync(join(packageRoot, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md') && !['docs/guide.md', 'docs/commands.md'].includes(page))
  .filter((page) => documentedCommands(page).length > 0);

function workspaceFor(page: string) {
  return testWorkspace('embedded', FROM_NOTHING.includes(page) ? undefined : labelled.directory);
}

test.each(pages)('the commands of %s work, and suggest only commands that exist', async (page) => {
  const workspace = await workspaceFor(page);
  const standIn = await startProlific();
  const judge = await startJudge();
  onTestFinished(() => standIn.close().then(judge.close).then(workspace.close));
  const { endpoint, environment } = standIn;
  const user = { ...workspace, cwd: files };

  async function ratersWork() {
    const { batch, platform } = (await hitStatus(workspace)).batches.at(-1) ?? {};
    const crowd = {
      batch,
      trueRating,
      seed: 1,
      standIn: platform === 'prolific' ? standIn : undefined,
    };
    if (batch) await playRaters(workspace, crowd);
  }

  async function runAndStop(target, args: string[]) {
    const child = startCli(target, args, environment);
    const exit = once(child, 'exit');
    await Promise.race([once(child.stdout, 'data'), exit]);
    await ratersWork();
    child.kill();
    expect(await exit, args.join(' ')).toEqual([0, null]);
  }

  async function run(args: string[]) {
    const isPaid = args[0] === 'hits:publish' && args.includes('prolific');
    const consent = ASKING.includes(args[0]) ? ['--yes'] : [];
    const given = [...args, ...(isPaid ? ['--endpoint', endpoint] : []), ...consent];
    if (args[0] === 'judge:run') given[args.indexOf('--endpoint') + 1] = judge.endpoint;
    const { stdout, stderr, exitCode } = await runCli(user, given, {
      ...environment,
      ...judge.environment,
    });
    expect(exitCode, `${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
    for (const [, line] of stdout.matchAll(/^[\w ]+: dialometer ([^(\n]*)/gm)) {
      expect(shellWords(line)).toContain('--workspace');
      expect(complaintAbout(shellWords(line))).toEqual([]);
    }
  }

  if (page === AFTER_PAID_WORK) {
    const confirm = async () => true;
    await publishHits(workspace, {
      platform: 'prolific',
      sample: 10,
      endpoint,
      environment,
      confirm,
    });
    await ratersWork();
  }
  for (const args of documentedCommands(page)) {
    if (args[0] === 'serve') await runAndStop(user, [...args, '--port', '0']);
    else if (args[0] !== 'worker') await run(args);
    else if (databaseKinds.includes('server')) {
      const onServer = await testWorkspace('server');
      await runAndStop(onServer, args).finally(onServer.close);
    }
  }
});

test('the extension that the manual shows reads, excludes and learns', async () => {
  const workspace = await testWorkspace();
  const page = readFileSync(join(packageRoot, 'docs/library.md'), 'utf8');
  const [, source] = /```js\n(.*?)```/s.exec(page);
  const { readers, rules, learners } = await import(workspace.write('mine.mjs', source));
  onTestFinished(workspace.close);

  const tickets = workspace.write('tickets.csv', 'ticket,body\n1,Hi\n1,Hello?\n2,Thanks\n3,Bye');
  expect(await importDialogs(workspace, { files: [tickets], readers })).toMatchObject({ added: 3 });
  const ratings = 'dialog_id,rater_id,value,work_seconds\n1,a,1,60\n2,a,5,60\n3,a,5,2000';
  await importRatings(workspace, { files: [workspace.write('ratings.csv', ratings)] });
  expect((await validateLabels(workspace, { ownRules: rules })).ratings.excluded).toBe(1);
  expect(await autolabel(workspace, { method: learners[0] })).toMatchObject({
    method: 'short-is-good',
  });
});
