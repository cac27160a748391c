// What the commands say to someone who is new to them.

import { join } from 'node:path';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { importAndLabel } from '@dialometer/pipeline/run';
import { workspaceStatus } from '@dialometer/pipeline/status/status';
import { writeReport } from '@dialometer/web/report/write-report';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { jsonLines } from './support/log-files.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

test('an import with ratings leads to the scores of the rated question alone', async () => {
  const chats = Array.from({ length: 10 }, (_, index) => ({
    id: `chat-${index}`,
    messages: [
      { role: 'user', content: `Where is parcel ${index}?` },
      { role: 'assistant', content: 'On its way.' },
    ],
    stars: 1 + (index % 5),
  }));
  const log = workspace.write('log.jsonl', jsonLines(...chats));
  const imported = await runCli(workspace, ['corpus:import', log, '--map', 'rating.success=stars']);
  expect(imported.stdout).toContain('Next: dialometer run');
  expect(imported.stdout).not.toContain('hits:publish');

  const { stdout } = await runCli(workspace, ['systems:score']);
  expect(stdout).toContain('Scores for "success"');
  expect(stdout).not.toContain('understanding');
});

test('run without ratings says only what to do, and names the way in for pass and fail', async () => {
  const chats = numberedDialogs(4);
  const out = join(workspace.directory, 'report.html');
  const run = (...args: string[]) =>
    runCli(workspace, ['run', ...args, '--corpus', 'verdicts', '--out', out]);
  const { stdout } = await run(workspace.write('chats.jsonl', jsonLines(...chats)));
  expect(stdout).toContain('hits:publish');
  expect(stdout).not.toMatch(/Agreement|model|Rank/);

  const rows = ['pass', 'FAIL', 'yes', '0'].map((verdict, at) => `${chats[at].id},${verdict}`);
  const verdicts = workspace.write('verdicts.csv', ['id,verdict', ...rows].join('\n'));
  expect((await run('--ratings', verdicts)).stderr).toContain('--questionnaire pass-fail');
  expect((await run('--ratings', verdicts, '--questionnaire', 'pass-fail')).stdout).toContain(
    '50%',
  );
});

test('run sends the options for a file of ratings to the step that has them', async () => {
  const ratings = [workspace.write('odd.csv', 'a,b\n1,2')];
  await importDialogs(workspace, { corpus: 'odd', dialogs: numberedDialogs(1) });
  await expect(importAndLabel(workspace, { corpus: 'odd', ratings })).rejects.toMatchObject({
    remedy: expect.stringContaining('Give such options to `importRatings('),
  });
});

test('a report whose ratings are all too fast says so, and awaits none', async () => {
  const [corpus, dialogs] = ['hasty', numberedDialogs(4)];
  await importDialogs(workspace, { corpus, dialogs });
  await importRatings(workspace, {
    corpus,
    ratings: dialogs.map(({ id }) => ({
      dialogId: id,
      question: 'success',
      value: 4,
      workSeconds: 0.1,
    })),
  });
  const { checks } = await writeReport(workspace, {
    corpus,
    out: join(workspace.directory, 'hasty.html'),
  });
  expect(checks[0].detail).toBe('The ratings so far are not used.');
  expect(checks.at(-1)).toMatchObject({ state: 'doubtful', next: { step: 'findVerdicts' } });
});

test('status shows a batch under its own questionnaire alone', async () => {
  const [corpus, dialogs] = ['asked-twice', numberedDialogs(4)];
  await importDialogs(workspace, { corpus, dialogs });
  const ratings = dialogs.map(({ id }) => ({ dialogId: id, question: 'success', value: 1 }));
  await importRatings(workspace, { corpus, ratings, questionnaire: 'pass-fail' });
  await publishHits(workspace, { corpus, sample: 2, questionnaire: 'agent' });
  const own = (await workspaceStatus(workspace)).corpora.filter((one) => one.corpus === corpus);
  expect(own.map(({ questionnaire, batches }) => [questionnaire.id, batches.length])).toEqual([
    ['agent', 1],
    ['pass-fail', 0],
  ]);
});
