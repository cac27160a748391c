// Writes this release's backup and views to test/fixtures, where every later release has to open them.
// The backup is small and simulated, and has rows in as many tables as two stories can fill.
// Usage: pnpm tsx scripts/make-release-backup.ts

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, release } from '@dialometer/core/installation';
import * as steps from '@dialometer/pipeline/index';
import { simulatedDialogs, startJudge, startProlific } from '@dialometer/sandbox/index';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { testWorkspace } from '../test/support/workspace.ts';
import { writeDailyLogs } from './support/daily-logs.ts';

const workspace = await testWorkspace();
const standIn = await startProlific();
const { endpoint, environment } = standIn;
const calls = [...simulatedDialogs({ count: 30, seed: 1 })];
const trueRating = ({ id }: { id: string }) =>
  calls.find(({ dialog }) => dialog.id === id)?.trueRating ?? 2;
const questionnaire = 'overall-quality';
const awkward = { id: '007 "é"', turns: [{ speaker: 'user' as const, text: '🚌 \\ \n\t<b>' }] };

await steps.initWorkspace(workspace.directory);
await steps.importDialogs(workspace, {
  system: 'v1',
  dialogs: [...calls.map(({ dialog }) => dialog), awkward],
});
await steps.importScores(workspace, {
  files: [workspace.write('scores.csv', 'dialog_id,judge\ncall-1,0.1\n')],
});
await steps.importRatings(workspace, {
  questionnaire,
  ratings: [{ dialogId: awkward.id, question: 'overall', value: 2 }],
  handPicked: true,
});
// The sample may take some of them.
for (const id of ['call-1', 'call-3', 'call-4', 'call-5'])
  await steps.markGold(workspace, { dialog: id, answer: trueRating({ id }) });

const paid = { environment, yes: true, budgetCents: 10_000 };
const { batch } = await steps.publishHits(workspace, {
  ...paid,
  platform: 'prolific',
  endpoint,
  url: 'http://127.0.0.1:8080',
  sample: 15,
  gold: 1,
  checks: 1,
});
await playRaters(workspace, {
  batch: batch!,
  standIn,
  trueRating,
  seed: 1,
  carelessShare: 0.25,
});
await steps.reviewHits(workspace, paid);
await steps.payBonuses(workspace, { ...paid, cents: 10, reason: 'Thank you' });
await steps.closeHits(workspace, paid);
await standIn.close();

const direct = await steps.publishHits(workspace, { sample: 2, invitedOnly: true });
await steps.inviteRaters(workspace, { batch: direct.batch!, names: ['rater-1'] });
await steps.overrideVerdicts(workspace, { decision: 'exclude', dialog: awkward.id });
await steps.settleLabel(workspace, { dialog: 'call-2', answer: 3 });
await steps.autolabel(workspace);
await steps.scoreSystems(workspace, { by: ['place'] });

// A second corpus, of daily logs.
const corpus = 'daily';
const files = writeDailyLogs(join(workspace.directory, corpus), 80, 24);
const ofDialogs = { corpus, questionnaire: 'task-success' };
const ofPairs = { corpus, questionnaire: files.questionnaire };
const chat = (...texts: string[]) => ({
  system: 'v1',
  turns: texts.map((text) => ({ speaker: 'user' as const, text })),
});
await steps.importDialogs(workspace, { corpus, files: [files.logs, files.newestDay] });
await steps.importDialogs(workspace, {
  corpus,
  dialogs: [chat('It has no id.'), { id: 'grows', aliases: ['grown'], ...chat('One.') }],
});
await steps.importRatings(workspace, {
  ...ofDialogs,
  ratings: [{ dialogId: 'grows', question: 'success', value: 2 }],
  handPicked: true,
});
await steps.importDialogs(workspace, {
  corpus,
  dialogs: [{ id: 'grows', ...chat('One.', 'Two.') }],
});
await steps.importRatings(workspace, { ...ofDialogs, files: [files.ratings] });
await steps.importRatings(workspace, { ...ofPairs, files: [files.turnRatings, files.preferences] });
await steps.removeDialogs(workspace, { corpus, user: files.user, confirm: () => true });

const judge = await startJudge();
const judging = { endpoint: judge.endpoint, model: 'simulated', sample: 4, yes: true };
await steps.runJudge(workspace, { ...judging, ...ofPairs });
await steps.runJudge(workspace, { ...judging, ...ofDialogs, examples: ['call-3'] });
await judge.close();

const comparison = { untilDecided: true, candidate: 'v2', baseline: 'v1', sample: 20 };
for (const request of [
  { ...ofDialogs, daily: 4 },
  { ...ofDialogs, ...comparison },
  { ...ofPairs, sample: 4 },
]) {
  const { batch } = await steps.publishHits(workspace, { ...request, raters: 1 });
  await playRaters(workspace, {
    batch: batch!,
    trueRating: files.trueRating,
    seed: 1,
    assignments: 1,
  });
}
await steps.overrideVerdicts(workspace, { ...ofDialogs, decision: 'use', rater: 'first' });
await steps.autolabel(workspace, ofDialogs);
await steps.scoreSystems(workspace, { ...ofDialogs, every: 'day' });
await steps.scoreSystems(workspace, ofPairs);

const out = join(packageRoot, 'test', 'fixtures', 'backups', `${release}.jsonl.gz`);
console.log(await steps.backUp(workspace, { out }));
await workspace.close();

const views = join(packageRoot, 'db', 'views');
const definitions = readdirSync(views).map((name) => readFileSync(join(views, name), 'utf8'));
writeFileSync(
  join(packageRoot, 'test', 'fixtures', 'views', `${release}.sql`),
  definitions.join('\n'),
);
