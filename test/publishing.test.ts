import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { planBatch } from '@dialometer/pipeline/publishing/plan';
import { markGold } from '@dialometer/pipeline/validation/decisions';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { rehearse } from '@dialometer/sandbox/rehearsal';
import { expect, it, onTestFinished } from 'vitest';
import { cliJson, runCli } from './support/cli.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { sharedCampaigns } from './support/shared-campaigns.ts';

const shared = sharedCampaigns('embedded');

function drawsOf(corpus: string) {
  return shared.workspace.db
    .selectFrom('draws')
    .innerJoin('corpora', 'corpora.id', 'corpusId')
    .select('purpose')
    .where('name', '=', corpus)
    .orderBy('draws.id')
    .execute();
}

it('publishes on direct from the command line, and shows who did how much', async () => {
  const { corpus, work, status, step } = await shared.on('direct');
  const args = ['hits:publish', '--corpus', corpus, '--sample', '3', '--raters', '2'];
  const { link } = await cliJson(shared.workspace, args);
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:8080\/rate\/[\w-]{22}$/);
  await work();
  expect((await status()).raters).toMatchObject(Array(2).fill({ hits: 1, dialogs: 3 }));
  await expect(reviewHits(shared.workspace, step)).rejects.toThrow('pays nobody');
});

it('suggests the next command with the workspace and the corpus, quoted for a shell', async () => {
  const { workspace } = shared;
  const log = workspace.write('one.jsonl', '{"id": "a", "turns": []}');
  const { stdout } = await runCli(workspace, ['corpus:import', log, '--corpus', "ann's calls"]);
  expect(stdout).toContain(
    `Next: dialometer hits:publish --sample 100 --workspace ${workspace.directory} --corpus 'ann'\\''s calls'\n`,
  );
});

it('shows the cost, and spends nothing, where there is no terminal to confirm at', async () => {
  const { corpus, standIn } = await shared.on('prolific');
  const args = `hits:publish --platform prolific --endpoint ${standIn.endpoint} --corpus ${corpus} --sample 4 --reward 0.70`;
  const { stderr, exitCode } = await runCli(shared.workspace, args.split(' '), standIn.environment);
  expect(stderr).toMatch(
    /\$0\.70 a HIT, which is \$14\.00 an hour[\s\S]*\$3\.00, of which \$0\.90/,
  );
  expect([exitCode, standIn.account.studies.size]).toEqual([1, 0]);
});

it('says what masking hides before anything is sent', async () => {
  const dialogs = [{ id: 'a', turns: [{ speaker: 'user' as const, text: 'Call 412 555 0134' }] }];
  const { standIn, publish } = await shared.on('prolific', { dialogs });
  const told: unknown[] = [];
  await publish({ onHidden: (hidden) => told.push(hidden, standIn.account.studies.size) });
  expect(told).toEqual([[{ name: 'phone', count: 1 }], 0]);
});

it('plans without writing, and the same seed gives the same HITs', async () => {
  const { corpus } = await shared.on('direct', { dialogs: numberedDialogs(30) });
  const hitsOf = async (seed: number) =>
    (await planBatch(shared.workspace, { corpus, sample: 7, seed })).hits;
  expect(await hitsOf(1)).toEqual(await hitsOf(1));
  expect(await hitsOf(1)).not.toEqual(await hitsOf(2));
  expect(await drawsOf(corpus)).toEqual([]);
  await expect(validateLabels(shared.workspace, { corpus })).rejects.toThrow('no ratings yet');
});

it('gives the same direct batch for the same request, until someone has begun it', async () => {
  const { publish, work } = await shared.on('direct', { publish: { sample: 1 } });
  const { link } = await publish();
  expect(await publish()).toMatchObject({ outcome: 'published-before', link });
  await work({ assignments: 1 });
  expect((await publish()).outcome).toBe('published');
  const questionnaire = { ...builtInQuestionnaire('task-success')!, title: 'Edited' };
  expect((await publish({ questionnaire })).outcome).toBe('published');
});

it('gives back the dialogs of a batch that is closed before anyone began it', async () => {
  const { corpus, step, publish, work } = await shared.on('direct');
  await publish();
  await closeHits(shared.workspace, step);
  expect(await drawsOf(corpus)).toEqual([]);
  await publish({ sample: 1 });
  await work();
  await closeHits(shared.workspace, step);
  const { batch } = await publish({ sample: 2 });
  await publish({ sample: 1, seed: 2 });
  await closeHits(shared.workspace, { batch: batch! });
  expect(await drawsOf(corpus)).toHaveLength(3);
});

it('records gold and chosen dialogs apart from the random sample', async () => {
  const { corpus, publish, status } = await shared.on('direct');
  await publish();
  const named = { sample: undefined, dialogs: ['d1', 'd2'], gold: 1 };
  await markGold(shared.workspace, { corpus, dialog: 'd1', answer: 5 });
  await expect(publish(named)).rejects.toThrow('gold dialog');
  await markGold(shared.workspace, { corpus, dialog: 'd3', answer: 5 });
  await publish(named);
  expect((await status()).dialogs.total).toBe(2);
  const purposes = (await drawsOf(corpus)).map(({ purpose }) => purpose);
  expect(purposes).toEqual(['random', 'gold', 'targeted']);
});

it('takes the dialogs that are still unsure', async () => {
  const { corpus, publish, work } = await shared.on('direct', { dialogs: numberedDialogs(12) });
  await publish();
  await work({ trueRating: () => 3.5 });
  const { questions } = await validateLabels(shared.workspace, { corpus });
  const { dialogs } = await publish({ sample: undefined, unsure: true });
  expect(dialogs).toBe(questions[0]?.labels.unsure);
});

it.each([
  [{ sample: undefined }, 'not clear which dialogs'],
  [{ unsure: true, abstained: true }, 'not clear which dialogs'],
  [{ sample: undefined, dialogs: ['d1', 'nope'] }, '"nope"'],
  [{ abstained: true }, 'abstained on no dialog'],
  [{ rewardCents: 50 }, 'pays nobody'],
  [{ countries: ['US'] }, 'cannot recruit'],
  [{ platform: 'nope' }, 'no platform "nope"'],
  [{ raters: 0 }, 'raters'],
  [{ dialogsPerHit: 1.5 }, 'dialogsPerHit'],
  [{ completionUrl: 'javascript:alert(1)' }, 'not a web address'],
])('refuses %o', async (options, cause) => {
  const { publish, status } = await shared.on('direct');
  await expect(publish(options)).rejects.toThrow(cause);
  expect(await status()).toBeUndefined();
});

it('rehearses on the user’s dialogs, and leaves nothing in their workspace', async () => {
  const { corpus, status } = await shared.on('direct', { dialogs: numberedDialogs(9) });
  const { directory } = shared.workspace;
  // An extension's path leads from the user's workspace, and not from the scratch one.
  writeFileSync(join(directory, 'rules.mjs'), 'export const rules = [];');
  writeFileSync(join(directory, 'settings.json'), '{"extensions": ["rules.mjs"]}');
  onTestFinished(() => rmSync(join(directory, 'settings.json')));
  const rehearsal = await rehearse({ directory, corpus, sample: 8, rewardCents: 70, checks: 1 });
  expect(rehearsal).toMatchObject({ publication: { dialogs: 8, cost: { totalCents: 600 } } });
  expect(rehearsal.placesAdded).toBeGreaterThan(0);
  expect(rehearsal.spentCents).toBe(600 + 100 * rehearsal.placesAdded);
  expect([await status(), await drawsOf(corpus)]).toEqual([undefined, []]);
});
