import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Dialog } from '@dialometer/core/dialog';
import { canonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { exportDialogs } from '@dialometer/pipeline/export/export-dialogs';
import { exportLabels } from '@dialometer/pipeline/export/export-labels';
import { exportRatings } from '@dialometer/pipeline/export/export-ratings';
import { describeCorpora } from '@dialometer/pipeline/import/describe-corpora';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { importScores } from '@dialometer/pipeline/import/import-scores';
import { previewDialogs } from '@dialometer/pipeline/import/preview';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { removeRatings } from '@dialometer/pipeline/import/remove-ratings';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { beginImport } from '@dialometer/store/import/imports';
import { dialogStager } from '@dialometer/store/import/staged-dialogs';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { campaignOn } from './support/campaign.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { jsonLines, survey } from './support/log-files.ts';
import { rowCounts } from './support/row-counts.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const LONG = 'dialog_id,rater_id,question,value\n';
const saying = (id: string, text: string): Dialog => ({ id, turns: [{ speaker: 'user', text }] });

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  const contents = async (corpus: string) =>
    (await describeCorpora(workspace)).corpora.find(({ name }) => name === corpus);
  const rate = (corpus: string, text: string, options = {}) =>
    importRatings(workspace, {
      corpus,
      questionnaire: survey,
      files: [workspace.write('ratings.csv', text)],
      ...options,
    });
  async function corpusOf(corpus: string, dialogs = numberedDialogs(3)) {
    await importDialogs(workspace, { corpus, dialogs });
    return corpus;
  }
  async function expectNoChange(step: () => Promise<unknown>, message: string) {
    const before = await rowCounts(workspace);
    await expect(step()).rejects.toThrow(message);
    expect(await rowCounts(workspace)).toEqual(before);
  }

  test('a repeated dialog counts once, and one with other content stops everything', async () => {
    const corpus = 'repeats';
    const [a, b] = [saying('a', 'one'), saying('b', 'two')];
    const load = (...dialogs: Dialog[]) => importDialogs(workspace, { corpus, dialogs });
    await expectNoChange(() => load(a, b, saying('a', 'other')), 'line 3: dialog "a" comes back');
    expect(await load(a, a)).toMatchObject({ added: 1, alreadyHad: 1 });
    await expectNoChange(() => load(b, { ...a, system: 'v2' }), 'line 2: dialog "a" comes back');
    expect(await load(b, a)).toMatchObject({ added: 1, alreadyHad: 1 });
    expect((await rowCounts(workspace)).transcripts).toBe(2);
  });

  test('a dialog keeps its start and its task, which the metadata may give', async () => {
    const corpus = await corpusOf('timed', [
      { ...saying('a', 'one'), startedAt: '2027-01-01T10:00:00+01:00', task: 'refund' },
      { ...saying('b', 'two'), meta: { task_id: 0 } },
    ]);
    const out = join(workspace.directory, 'timed.jsonl');
    await exportDialogs(workspace, { corpus, out });
    expect(
      readFileSync(out, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ startedAt: '2027-01-01T09:00:00.000Z', task: 'refund' }, { task: '0' }]);
    const undated = { ...saying('c', 'three'), startedAt: '10:30' };
    await expectNoChange(() => corpusOf(corpus, [undated]), 'startedAt "10:30" is not a date');
  });

  test('--skip-invalid loads the rest and lists what it left', async () => {
    const file = workspace.write(
      'some.jsonl',
      `${jsonLines(saying('a', 'one'), saying('a', 'two'))}{"id":\n${jsonLines(saying('b', ''))}`,
    );
    const result = await importDialogs(workspace, {
      corpus: 'skips',
      files: [file],
      skipInvalid: true,
    });
    expect(result).toMatchObject({ added: 2, alreadyHad: 0, skipped: 2 });
    expect(result.skips.join()).toMatch(/line 3: not valid JSON.*line 2: dialog "a"/);
    const rated = await rate(
      'skips',
      `${LONG}a,r,overall,4\nz,r,overall,4\na,r,overall,5\nb,r,overall,9\n`,
      { skipInvalid: true },
    );
    expect(rated).toMatchObject({ added: 1, alreadyHad: 0, skipped: 3 });
  });

  test('two imports into one corpus at once lose and double nothing', async () => {
    const dialogs = numberedDialogs(300);
    const both = await Promise.all(
      [dialogs.slice(0, 200), dialogs.slice(100)].map((dialogs) =>
        importDialogs(workspace, { corpus: 'race', dialogs }),
      ),
    );
    expect(both.map(({ added }) => added).sort()).toEqual([100, 200]);
    const ratings = dialogs.map(({ id }) => ({
      dialogId: id,
      raterId: 'r',
      question: 'overall',
      value: 4,
    }));
    await Promise.all(
      [ratings.slice(0, 200), ratings.slice(100)].map((ratings) =>
        importRatings(workspace, { corpus: 'race', questionnaire: survey, ratings }),
      ),
    );
    expect(await contents('race')).toMatchObject({ dialogs: 300, ratings: 300 });
  });

  /** What `kill -9` leaves of an import. scripts/check-import-kills.ts kills real ones. */
  async function killedImportOf(dialog: Dialog) {
    const { turns, meta, digest } = canonicalDialog(dialog, 'default', () => {});
    const row = { file: 0, line: 1, externalId: dialog.id, system: 'default', userId: dialog.user };
    await dialogStager(await beginImport(workspace.db), [
      { ...row, meta, taskSuccess: undefined, turnCount: 1, digest, turns },
    ])(workspace.db);
  }

  test('an import shows nothing before its end, and clears what a killed one staged', async () => {
    const before = await rowCounts(workspace);
    await killedImportOf(saying('a', 'lost'));
    await sql`update imports set touched_at = now() - interval '1 hour'`.execute(workspace.db);
    async function* slowly() {
      // Each fills a page, and a page is written by the time that two more have been read.
      for (const { id } of numberedDialogs(3)) yield saying(id, 'a'.repeat(2_000_000));
      expect((await rowCounts(workspace)).staged_dialogs).toBeGreaterThan(0);
      expect(await contents('slow')).toBeUndefined();
    }
    await importDialogs(workspace, { corpus: 'slow', dialogs: slowly() });
    expect(await rowCounts(workspace)).toMatchObject({
      staged_dialogs: 0,
      transcripts: before.transcripts! + 3,
    });
  });

  test('unknown raters may agree, and a second import of them adds nothing', async () => {
    const corpus = await corpusOf('unknown');
    const twice = `${LONG}d1,,overall,4\nd1,,overall,4\n`;
    expect(await rate(corpus, twice)).toMatchObject({ added: 2, newlyRated: 1 });
    expect(await rate(corpus, twice)).toMatchObject({ added: 0, alreadyHad: 2, newlyRated: 0 });
    expect(await rate(corpus, `${twice}d1,,overall,4\n`)).toMatchObject({
      added: 1,
      alreadyHad: 2,
    });
  });

  test('a failed import of ratings leaves no rater or questionnaire behind', async () => {
    const corpus = await corpusOf('failing');
    const questionnaire = { ...survey, id: 'fresh' };
    const attempt = (row: string) => () =>
      rate(corpus, `${LONG}d1,new,overall,4\n${row}\n`, { questionnaire });
    await expectNoChange(
      attempt('d9,new,overall,4'),
      'line 3: corpus "failing" has no dialog "d9"',
    );
    await expectNoChange(attempt('d1,new,overall,2'), 'line 3: rater "new" already answered');
    await expectNoChange(() => rate(corpus, LONG), 'No ratings could be read');
  });

  test('a dry run of ratings counts them and keeps nothing, and neither does a repeat', async () => {
    const corpus = await corpusOf('rehearsed');
    const table = 'dialog_id,rater_a,rater_b\nd1,-1,2\n';
    const before = await rowCounts(workspace);
    expect(await rate(corpus, table, { question: 'pace', dryRun: true })).toMatchObject({
      added: 2,
    });
    expect(await rowCounts(workspace)).toEqual(before);
    await rate(corpus, table, { question: 'pace' });
    const after = await rowCounts(workspace);
    await rate(corpus, table, { question: 'pace' });
    await corpusOf(corpus);
    expect(await rowCounts(workspace)).toEqual(after);
  });

  test('later files and versions add to an assignment, and shared ratings count once', async () => {
    const corpus = await corpusOf('versions');
    await rate(corpus, `${LONG}d1,ann,overall,4\n`);
    const { assignments } = await rowCounts(workspace);
    const both = `${LONG}d1,ann,overall,4\nd1,ann,pace,1\n`;
    expect(await rate(corpus, both)).toMatchObject({ added: 1, alreadyHad: 1 });
    const questions = survey.questions.map((question) =>
      question.id === 'pace' ? { ...question, prompt: 'Quick?' } : question,
    );
    expect(await rate(corpus, both, { questionnaire: { ...survey, questions } })).toMatchObject({
      added: 1,
      alreadyHad: 1,
    });
    expect((await rowCounts(workspace)).assignments).toBe(assignments);
    const out = join(workspace.directory, 'versions.csv');
    expect(await exportRatings(workspace, { corpus, out })).toMatchObject({
      ratings: 2,
      superseded: 1,
    });
  });

  test('an MTurk assignment counts once, in whatever file it comes back', async () => {
    const corpus = await corpusOf('mturk');
    const results = (status: string) =>
      `AssignmentId,WorkerId,AssignmentStatus,Input.dialog_id,Answer.overall\n3ASG,AWORKER,${status},d1,4\n`;
    await rate(corpus, results('Submitted'));
    expect(await rate(corpus, results('Rejected'))).toMatchObject({ added: 0, decided: 1 });
    expect(await rate(corpus, results('Submitted'))).toMatchObject({ added: 0, decided: 0 });
    for (const realIds of [false, true]) {
      const out = join(workspace.directory, 'again.csv');
      await exportRatings(workspace, { corpus, out, realIds });
      const exported = readFileSync(out, 'utf8');
      expect(['AWORKER', '3ASG', 'rejected'].map((part) => exported.includes(part))).toEqual([
        realIds,
        realIds,
        true,
      ]);
      expect(await rate(corpus, exported)).toMatchObject({ added: 0, alreadyHad: 1 });
    }
  });

  test('labels export from ratings alone, with formulas kept as text', async () => {
    const corpus = await corpusOf('labels', [
      saying('=1+1', 'a'),
      saying('b', 'b'),
      saying('c', 'c'),
    ]);
    await rate(corpus, `${LONG}=1+1,ann,overall,5\nb,ann,overall,1\n`);
    const out = join(workspace.directory, 'labels.csv');
    expect(await exportLabels(workspace, { corpus, out })).toMatchObject({
      human: 2,
      model: 0,
      unlabelled: 1,
    });
    expect(readFileSync(out, 'utf8')).toMatch(
      /^dialog_id,system,source,value,label,p_good\n'=1\+1,default,human,5,good,[\d.]+\nb,default,human,1,bad,[\d.e-]+\n$/,
    );
  });

  test('outside scores are replaced only on request', async () => {
    const corpus = await corpusOf('judged');
    const load = (text: string, replace = false) =>
      importScores(workspace, { corpus, replace, files: [workspace.write('scores.csv', text)] });
    expect(await load('dialog_id,judge,safe,why\nd1,0.5,true,fine\n')).toMatchObject({
      added: 2,
      names: ['judge', 'safe'],
    });
    const changed = 'dialog_id,name,value\nd2,judge,1\nd1,safe,1\nd1,judge,0.7\n';
    await expectNoChange(() => load(changed), 'line 4: this dialog has another value');
    expect(await load(changed, true)).toMatchObject({ added: 1, alreadyHad: 1, replaced: 1 });
  });

  test("removing one user's dialogs says which ratings go, and takes only those", async () => {
    const corpus = await corpusOf('erasure', [
      { ...saying('a', 'private'), user: 'u1' },
      saying('b', 'other'),
    ]);
    await rate(corpus, `${LONG}a,u1,overall,4\na,u1,pace,1\nb,stays,overall,2\n`);
    const { raters, transcripts } = await rowCounts(workspace);
    const declined = await removeDialogs(workspace, { corpus, user: 'u1', confirm: () => false });
    expect(declined.description).toContain('1 dialog with all labels and 2 ratings');
    expect(await contents(corpus)).toMatchObject({ dialogs: 2, ratings: 3 });
    await removeDialogs(workspace, { corpus, user: 'u1', confirm: () => true });
    expect(await contents(corpus)).toMatchObject({ dialogs: 1, ratings: 1 });
    expect(await rowCounts(workspace)).toMatchObject({
      raters: raters! - 1,
      transcripts: transcripts! - 1,
    });
  });

  test("no table keeps a removed user's words or ids", async () => {
    const theirs = (id: string) => ({
      ...saying(id, 'zelda here'),
      user: 'zelda',
      meta: { caller: 'zelda' },
    });
    const corpus = await corpusOf('forgotten', [theirs('zelda-1'), ...numberedDialogs(3)]);
    const ratings = `${LONG}zelda-1,zelda,overall,1\nzelda-1,ann,overall,5\nzelda-1,ann,comment,zelda\nd1,ann,overall,4\n`;
    await rate(corpus, '', { files: [workspace.write('zelda.csv', ratings)] });
    await validateLabels(workspace, { corpus });
    await scoreSystems(workspace, { corpus, by: ['caller'] });
    await killedImportOf(theirs('zelda-2'));
    async function tablesThatKnow() {
      const tables = Object.keys(await rowCounts(workspace));
      const searches = tables.map(
        (name) =>
          sql`select ${name} as name from ${sql.table(name)} t where t::text like '%zelda%'`,
      );
      const { rows } = await sql<{ name: string }>`${sql.join(searches, sql` union `)}`.execute(
        workspace.db,
      );
      return rows.map(({ name }) => name);
    }
    expect(await tablesThatKnow()).toEqual(
      expect.arrayContaining(['imports', 'scores', 'staged_dialogs', 'raters']),
    );
    await removeDialogs(workspace, { corpus, user: 'zelda', confirm: () => true });
    expect(await tablesThatKnow()).toEqual([]);
  });

  test('the latest import of ratings can be taken back, and made again as hand-picked', async () => {
    const corpus = await corpusOf('regretted');
    const takeBack = (importId: number | null) =>
      removeRatings(workspace, { corpus, importId: importId!, confirm: () => true });
    const first = await rate(corpus, `${LONG}d1,ann,overall,4\n`);
    await validateLabels(workspace, { corpus });
    const { ratings, assignments, raters, draws, human_labels } = await rowCounts(workspace);
    const mistake = `${LONG}d1,ann,overall,4\nd1,ann,pace,1\nd2,eve,overall,1\n`;
    const second = await rate(corpus, mistake);
    await validateLabels(workspace, { corpus });

    await expectNoChange(() => takeBack(first.importId), 'Only the latest import');
    expect(await takeBack(second.importId)).toMatchObject({ ratings: 2 });
    expect(await rowCounts(workspace)).toMatchObject({
      ratings,
      assignments,
      raters,
      draws,
      human_labels,
    });
    await expectNoChange(() => takeBack(second.importId), 'Only the latest import');

    expect(await rate(corpus, mistake, { handPicked: true })).toMatchObject({ newlyRated: 1 });
    await validateLabels(workspace, { corpus });
    expect((await scoreSystems(workspace, { corpus })).systems).toMatchObject([
      { rated: 2, sampled: 1 },
    ]);
  });

  test('a batch that passed over imported ratings does not speak for them later', async ({
    onTestFinished,
  }) => {
    const { corpus, step, standIn, publish } = await campaignOn(workspace, 'prolific', {
      dialogs: numberedDialogs(9),
    });
    onTestFinished(() => standIn.close());
    const { importId } = await rate(corpus, `${LONG}d1,ann,overall,4\n`, step);
    await publish();
    await removeRatings(workspace, { corpus, importId: importId!, confirm: () => true });
    const { rows } = await sql`
      select external_id from dialogs d join draws using (corpus_id) join corpora c on c.id = corpus_id
      where c.name = ${corpus} and not frame @> d.id`.execute(workspace.db);
    expect(rows).toEqual([{ externalId: 'd1' }]);
  });

  test('removal waits for open batches, and names the money on record', async ({
    onTestFinished,
  }) => {
    const dialogs = numberedDialogs(4).map((dialog) => ({ ...dialog, user: dialog.id }));
    const { corpus, step, standIn, publish, work } = await campaignOn(workspace, 'prolific', {
      dialogs,
    });
    onTestFinished(() => standIn.close());
    await publish();
    await work();
    const remove = (user?: string) =>
      removeDialogs(workspace, { corpus, user, confirm: () => true });
    await expectNoChange(remove, 'is open');
    await closeHits(workspace, step);
    expect(await remove('d1')).toMatchObject({ dialogs: 1, payments: [] });
    expect((await remove()).description).toMatch(/0\.00 spent, .4\.00 still owed/);
    expect(await contents(corpus)).toBeUndefined();
  });
});

test('a dry run says which features the logs supply', async () => {
  const heard: Dialog = { id: 'b', turns: [{ speaker: 'user', text: 'hi', confidence: 0.5 }] };
  const { dialogs, sample, features } = await previewDialogs({
    dialogs: [saying('a', 'hi'), heard],
  });
  expect([dialogs, sample.id]).toEqual([2, 'a']);
  expect(Object.fromEntries(features.map(({ feature, share }) => [feature, share]))).toMatchObject({
    user_turns: 1,
    recognition_confidence: 0.5,
    barge_ins: 0,
  });
});
