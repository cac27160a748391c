import type { Questionnaire } from '@dialometer/core/questionnaire';
import { responseRule } from '@dialometer/crowd/rules/rule';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { resolveScope } from '@dialometer/pipeline/scope/scope';
import { markGold, overrideVerdicts, settleLabel } from '@dialometer/pipeline/validation/decisions';
import { findVerdicts, rankRaters } from '@dialometer/pipeline/validation/details';
import { importAnswers } from '@dialometer/pipeline/validation/import-answers';
import { storedValidation } from '@dialometer/pipeline/validation/stored-validation';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { unsureDialogs } from '@dialometer/store/batches/candidates';
import { targetOf } from '@dialometer/store/questionnaires';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cliJson, runCli } from './support/cli.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const options = ['awful', 'poor', 'fair', 'good', 'great'].map((label, at) => ({
  value: at + 1,
  label,
}));
const questionnaire: Questionnaire = {
  id: 'calls',
  target: 'success',
  questions: [
    { id: 'success', prompt: 'How did it go?', type: 'ordinal', options, goodFrom: 4 },
    {
      id: 'topic',
      prompt: 'About what?',
      type: 'nominal',
      options: ['bus', 'fare'].map((value) => ({ value, label: value })),
    },
    { id: 'comment', prompt: 'Anything else?', type: 'text' },
  ],
};

const rating = (dialogId: string, raterId: string, value: number, workSeconds = 30): RatingRow => ({
  dialogId,
  raterId,
  question: 'success',
  value,
  workSeconds,
});

const ratings: RatingRow[] = [
  ...['ann', 'bob'].flatMap((rater) => [
    rating('d1', rater, 5),
    rating('d2', rater, 1),
    rating('d3', rater, 2),
  ]),
  rating('d1', 'hasty', 1, 1),
  rating('d4', 'hasty', 1, 2),
  rating('d5', 'ann', 4, 10),
  { dialogId: 'd1', raterId: 'ann', question: 'topic', value: 'bus' },
  { dialogId: 'd1', raterId: 'ann', question: 'comment', value: 'Fine.' },
];

