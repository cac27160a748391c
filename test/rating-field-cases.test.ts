// Files of ratings and scores in the shapes that other tools write.

import { join } from 'node:path';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
let corpora = 0;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

const questionnaire = 'overall-quality';
const fixture = (path: string) => join(import.meta.dirname, 'fixtures/field-cases', path);

async function corpusOf(log: string, map = {}) {
  const corpus = `case-${++corpora}`;
  await importDialogs(workspace, { corpus, questionnaire, map, files: [fixture(log)] });
  return corpus;
}

/** Ratings as "dialog rater value seconds", and scores as "dialog name value". */
async function storedIn(corpus: string) {
  const { rows } = await sql<{ line: string }>`
    select concat_ws(' ', dialog_id, rater_id, value, work_seconds) as line
    from reports.ratings where corpus = ${corpus}
    union all
    select concat_ws(' ', external_id, s.name, value)
    from outside_scores s join dialogs d on d.id = dialog_id join corpora c on c.id = corpus_id
    where c.name = ${corpus}`.execute(workspace.db);
  return rows.map(({ line }) => line).sort();
}

test.each<[string, string, Record<string, string>, string[], string?]>([
  ['qualtrics', 'column-per-dialog.csv', {}, ['d1 p1 4', 'd1 p2 5', 'd2 p1 2']],
  ['qualtrics', 'row-per-dialog.csv', { overall: 'Q1' }, ['d1 p1 4', 'd2 p1 2']],
  ['label-studio', 'export.json', {}, ['d1 1 4 21.5', 'd1 2 5 21.5', 'd2 1 2 21.5'], 'skipped'],
  ['label-studio', 'export.csv', {}, ['d1 1 4 21.5', 'd1 2 5 3']],
  ['rating-missing-in-first-record', 'min.json', {}, ['d2 1 4 20'], 'Empty answers'],
  ['float-ids', 'a.csv b.csv c.csv', {}, ['17 1 4', '17 2 4', '18 1 2'], '"1.0"'],
  ['argilla-flat', 'records.json', {}, ['d1 u1 4'], 'Drafts and discarded'],
  [
    'argilla-flat',
    'records.json',
    { overall: 'overall.responses', rater_id: 'overall.responses.users' },
    ['d1 u1 4'],
  ],
  [
    'mturk-id-from-two-columns',
    'batch.csv',
    { dialog_id: 'Input.id+Input.label' },
    ['7-a W1 4 40', '7-b W1 2 40'],
  ],
  ['potato-state', 'user_state.json', {}, ['d1 r1 4']],
])('the ratings of %s in %s', async (name, files, map, expected, note = '') => {
  const corpus = await corpusOf(`${name}/dialogs.jsonl`);
  const paths = files.split(' ').map((file) => fixture(`${name}/${file}`));
  const { notes } = await importRatings(workspace, { corpus, questionnaire, map, files: paths });
  expect(await storedIn(corpus)).toEqual(expected);
  expect(notes.map(({ note }) => note).join()).toContain(note);
});

test.each([
  ['langfuse-category-as-zero', 'dialogs.jsonl', 'scores.jsonl', ['s1 verdict 1', 's2 verdict 0']],
  ['langfuse-trace-scores', 'traces.jsonl', 'scores.jsonl', ['s1 helpful 0.7']],
  ['langfuse-trace-scores', 'traces.jsonl', 'scores-with-session.jsonl', ['s1 helpful 0.7']],
  [
    'nested-scores',
    'dialogs.jsonl',
    'run.json',
    ['d1 dial_level_pred.efficiency 0.6', 'd1 dial_level_pred.overall 3.2'],
  ],
])('the scores of %s in %s and %s', async (name, log, file, expected) => {
  const corpus = await corpusOf(`${name}/${log}`);
  await importScores(workspace, { corpus, files: [fixture(`${name}/${file}`)] });
  expect(await storedIn(corpus)).toEqual(expected);
});

test.each<[string, Record<string, string>, string[]]>([
  ['wrapped-records/tau2.json', {}, ['reward 1']],
  ['nested-turn-lists/conture.json', { 'rating.overall': 'dialog_ratings.*.overall' }, ['3', '4']],
  [
    'row-per-rater-duplicates/rated.json',
    { transcript: 'context', 'rating.overall': 'overall' },
    ['2', '4', '4'],
  ],
])('what the log %s itself says', async (log, map, expected) => {
  const stored = await storedIn(await corpusOf(log, map));
  expect(new Set(stored.map((line) => line.split(' ')[0])).size).toBe(1);
  expect(stored.map((line) => line.replace(/^\S+ /, ''))).toEqual(expected);
});

test("a judge's verdicts are numbers, and its reasons are left out", async () => {
  const corpus = await corpusOf('qualtrics/dialogs.jsonl');
  const verdicts =
    'dialog_id,verdict,solved,why\nd1,PASS,Not resolved,It went well\nd2,fail,partially,Rude\n';
  await importScores(workspace, { corpus, files: [workspace.write('judge.csv', verdicts)] });
  expect(await storedIn(corpus)).toEqual([
    'd1 solved 0',
    'd1 verdict 1',
    'd2 solved 0.5',
    'd2 verdict 0',
  ]);
});

test("a survey's previews and its questions about the rater are passed over", async () => {
  const corpus = await corpusOf('qualtrics/dialogs.jsonl');
  const survey =
    'StartDate,Status,ResponseId,age,d1_overall,d2_overall\nx,Survey Preview,R_1,9,1,1\nx,IP Address,R_2,41,4,\n';
  const files = [workspace.write('survey.csv', survey)];
  await importRatings(workspace, { corpus, questionnaire, files });
  expect(await storedIn(corpus)).toEqual(['d1 R_2 4']);
});

test('a list holds the answers of several raters', async () => {
  const corpus = await corpusOf('qualtrics/dialogs.jsonl');
  const record = {
    id: 'd1',
    votes: [
      { by: 'ann', stars: 4 },
      { by: 'bob', stars: 2 },
    ],
  };
  const files = [workspace.write('votes.json', JSON.stringify(record))];
  const map = { overall: 'votes.*.stars', rater_id: 'votes.*.by' };
  await importRatings(workspace, { corpus, questionnaire, files, map });
  expect(await storedIn(corpus)).toEqual(['d1 ann 4', 'd1 bob 2']);
});
