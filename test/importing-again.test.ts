// Logs and ratings that come back: repeated, longer, without ids, or after an upgrade.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Dialog, Turn } from '@dialometer/core/dialog';
import { exportDialogs } from '@dialometer/pipeline/export/export-dialogs';
import { exportLabels } from '@dialometer/pipeline/export/export-labels';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { previewDialogs } from '@dialometer/pipeline/import/preview';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { booksOf, campaignOn } from './support/campaign.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { jsonLines, survey } from './support/log-files.ts';
import { rowCounts } from './support/row-counts.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const turnsOf = (...texts: string[]): Turn[] =>
  texts.map((text, index) => ({ speaker: index % 2 ? 'system' : 'user', text }));
const chat = (...texts: string[]) => ({ turns: turnsOf(...texts) });
const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

const load = (corpus: string, files: Record<string, object[]>) =>
  importDialogs(workspace, {
    corpus,
    files: Object.entries(files).map(([name, lines]) => workspace.write(name, jsonLines(...lines))),
  });
const rate = (corpus: string, files: Record<string, string>, options = {}) =>
  importRatings(workspace, {
    corpus,
    questionnaire: survey,
    files: Object.entries(files).map(([name, text]) => workspace.write(name, text)),
    ...options,
  });
async function written(
  write: typeof exportDialogs | typeof exportRatings | typeof exportLabels,
  corpus: string,
) {
  const out = join(workspace.directory, 'out.jsonl');
  await write(workspace, { corpus, out });
  return readFileSync(out, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

describe('logs without ids', () => {
  const day = (name: string) => [
    ...times(15, () => chat('hi', 'Hello.')),
    ...times(25, () => chat('agent!', 'Sorry?')),
    ...times(60, (index) => chat('hi', 'Hello.', `${name} order ${index}`, 'Done.')),
  ];

  test('keep their failures, on every day, and add nothing when they come again', async () => {
    const [monday, tuesday] = [day('monday'), day('tuesday')];
    const corpus = 'daily';
    expect(await load(corpus, { 'mon.jsonl': monday })).toMatchObject({ added: 100 });
    expect(await load(corpus, { 'copy.jsonl': monday.toReversed() })).toMatchObject({
      added: 0,
      alreadyHad: 100,
    });
    expect(await load(corpus, { 'tue.jsonl': tuesday })).toMatchObject({ added: 100, grown: 0 });
    const week = [...monday, ...tuesday, ...day('wednesday')];
    expect(await load(corpus, { 'week.jsonl': week })).toMatchObject({ added: 100, grown: 0 });
    const all = { 'mon.jsonl': monday, 'tue.jsonl': tuesday, 'week.jsonl': week };
    expect(await load(corpus, all)).toMatchObject({ added: 0 });
    expect(await load('at-once', all)).toMatchObject({ added: 300 });
  });

  test('keep the failures of an outage, and of the days after it', async () => {
    const outage = times(30, () => chat('agent!', 'Sorry?'));
    const logs = { monday: day('monday'), outage, wednesday: day('wednesday') };
    for (const [name, log] of Object.entries(logs)) {
      const { added } = await load('outage', { [`${name}.jsonl`]: log });
      expect(added, name).toBe(log.length);
    }
    const again = { 'outage.jsonl': outage, 'week.jsonl': Object.values(logs).flat() };
    expect(await load('outage', again)).toMatchObject({ added: 0 });
  });

  test('tell another day of a phone menu from a log that is written on', async () => {
    const calls = (...keys: string[]) => keys.map((key) => chat(key, 'Putting you through.'));
    const monday = calls(...'1121311232');
    await load('menu', { 'mon.jsonl': monday });
    const longer = [...monday, ...calls(...'3211')];
    expect(await load('menu', { 'mon.jsonl': longer })).toMatchObject({ added: 4 });
    expect(await load('menu', { 'tue.jsonl': calls(...'22221113332') })).toMatchObject({
      added: 11,
    });
  });

  test("do not take yesterday's short chat for the start of today's", async () => {
    await load('short', { 'mon.jsonl': [chat('hi', 'Hello.'), chat('a', 'b')] });
    const tuesday = [chat('hi', 'Hello.', 'more', 'Done.'), chat('c', 'd')];
    expect(await load('short', { 'tue.jsonl': tuesday })).toMatchObject({ added: 2, grown: 0 });
  });

  test('let a chat grow in a log that is written on', async () => {
    const before = [chat('a', 'b'), chat('c', 'd'), chat('hi', 'Hello.')];
    const after = [...before.slice(0, 2), chat('hi', 'Hello.', 'more', 'Done.'), chat('e', 'f')];
    await load('written-on', { 'log.jsonl': before });
    expect(await load('written-on', { 'log.jsonl': after })).toMatchObject({ added: 1, grown: 1 });
    expect(await load('written-on', { 'a.jsonl': before, 'b.jsonl': after })).toMatchObject({
      added: 0,
      grown: 0,
    });
    expect(await written(exportDialogs, 'written-on')).toHaveLength(4);
  });

  test('count files of one chat each', async () => {
    const files = Object.fromEntries(times(3, (index) => [`${index}.jsonl`, [chat('a', 'b')]]));
    expect(await load('folder', files)).toMatchObject({ added: 3 });
    expect(await load('folder', files)).toMatchObject({ added: 0 });
  });
});

describe('a dialog that grew', () => {
  const short = { id: 'a', ...chat('hi', 'Hello.') };
  const long = { id: 'a', user: 'logged-in', ...chat('hi', 'Hello.', 'refund', 'No.') };
  const other = { id: 'b', ...chat('yes', 'Good.') };

  test('takes the place of the shorter one, whose ratings and scores stay behind', async () => {
    const corpus = 'grown';
    const ratings = { 'r.csv': 'dialog_id,rater_id,overall\na,ann,5\na,,5\nb,ann,4\n' };
    await load(corpus, { 'mon.jsonl': [short, other] });
    await rate(corpus, ratings);
    await importScores(workspace, { corpus, scores: [{ dialogId: 'a', name: 'judge', value: 1 }] });
    await validateLabels(workspace, { corpus });
    const result = await load(corpus, { 'tue.jsonl': [long, other] });
    expect(result).toMatchObject({ added: 0, grown: 1, alreadyHad: 1 });
    expect(result.notes.map(({ note }) => note).join()).toMatch(/ratings of 1 dialog.*scores of 1/);
    expect(await load(corpus, { 'mon.jsonl': [short] })).toMatchObject({ added: 0, grown: 0 });
    expect(await written(exportDialogs, corpus)).toMatchObject([other, long]);

    expect(await rate(corpus, ratings)).toMatchObject({ added: 0, alreadyHad: 3 });
    await validateLabels(workspace, { corpus });
    expect(await written(exportLabels, corpus)).toMatchObject([{ dialog_id: 'b' }]);
    expect((await scoreSystems(workspace, { corpus })).systems).toMatchObject([
      { dialogs: 2, rated: 1 },
    ]);
    const exported = await written(exportRatings, corpus);
    expect(exported.map((row) => row.excluded_by)).toEqual([null, 'outgrown', 'outgrown']);
    expect(await rate(corpus, { 'e.jsonl': jsonLines(...exported) })).toMatchObject({ added: 0 });
    expect(await rate(corpus, { 'n.csv': 'dialog_id,rater_id,overall\na,ann,1\n' })).toMatchObject({
      added: 1,
    });

    expect(await removeDialogs(workspace, { corpus, confirm: () => true })).toMatchObject({
      dialogs: 2,
      ratings: 4,
    });
    expect(await rowCounts(workspace)).toMatchObject({ outgrown_dialogs: 0, outside_scores: 0 });
  });

  test('leaves no interval where it is the failures that go on, until they are sampled', async () => {
    const corpus = 'came-back';
    const first = times(120, (index) => ({ id: `d${index}`, ...chat(`hi ${index}`, 'Hello.') }));
    const grownWhere = (grows: (index: number) => boolean) =>
      first.map((dialog, index) =>
        grows(index) ? { ...dialog, ...chat(`hi ${index}`, 'Hello.', 'still broken') } : dialog,
      );
    const sample = (rater: string, from: number) => ({
      [`${rater}.csv`]: [
        'dialog_id,rater_id,overall',
        ...times(40, (at) => `d${3 * at + from},${rater},${(3 * at + from) % 2 ? 5 : 1}`),
      ].join('\n'),
    });
    const score = async () => (await scoreSystems(workspace, { corpus })).systems[0];
    await load(corpus, { 'mon.jsonl': first });
    await rate(corpus, sample('ann', 0));

    await load(corpus, { 'tue.jsonl': grownWhere((index) => index === 0) });
    expect(await score()).toMatchObject({ basis: 'sample', unreached: 1 });
    await load(corpus, { 'wed.jsonl': grownWhere((index) => index % 2 === 0) });
    expect(await score()).toMatchObject({ basis: 'partial', goodShare: { low: null } });
    await rate(corpus, sample('bob', 1));
    expect(await score()).toMatchObject({
      basis: 'sample',
      goodShare: { estimate: expect.closeTo(0.5, 1) },
    });
  });

  test('while a batch shows it still earns its raters their pay', async ({ onTestFinished }) => {
    const dialogs = numberedDialogs(4);
    const { corpus, step, standIn, publish, work } = await campaignOn(workspace, 'prolific', {
      dialogs,
    });
    onTestFinished(() => standIn.close());
    await publish();
    const longer = dialogs
      .slice(0, 3)
      .map((dialog) => ({ ...dialog, turns: [...dialog.turns, ...long.turns] }));
    expect(await importDialogs(workspace, { corpus, dialogs: longer })).toMatchObject({ grown: 3 });
    await work();
    await reviewHits(workspace, { ...step, withhold: ['no-work'] });
    expect(booksOf(standIn).submissions.map(({ status }) => status)).toEqual(
      times(4, () => 'APPROVED'),
    );
    expect(await written(exportLabels, corpus)).toMatchObject([{ dialog_id: 'd4' }]);
  });

  test('is stored once if all its lengths come in one import', async () => {
    const before = await rowCounts(workspace);
    expect(await load('lengths', { 'a.jsonl': [short, long, short] })).toMatchObject({ added: 1 });
    expect(await written(exportDialogs, 'lengths')).toMatchObject([long]);
    expect((await rowCounts(workspace)).transcripts).toBe(before.transcripts! + 1);
  });

  test('is not one that starts alike at another time', async () => {
    await load('reused', { 'a.jsonl': [{ ...short, startedAt: '2027-01-01T10:00:00Z' }] });
    const later = { ...long, startedAt: '2027-01-02T10:00:00Z' };
    await expect(load('reused', { 'b.jsonl': [later] })).rejects.toThrow('other content');
  });

  test('is joined from the exports of two days', async () => {
    const excerpt = (startedAt: string, ...texts: string[]) => ({
      dialogs: [
        {
          id: 's',
          startedAt,
          isExcerpt: true,
          turns: turnsOf(...texts).map((turn) => ({ ...turn, start: 0 })),
        },
      ],
      corpus: 'midnight',
    });
    const days = [
      excerpt('2027-01-01T23:59:00Z', 'a', 'b'),
      excerpt('2027-01-02T00:01:00Z', 'c', 'd'),
    ];
    for (const day of [days[1], days[0], days[1], days[0]]) await importDialogs(workspace, day!);
    const [{ startedAt, turns }] = (await written(exportDialogs, 'midnight')) as [Dialog];
    expect(startedAt).toBe('2027-01-01T23:59:00.000Z');
    expect(turns.map(({ text, start }) => `${text}${start}`)).toEqual(['a0', 'b0', 'c120', 'd120']);
    const nextWeek = excerpt('2027-01-09T00:01:00Z', 'e', 'f');
    await expect(importDialogs(workspace, nextWeek)).rejects.toThrow('other content');
  });

  test('and a clash of ids are both found by a dry run, which keeps nothing', async () => {
    const clash = { id: 'a', ...chat('other') };
    expect(await previewDialogs({ dialogs: [short, long] })).toMatchObject({ dialogs: 2 });
    await expect(previewDialogs({ dialogs: [short, clash] })).rejects.toThrow('line 2: dialog "a"');
    await load('tried', { 'a.jsonl': [short] });
    const before = await rowCounts(workspace);
    const dryRun = (...dialogs: Dialog[]) =>
      previewDialogs({ corpus: 'tried', dialogs }, undefined, workspace);
    await expect(dryRun(clash)).rejects.toThrow('other content');
    expect((await dryRun(long, other)).outcome).toMatchObject({ added: 1, grown: 1 });
    expect(await rowCounts(workspace)).toEqual(before);
  });
});

test('dialogs that release 0.1.0 read worse get their start and task, and keep their text', async () => {
  const corpus = 'upgraded';
  const [old, now] = ['<think>Hm.</think> Hello.', 'Hello.'];
  const failure = chat('agent!', 'Sorry?');
  await importDialogs(workspace, {
    corpus,
    dialogs: [
      { id: 'a', ...chat('hi', old) },
      { id: 'sender', ...chat('[SetSlots]', 'Yes?', 'no') },
      chat('yo', old),
      failure,
    ],
  });
  const ours = sql`corpus_id = (select id from corpora where name = ${corpus})`;
  await sql`update dialogs set from_first_release = true where ${ours}`.execute(workspace.db);
  await sql`delete from unnamed_dialogs where ${ours}`.execute(workspace.db);

  const about = { startedAt: '2027-01-01T10:00:00.000Z', task: 'refund' };
  const dialogs = [
    { id: 'a', system: '3', ...chat('hi', now) },
    { id: 'hashed', aliases: ['sender'], ...chat('[SetSlots card=credit]', 'Yes?', 'no') },
    chat('yo', now),
    failure,
    failure,
  ].map((dialog) => ({ ...dialog, ...about }));
  expect(await importDialogs(workspace, { corpus, dialogs })).toMatchObject({
    added: 1,
    filledIn: 4,
    grown: 0,
  });
  expect(await importDialogs(workspace, { corpus, dialogs })).toMatchObject({
    added: 0,
    filledIn: 0,
  });
  const stored = await written(exportDialogs, corpus);
  expect(stored).toMatchObject(times(5, () => about));
  expect(stored[0].turns[1].text).toBe(old);
  const another = [{ id: 'a', ...chat('something', 'else') }];
  await expect(importDialogs(workspace, { corpus, dialogs: another })).rejects.toThrow(
    'other content',
  );
});

describe('files that name no raters', () => {
  const table = (answerOf: (index: number) => number, from = 0, length = 100) =>
    `dialog_id,overall\n${times(length, (index) => `d${from + index + 1},${answerOf(from + index)}\n`).join('')}`;
  const truth = (index: number) => 1 + (index % 5);
  const files = {
    'ann.csv': table(truth),
    'bob.csv': table((index) => (index % 10 ? truth(index) : 2)),
    'cy.csv': table(truth),
  };

  test('keep their agreements, and add nothing when they come again', async () => {
    const corpus = 'agreeing';
    await importDialogs(workspace, { corpus, dialogs: numberedDialogs(100) });
    expect(await rate(corpus, files)).toMatchObject({ added: 300 });
    const { questions } = await validateLabels(workspace, { corpus });
    expect(questions[0]?.agreement?.alpha).toMatchObject({
      value: { estimate: expect.closeTo(1, 1) },
    });
    expect(await rate(corpus, files)).toMatchObject({ added: 0 });
    expect(await rate(corpus, { 'renamed.csv': files['bob.csv'] })).toMatchObject({ added: 0 });
    expect(
      await rate(corpus, { 'e.jsonl': jsonLines(...(await written(exportRatings, corpus))) }),
    ).toMatchObject({ added: 0 });
    const di = table((index) => (index === 7 ? 1 : truth(index)));
    expect(await rate(corpus, { 'di.csv': di })).toMatchObject({ added: 100 });
  });

  test('count once where exports overlap', async () => {
    const corpus = 'overlapping';
    await importDialogs(workspace, { corpus, dialogs: numberedDialogs(100) });
    const weeks = { '1.csv': table(truth, 0, 50), '2.csv': table(truth, 25, 50) };
    expect(await rate(corpus, weeks)).toMatchObject({ added: 75 });
    expect(await rate(corpus, { '3.csv': table(truth, 50, 50) })).toMatchObject({ added: 25 });
  });
});

test('an export of ratings keeps the hand-picked mark, so that its import scores the same', async () => {
  const rows = (from: number, length: number, answerOf: (index: number) => number) =>
    `dialog_id,rater_id,overall\n${times(length, (index) => `d${from + 4 * index},ann,${answerOf(index)}\n`).join('')}`;
  for (const corpus of ['picked', 'picked-copy'])
    await importDialogs(workspace, { corpus, dialogs: numberedDialogs(120) });
  await rate('picked', { 'sample.csv': rows(1, 30, (index) => (index % 3 ? 5 : 1)) });
  await rate('picked', { 'complaints.csv': rows(2, 10, () => 1) }, { handPicked: true });
  const out = join(workspace.directory, 'picked.csv');
  await exportRatings(workspace, { corpus: 'picked', out });
  expect(await rate('picked-copy', { 'copy.csv': readFileSync(out, 'utf8') })).toMatchObject({
    markedHandPicked: 10,
  });
  const scores = [];
  for (const corpus of ['picked', 'picked-copy']) {
    await validateLabels(workspace, { corpus });
    scores.push((await scoreSystems(workspace, { corpus })).systems);
  }
  expect(scores[0]).toMatchObject([{ rated: 40, sampled: 30 }]);
  expect(scores[1]).toEqual(scores[0]);
});

test("a log's own ratings and scores are stored with it, once", async () => {
  const ratings = [4, 4, null].map((value) => ({ question: 'overall', value }));
  const options = {
    corpus: 'logged',
    questionnaire: survey,
    dialogs: times(2, () => ({
      ...chat('a', 'b'),
      ratings,
      scores: [{ name: 'reward', value: 1 }],
    })),
  };
  expect(await importDialogs(workspace, options)).toMatchObject({
    added: 2,
    ratings: 4,
    scores: 2,
  });
  expect(await importDialogs(workspace, options)).toMatchObject({
    added: 0,
    ratings: 0,
    scores: 0,
  });
  const before = await rowCounts(workspace);
  const bad = {
    ...options,
    dialogs: [{ ...chat('c'), ratings: [{ question: 'overall', value: 9 }] }],
  };
  await expect(previewDialogs(bad)).rejects.toThrow('off the scale');
  await expect(importDialogs(workspace, bad)).rejects.toThrow('off the scale');
  expect(await rowCounts(workspace)).toEqual(before);
});

describe('a log with a field that holds its rating', () => {
  const solved = times(12, (index) => ({
    id: `d${index}`,
    texts: [`order ${index}`, 'Done.'],
    stars: 5,
  }));
  const failed = times(8, (index) => ({ id: `f${index}`, texts: ['hi', 'Error.'], stars: 1 }));
  const read = (corpus: string, hasIds: boolean, map?: Record<string, string>) => {
    const records = [...solved, ...failed].map(({ id, texts: [asked, replied], stars }) => ({
      id: hasIds ? id : undefined,
      messages: [
        { role: 'user', content: asked },
        { role: 'assistant', content: replied },
      ],
      stars,
    }));
    const files = [workspace.write('stars.jsonl', jsonLines(...records))];
    return importDialogs(workspace, { corpus, files, map, questionnaire: survey });
  };
  const map = { 'rating.overall': 'stars' };

  test('keeps identical failures apart, and adds nothing without the mapping', async () => {
    expect(await read('mapped', false, map)).toMatchObject({ added: 20, ratings: 20 });
    expect(await read('mapped', false)).toMatchObject({ added: 0 });
    expect(await read('mapped', false, map)).toMatchObject({ added: 0, ratings: 0 });
  });

  test.each([true, false])(
    'gives the stored dialogs their ratings later (ids: %s)',
    async (hasIds) => {
      const corpus = `mapped-later-${hasIds}`;
      expect(await read(corpus, hasIds)).toMatchObject({ added: 20, ratings: 0 });
      expect(await read(corpus, hasIds, map)).toMatchObject({ added: 0, ratings: 20 });
      expect(await read(corpus, hasIds, map)).toMatchObject({ added: 0, ratings: 0 });
    },
  );
});

describe('logs of several systems', () => {
  const cases = (reply: string) => times(6, (index) => chat(`order ${index}`, reply));
  const withIds = (dialogs: object[]) => dialogs.map((dialog, id) => ({ id, ...dialog }));
  const loadAs = (corpus: string, system: string | undefined, logs: object[][], options = {}) =>
    importDialogs(workspace, {
      corpus,
      system,
      files: logs.map((log, index) => workspace.write(`${index}.jsonl`, jsonLines(...log))),
      ...options,
    });
  const systemsOf = async (corpus: string) =>
    (await written(exportDialogs, corpus)).map(({ system }) => system).join('');

  test.each([
    ['without ids', cases('Done.'), cases('Sent.')],
    ['with ids', withIds(cases('Done.')), cases('Sent.')],
  ])('a log %s keeps its system when a folder comes again as the next', async (corpus, ...logs) => {
    await loadAs(corpus, '1', logs.slice(0, 1));
    const { added, alreadyHad, notes } = await loadAs(corpus, '2', logs);
    expect([added, alreadyHad]).toEqual([6, 6]);
    expect(notes[0].note).toContain('keep their system, "1"');
    expect(await loadAs(corpus, undefined, logs)).toMatchObject({ added: 0, alreadyHad: 12 });
    expect(await systemsOf(corpus)).toBe('111111222222');
  });

  test('a system that differs in one reply has all its dialogs', async () => {
    await loadAs('alike', '1', [cases('Done.')]);
    await loadAs('alike', '2', [cases('Done.').with(5, chat('order 5', 'No.'))]);
    expect(await systemsOf('alike')).toBe('111111222222');
  });

  test('a system that was left out can be taken back and named', async () => {
    const corpus = 'forgotten';
    await loadAs(corpus, '1', [cases('Done.')]);
    await loadAs(corpus, undefined, [cases('Sent.')]);
    expect((await loadAs(corpus, '2', [cases('Sent.')])).notes[0].note).toContain('removeDialogs');
    const remove = (system: string) =>
      removeDialogs(workspace, { corpus, system, confirm: () => true });
    await expect(remove('3')).rejects.toThrow('no system "3"');
    expect(await remove('default')).toMatchObject({ dialogs: 6 });
    await loadAs(corpus, '2', [cases('Sent.')]);
    expect(await systemsOf(corpus)).toBe('111111222222');
  });

  test('ids that they share are told apart by a prefix, in ratings and scores too', async () => {
    const [corpus, idPrefix, second] = ['shared ids', '2-', [withIds(cases('Sent.'))]];
    await loadAs(corpus, '1', [withIds(cases('Done.'))]);
    await expect(loadAs(corpus, '2', second)).rejects.toThrow('but is one of "1"');
    expect(await loadAs(corpus, '2', second, { idPrefix })).toMatchObject({ added: 6 });
    await rate(corpus, { 'r.csv': `dialog_id,${survey.target}\n4,1` }, { idPrefix });
    expect(await written(exportRatings, corpus)).toMatchObject([{ dialog_id: '2-4' }]);
    const scores = (dialogId: string) => [{ dialogId, name: 'judge', value: 1 }];
    await importScores(workspace, { corpus, idPrefix, scores: scores('4') });
    expect(await importScores(workspace, { corpus, scores: scores('2-4') })).toMatchObject({
      alreadyHad: 1,
    });
  });
});