describe.each(databaseKinds)('validation on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  async function rated(corpus: string, text = `When is the next ${corpus}?`) {
    const dialogs = [1, 2, 3, 4, 5, 6].map((n) => ({
      id: `d${n}`,
      user: `${corpus}-u${n}`,
      turns: [{ speaker: 'user', text }],
    }));
    await importDialogs(workspace, { corpus, dialogs });
    await importRatings(workspace, { corpus, questionnaire, ratings });
    return { corpus };
  }

  async function labels({ corpus }: { corpus: string }) {
    const { rows } = await sql<{ dialog: string; label: string }>`
      select external_id as dialog, concat_ws(' ', value, basis) as label from human_labels
      join dialogs on dialogs.id = dialog_id join corpora on corpora.id = corpus_id
      where name = ${corpus} and value is not null`.execute(workspace.db);
    return Object.fromEntries(rows.map(({ dialog, label }) => [dialog, label]));
  }

  const stored = async (scope: { corpus: string }) =>
    storedValidation(workspace, await resolveScope(workspace, scope));

  it('excludes hasty work, labels the rest, and changes nothing the second time', async () => {
    const scope = await rated('plain');
    const first = await validateLabels(workspace, scope);
    expect(first).toMatchObject({
      ratings: { total: 11, used: 9, excluded: 2 },
      rules: [{ rule: 'workTime', ratings: 2, raters: 1 }],
      questions: [
        { id: 'success', alpha: 1 },
        { id: 'topic', alpha: null },
      ],
      mostAgreed: 'success',
    });
    expect(await labels(scope)).toEqual({
      d1: '5 ratings',
      d2: '1 ratings',
      d3: '2 ratings',
      d5: '4 ratings',
    });
    expect(await findVerdicts(workspace, { ...scope, dialog: 'd4' })).toMatchObject([
      { rater: 'hasty', rule: 'workTime', evidence: { workSeconds: 2, minSeconds: 2.2 } },
    ]);
    expect(await rankRaters(workspace, scope)).toMatchObject([
      { rater: 'ann', used: 4, quality: 1 },
      { rater: 'bob', used: 3, quality: 1 },
      { rater: 'hasty', used: 0, quality: null },
    ]);
    expect(await validateLabels(workspace, scope)).toEqual(first);

    const { corpus, questionnaire: asked } = await resolveScope(workspace, scope);
    expect(await unsureDialogs(workspace.db, corpus.id, targetOf(asked).rowId)).toHaveLength(1);
  });

  it('shows other rules in a dry run, and replaces the labels only in a real one', async () => {
    const scope = await rated('dry');
    const { run } = await validateLabels(workspace, scope);
    const rules = { workTime: { minSeconds: 20 } };
    const edited = { ...questionnaire, title: 'Edited' };
    expect(
      await validateLabels(workspace, { ...scope, rules, questionnaire: edited, dryRun: true }),
    ).toMatchObject({
      run: null,
      ratings: { excluded: 3 },
      before: { ratings: { excluded: 2 } },
    });
    expect(await stored(scope)).toMatchObject({ run, stale: false });
    await validateLabels(workspace, { ...scope, rules });
    expect(Object.keys(await labels(scope)).sort()).toEqual(['d1', 'd2', 'd3']);
  });

  it('keeps the earlier validation whole when the next one fails to land', async () => {
    const scope = await rated('atomic');
    const { run } = await validateLabels(workspace, scope);
    const unstorable = {
      name: 'broken',
      check: (work) => [{ responses: work.responses, reason: '\0', evidence: {} }],
    };
    await expect(validateLabels(workspace, { ...scope, ownRules: [unstorable] })).rejects.toThrow(
      /Unicode escape|byte sequence/,
    );
    expect(await stored(scope)).toMatchObject({ run });
    expect(await findVerdicts(workspace, scope)).toHaveLength(2);
  });

  it('keeps an override through later runs, until it is cleared', async () => {
    const scope = await rated('override');
    const other = await rated('bystander');
    await overrideVerdicts(workspace, { ...scope, decision: 'use', rater: 'hasty', dialog: 'd4' });
    await overrideVerdicts(workspace, { ...scope, decision: 'exclude', dialog: 'd3' });
    await importRatings(workspace, { ...scope, ratings: [rating('d6', 'bob', 3)] });
    expect(await stored(scope)).toMatchObject({ stale: true });
    await validateLabels(workspace, scope);
    expect(Object.keys(await labels(scope)).sort()).toEqual(['d1', 'd2', 'd4', 'd5', 'd6']);
    expect((await validateLabels(workspace, other)).ratings.excluded).toBe(2);

    await overrideVerdicts(workspace, { ...scope, decision: 'clear', rater: 'hasty' });
    expect(await labels(scope)).not.toHaveProperty('d4');
    await expect(
      overrideVerdicts(workspace, { ...scope, decision: 'use', rater: 'nobody' }),
    ).rejects.toThrow('No ratings match');
    await expect(overrideVerdicts(workspace, { ...scope, decision: 'use' })).rejects.toThrow(
      'which ratings',
    );
  });

  it('keeps no decision whose validation fails', async () => {
    const scope = await rated('interrupted');
    await validateLabels(workspace, scope);
    const before = await labels(scope);
    const breaking = responseRule('breaking', () => {
      throw new Error('cut short');
    });
    const options = { ...scope, dialog: 'd1', ownRules: [breaking] };
    await expect(settleLabel(workspace, { ...options, answer: 3 })).rejects.toThrow('cut short');
    await expect(overrideVerdicts(workspace, { ...options, decision: 'exclude' })).rejects.toThrow(
      'cut short',
    );
    expect(await stored(scope)).toMatchObject({ stale: false });
    await validateLabels(workspace, scope);
    expect(await labels(scope)).toEqual(before);
  });

  it('keeps the last aggregator through a decision that names none', async () => {
    const decision = { ...(await rated('aggregator')), dialog: 'd1', answer: 3 };
    const usedBy = async (options) => (await settleLabel(workspace, options)).validation.aggregator;
    expect(await usedBy(decision)).toBe('auto');
    expect(await usedBy({ ...decision, aggregator: 'median' })).toBe('median');
    expect(await usedBy(decision)).toBe('median');
  });

  it('shows both of two decisions that are made at once', async () => {
    const scope = await rated('together');
    await Promise.all(
      ['d1', 'd2'].map((dialog) => settleLabel(workspace, { ...scope, dialog, answer: 3 })),
    );
    expect(await labels(scope)).toMatchObject({ d1: '3 settled', d2: '3 settled' });
    expect(await stored(scope)).toMatchObject({ stale: false });
  });

  it("holds a decision on a rater for their later work, but for the user's exceptions", async () => {
    const scope = await rated('standing');
    const hasty = { ...scope, rater: 'hasty' };
    const excluded = async () =>
      (await findVerdicts(workspace, hasty)).map(({ dialog, rule }) => `${dialog} ${rule}`).sort();
    await overrideVerdicts(workspace, { ...hasty, decision: 'use' });
    await importRatings(workspace, { ...scope, ratings: [rating('d6', 'hasty', 3, 2)] });
    await validateLabels(workspace, scope);
    expect(await excluded()).toEqual([]);

    await overrideVerdicts(workspace, { ...hasty, decision: 'exclude', dialog: 'd1' });
    await overrideVerdicts(workspace, { ...hasty, decision: 'clear', dialog: 'd4' });
    expect(await excluded()).toEqual(['d1 override', 'd1 workTime', 'd4 workTime']);
    expect(await overrideVerdicts(workspace, { ...hasty, decision: 'clear' })).toMatchObject({
      responses: 2,
    });
    expect(await excluded()).toEqual(['d1 workTime', 'd4 workTime', 'd6 workTime']);
  });

  it('is stale once the rules in the settings differ', async () => {
    const scope = await resolveScope(workspace, await rated('settings'));
    await validateLabels(workspace, { corpus: 'settings' });
    const isStaleAt = async (minSeconds: number | null) => {
      const settings = { rules: { workTime: { minSeconds } } };
      return (await storedValidation({ ...workspace, settings }, scope))?.stale;
    };
    expect([await isStaleAt(null), await isStaleAt(10)]).toEqual([false, true]);
  });

  it('keeps no id of a removed dialog or rater', async () => {
    const scope = await rated('forgetting');
    await importRatings(workspace, { ...scope, ratings: [rating('d2', 'eve', 5)] });
    const [first] = (await validateLabels(workspace, scope)).questions;
    expect(first?.agreement).toMatchObject({
      disputed: [{ dialog: 'd2' }],
      pairs: [{ raters: ['ann', 'bob'] }],
    });
    await removeDialogs(workspace, { ...scope, user: `${scope.corpus}-u2`, confirm: () => true });
    expect((await stored(scope))?.questions[0]?.agreement.disputed).toEqual([]);
    const runs = await workspace.db.selectFrom('runs').selectAll().execute();
    expect(JSON.stringify(runs)).not.toMatch(/"(d2|ann|bob|eve)"/);
  });

  it('takes a file of gold answers whole or not at all', async () => {
    const scope = await rated('gold-file');
    const load = (rows: string) => {
      const files = [workspace.write('gold.csv', `dialog_id,success,comment\n${rows}`)];
      return importAnswers(workspace, { ...scope, kind: 'gold', files });
    };
    await settleLabel(workspace, { ...scope, dialog: 'd6', answer: 1 });
    await expect(load('d4,3,\nd4,4,')).rejects.toThrow(
      'line 3: dialog "d4" has the answers 3 and 4',
    );
    await expect(load('d4,3,\nd9,4,')).rejects.toThrow('line 3: corpus "gold-file" has no dialog');
    expect(await load('d5,poor,Clear.\nd6,5,\nd6,5,')).toMatchObject({ answers: 2 });
    const found = await labels(scope);
    expect([found.d4, found.d5, found.d6]).toEqual([undefined, '2 gold', '5 gold']);
  });

  it('takes settled and gold answers as labels, and tests raters on gold alone', async () => {
    const scope = await rated('vouched');
    const opposite = { d1: 'awful', d2: 5, d3: 5 };
    for (const [dialog, answer] of Object.entries(opposite))
      await settleLabel(workspace, { ...scope, dialog, answer });
    await markGold(workspace, { ...scope, dialog: 'd6', answer: 2 });
    expect(await labels(scope)).toEqual({
      d1: '1 settled',
      d2: '5 settled',
      d3: '5 settled',
      d5: '4 ratings',
      d6: '2 gold',
    });

    for (const [dialog, answer] of Object.entries(opposite))
      await markGold(workspace, { ...scope, dialog, answer });
    expect(await findVerdicts(workspace, { ...scope, rule: 'goldAccuracy' })).toHaveLength(7);
    await markGold(workspace, { ...scope, dialog: 'd1', answer: null });
    expect(await labels(scope)).toMatchObject({ d1: '5 ratings', d2: '5 gold' });

    await expect(settleLabel(workspace, { ...scope, dialog: 'd1', answer: 6 })).rejects.toThrow(
      'off the scale',
    );
    await expect(settleLabel(workspace, { ...scope, dialog: 'd9', answer: 1 })).rejects.toThrow(
      'no dialog "d9"',
    );
  });

  it('takes gold answers before there are any ratings', async () => {
    await importDialogs(workspace, { corpus: 'new', dialogs: [{ id: 'd1', turns: [] }] });
    const gold = { corpus: 'new', dialog: 'd1' };
    await expect(markGold(workspace, { ...gold, answer: 9 })).rejects.toThrow('off the scale');
    await markGold(workspace, { ...gold, questionnaire, answer: 'great' });
    expect(await labels(gold)).toEqual({ d1: '5 gold' });
  });

  it('reads the evidence of platforms, served forms and transcripts', async () => {
    const scope = await rated('evidence', 'word '.repeat(400));
    const assignment = {
      key: 'A1',
      status: 'rejected',
      approvalRate: 0.5,
      approvalCount: 40,
    } as const;
    await importRatings(workspace, {
      ...scope,
      ratings: [{ ...rating('d6', 'cat', 3), assignment }],
    });
    const { corpus } = await resolveScope(workspace, scope);
    await sql`
      update assignments set shown_dialog_ids = array[dialog_id], checks_shown = 1,
        checks_failed = (value = 2)::integer
      from ratings where assignment_id = id and corpus_id = ${corpus.id} and value in (2, 5)`.execute(
      workspace.db,
    );
    await validateLabels(workspace, scope);
    const found = await findVerdicts(workspace, scope);
    expect(
      found
        .filter(({ rater }) => rater !== 'hasty')
        .map(({ rater, dialog, rule }) => `${rater} ${dialog} ${rule}`)
        .sort(),
    ).toEqual([
      'ann d3 attentionCheck',
      'ann d3 incompleteForm',
      'ann d5 readingSpeed',
      'bob d1 incompleteForm',
      'bob d3 attentionCheck',
      'bob d3 incompleteForm',
      'cat d6 approvalRate',
      'cat d6 rejected',
    ]);
  });

  it('drops the labels of a question that was reworded, and says so', async () => {
    const scope = await rated('reworded');
    await validateLabels(workspace, scope);
    const questions = questionnaire.questions.map((each) =>
      each.id === 'success' ? { ...each, prompt: 'Well?' } : each,
    );
    const { ratings: counts } = await validateLabels(workspace, {
      ...scope,
      questionnaire: { ...questionnaire, questions },
    });
    expect(counts.total).toBe(2);
    expect(await labels(scope)).toEqual({});
    expect(workspace.warnings.at(-1)).toContain('Left out 9 ratings');
  });

  it('works as commands, with the rules of the settings', async () => {
    const { corpus } = await rated('commands');
    workspace.write('settings.json', JSON.stringify({ rules: { workTime: { minSeconds: 1.5 } } }));
    expect(await cliJson(workspace, ['labels:validate', '--corpus', corpus])).toMatchObject({
      ratings: { total: 11, used: 10, excluded: 1 },
    });
    workspace.write('settings.json', '{}');
    const { stdout } = await runCli(workspace, [
      'labels:validate',
      '--corpus',
      corpus,
      '--dry-run',
      '--details',
    ]);
    expect(stdout).toMatch(/Used ratings +10 +9\n/);
    expect(stdout).toContain("Cohen's kappa, ann and bob");
  });
});
