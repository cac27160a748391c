// Writes this release's backup and views to test/fixtures, where every later release has to open them.
// The backup is small and simulated, and has rows in as many tables as one story can fill.
// Usage: pnpm tsx scripts/make-release-backup.ts

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, release } from '@dialometer/core/installation';
import * as steps from '@dialometer/pipeline/index';
import { simulatedDialogs, startProlific } from '@dialometer/sandbox/index';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { testWorkspace } from '../test/support/workspace.ts';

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
await steps.markGold(workspace, { dialog: 'call-1', answer: trueRating({ id: 'call-1' }) });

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

const out = join(packageRoot, 'test', 'fixtures', 'backups', `${release}.jsonl.gz`);
console.log(await steps.backUp(workspace, { out }));
await workspace.close();

const views = join(packageRoot, 'db', 'views');
const definitions = readdirSync(views).map((name) => readFileSync(join(views, name), 'utf8'));
writeFileSync(
  join(packageRoot, 'test', 'fixtures', 'views', `${release}.sql`),
  definitions.join('\n'),
);
