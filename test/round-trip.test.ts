import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DialometerError } from '@dialometer/core/error';
import { exportDialogs } from '@dialometer/pipeline/export/export-dialogs';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { numberedDialogs } from './support/direct-batch.ts';
import { jsonLines, survey } from './support/log-files.ts';
import { rowCounts } from './support/row-counts.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const awkward = fc.constantFrom('007', '1e5', 'NA', '=1+1', "'-x", 'a,"b"', '\\u0000', '__proto__');
const text = fc.oneof(
  awkward,
  fc.string({ unit: 'binary' }).map((text) => text.replaceAll('\0', '')),
);
const name = text.map((text) => text.trim()).filter(Boolean);
const share = fc.nat(1000).map((thousandths) => thousandths / 1000);

const turn = fc.record(
  {
    speaker: fc.constantFrom('user', 'system', 'human', 'tool', 'instruction'),
    text,
    start: share,
    acts: fc.array(text, { maxLength: 2 }),
    confidence: share,
    bargeIn: fc.boolean(),
    tool: fc.record({ name: text, failed: fc.boolean() }),
  },
  { requiredKeys: ['speaker', 'text'] },
);
const dialog = fc.record(
  {
    id: name,
    system: name,
    user: name,
    taskSuccess: fc.boolean(),
    meta: fc.dictionary(text, fc.oneof(text, share, fc.constant([null, { b: 1, a: 2 }])), {
      maxKeys: 3,
    }),
    turns: fc.array(turn, { maxLength: 4 }),
  },
  { requiredKeys: ['id', 'system', 'turns'] },
);
const answer = fc.oneof(
  fc.record({ question: fc.constant('overall'), value: fc.integer({ min: 1, max: 5 }) }),
  fc.record({ question: fc.constant('pace'), value: share }),
  fc.record({ question: fc.constant('comment'), value: name }),
);
const corpusWithRatings = fc
  .uniqueArray(dialog, { selector: ({ id }) => id, minLength: 1 })
  .chain((dialogs) => {
    const about = fc.record({
      dialogId: fc.constantFrom(...dialogs.map(({ id }) => id)),
      raterId: fc.option(name),
      workSeconds: fc.option(share, { nil: undefined }),
    });
    const rating = fc.tuple(about, answer).map(([about, answer]) => ({ ...about, ...answer }));
    const ratings = fc.uniqueArray(rating, {
      selector: (row) =>
        row.raterId === null ? row : JSON.stringify([row.dialogId, row.raterId, row.question]),
      minLength: 1,
    });
    return fc.record({ dialogs: fc.constant(dialogs), ratings });
  });

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

const linesOf = (file: string) => readFileSync(file, 'utf8').split('\n').filter(Boolean);

async function exported(corpus: string) {
  const [dialogs, ratings] = ['dialogs', 'ratings'].map((kind) =>
    join(workspace.directory, `${corpus}-${kind}.jsonl`),
  ) as [string, string];
  await exportDialogs(workspace, { corpus, out: dialogs });
  await exportRatings(workspace, { corpus, out: ratings, realIds: true });
  return { dialogs, ratings };
}

test('export followed by import gives the same dialogs and ratings', async () => {
  let run = 0;
  const property = fc.asyncProperty(corpusWithRatings, async ({ dialogs, ratings }) => {
    const [corpus, copy] = [`original-${++run}`, `copy-${run}`];
    await importDialogs(workspace, { corpus, dialogs });
    await importRatings(workspace, { corpus, ratings, questionnaire: survey });
    const first = await exported(corpus);
    await importDialogs(workspace, { corpus: copy, files: [first.dialogs] });
    await importRatings(workspace, { corpus: copy, files: [first.ratings], questionnaire: survey });
    const second = await exported(copy);

    expect(linesOf(second.dialogs).map((line) => JSON.parse(line))).toEqual(
      JSON.parse(JSON.stringify(dialogs)),
    );
    const asRead = linesOf(second.ratings).map((line) =>
      JSON.stringify(Object.values(JSON.parse(line)).slice(0, 5)),
    );
    const asGiven = ratings.map((row) =>
      JSON.stringify([row.dialogId, row.raterId, row.question, row.value, row.workSeconds]),
    );
    expect(asRead.sort()).toEqual(asGiven.sort());
    expect(await importDialogs(workspace, { corpus, files: [second.dialogs] })).toMatchObject({
      added: 0,
    });
    expect(await importRatings(workspace, { corpus, files: [second.ratings] })).toMatchObject({
      added: 0,
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test('a table of turns imports again as the same dialogs', async () => {
  const turns = [
    {
      speaker: 'system',
      text: '=SUM(A1), "then"\nmore',
      start: 0.5,
      end: 2,
      acts: ['greet', 'a,b'],
    },
    { speaker: 'user', text: '', start: 3, confidence: 0.25, bargeIn: true, dtmf: false },
  ] as const;
  const dialogs = JSON.parse(
    JSON.stringify([
      { id: '007', system: 'v1', user: '+1 555', taskSuccess: false, meta: { Line: 61 }, turns },
    ]),
  );
  await importDialogs(workspace, { corpus: 'table', dialogs });
  const out = join(workspace.directory, 'turns.csv');
  await exportDialogs(workspace, { corpus: 'table', out });
  expect(await importDialogs(workspace, { corpus: 'table', files: [out] })).toMatchObject({
    added: 0,
    alreadyHad: 1,
  });
});

test('mangled input either imports, or gives a clear error and changes nothing', async () => {
  const dialogs = numberedDialogs(3);
  await importDialogs(workspace, { corpus: 'mangled', dialogs });
  const samples = [
    ['dialogs.jsonl', jsonLines(...dialogs), importDialogs],
    ['dialogs.json', JSON.stringify(dialogs, null, 1), importDialogs],
    [
      'turns.csv',
      'id,speaker,text,timestamp\nt1,user,"a, b",10:00\nt1,bot,c,10:05\n',
      importDialogs,
    ],
    [
      'ratings.csv',
      'dialog_id,rater_id,question,value,work_seconds\nd1,ann,overall,4,20\nd2,,pace,1.5,\n',
      importRatings,
    ],
  ] as const;
  const junk = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom('"', '\n', '{', ']', 'null', '-', '1e999').map((text) => Buffer.from(text)),
  );
  let refusals = 0;
  let before = await rowCounts(workspace);
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    share,
    fc.nat(12),
    junk,
    async ([name, content, load], where, cut, bytes) => {
      const [whole, at] = [Buffer.from(content), Math.floor(where * content.length)];
      const file = workspace.write(
        name,
        Buffer.concat([whole.subarray(0, at), bytes, whole.subarray(at + cut)]),
      );
      const error = await load(workspace, {
        corpus: 'mangled',
        files: [file],
        questionnaire: survey,
      }).then(
        () => undefined,
        (error) => error,
      );
      if (!error) {
        before = await rowCounts(workspace);
        return;
      }
      refusals++;
      expect(error).toBeInstanceOf(DialometerError);
      expect(error.message).toContain(name);
      expect(await rowCounts(workspace)).toEqual(before);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(refusals).toBeGreaterThan(20);
});
