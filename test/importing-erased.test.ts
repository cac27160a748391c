import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { databaseFolder } from '@dialometer/pipeline/workspace/layout';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { numberedDialogs } from './support/direct-batch.ts';
import { jsonLines, survey } from './support/log-files.ts';
import { testWorkspace } from './support/workspace.ts';

const user = 'zelda9';
const turns = [{ speaker: 'user' as const, text: 'zelda is my name' }];
const messages = [{ role: 'user', content: 'zelda is my name' }];
const log = jsonLines(
  { id: 'zelda-1', user, messages },
  { id: 'zelda-2', metadata: { user_id: user }, messages },
  { id: 'zelda-3', safety_identifier: user, messages },
  { metadata: { customer: { id: user } }, messages },
  {
    id: 'other',
    user: 'u1',
    metadata: { order: 'u9' },
    messages: [{ role: 'user', content: 'hi' }],
  },
);

function filesWith(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const file = join(folder, name);
    return statSync(file).isFile() && readFileSync(file).includes(text);
  });
}

test('an erased user is in no file of the embedded database, and stays out', async ({
  onTestFinished,
}) => {
  const workspace = await testWorkspace('embedded');
  onTestFinished(() => workspace.close());
  const folder = databaseFolder(workspace.directory);
  const corpus = 'calls';
  const files = [workspace.write('log.jsonl', log)];
  const rate = () =>
    importRatings(workspace, {
      corpus,
      questionnaire: survey,
      files: [
        workspace.write(
          'r.csv',
          'dialog_id,rater_id,overall,comment\nzelda-1,ann,1,zelda\nzelda-4,ann,2,\nd1,ann,4,\n',
        ),
      ],
    });
  await importDialogs(workspace, { corpus, dialogs: numberedDialogs(3) });
  await backUp(workspace);
  await importDialogs(workspace, { corpus, files });
  await importDialogs(workspace, { corpus: 'pilot', files });
  // One logs in after a rater has seen the start, and one changes accounts.
  const anonymous = { id: 'zelda-4', turns };
  await importDialogs(workspace, {
    corpus,
    dialogs: [anonymous, { id: 'zelda-5', user: 'u2', otherUsers: [user], turns }],
  });
  await rate();
  await importDialogs(workspace, {
    corpus,
    dialogs: [{ id: 'zelda-4', user, turns: [...turns, ...turns] }],
  });
  await validateLabels(workspace, { corpus });
  await scoreSystems(workspace, { corpus, by: ['user_id'] });
  // As in any database that has been in use, a segment of the log waits to be used again.
  await sql`select pg_switch_wal()`.execute(workspace.db);
  await sql`checkpoint`.execute(workspace.db);
  const { file } = await backUp(workspace);
  expect(filesWith(folder, 'zelda').join()).toMatch(/base.*pg_wal|pg_wal.*base/);

  const erase = (name?: string, id = user) =>
    removeDialogs(workspace, { corpus: name, user: id, confirm: () => true });
  await expect(erase(corpus, 'u9')).rejects.toThrow('no dialogs of user');
  expect(await erase(corpus)).toMatchObject({
    dialogs: 6,
    ratings: 3,
    backups: [file],
    otherCorpora: ['pilot'],
  });
  expect(await erase()).toMatchObject({ corpus: 'pilot', dialogs: 4, otherCorpora: [] });
  expect(await importDialogs(workspace, { corpus, files })).toMatchObject({
    added: 0,
    alreadyHad: 1,
  });
  expect(await importDialogs(workspace, { corpus, dialogs: [anonymous] })).toMatchObject({
    added: 0,
  });
  expect(await rate()).toMatchObject({ added: 0, alreadyHad: 1, skipped: 0 });
  await sql`checkpoint`.execute(workspace.db);
  expect(filesWith(folder, 'zelda')).toEqual([]);

  const startedAt = new Date(Date.now() + 60_000).toISOString();
  const returned = { id: 'new', user, startedAt, turns };
  expect(await importDialogs(workspace, { corpus, dialogs: [returned] })).toMatchObject({
    added: 1,
  });
});
