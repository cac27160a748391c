// Every command that writes, in an order in which each has work to do.

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inviteRaters } from '@dialometer/pipeline/rating/invite';
import { overrideVerdicts } from '@dialometer/pipeline/validation/decisions';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { hasQuestions, Rater } from '../../test/support/rater.ts';
import { writeDailyLogs } from './daily-logs.ts';
import type { Trial } from './kill-trial.ts';
import { writeVariedCorpus } from './varied-corpus.ts';

export interface Step {
  readonly args: string[];
  /** What happens between the last command and this one. */
  prepare?(): Promise<unknown>;
  /** It redoes what is stale as it starts, so a second start has validated more than one would. */
  readonly refreshes?: boolean;
  /** For a command that keeps running: the work after which it is stopped. */
  drive?(child: ChildProcessWithoutNullStreams): Promise<void>;
}

const words = (line: string) => line.split(' ');

/** Each story starts from an empty folder. */
export const stories = { week, month };

/** One sample of dialogs, on both platforms, and then what is done with its labels. */
async function week(trial: Trial, scratch: string): Promise<Step[]> {
  const { dialogs, ratings } = await writeVariedCorpus(scratch, 400);
  const input = (name: string, content: string) => {
    writeFileSync(join(scratch, name), content);
    return join(scratch, name);
  };
  const scores = input('scores.csv', 'dialog_id,judge\ncall-1,0.5\ncall-2,0.9\n');
  const later = input('later.jsonl', readFileSync(dialogs, 'utf8').replaceAll('"call-', '"new-'));
  const out = (name: string) => ['--out', join(trial.directory, name)];
  const backup = join(scratch, 'backup.jsonl.gz');

  const paid = paidOn(trial);
  const excluding = (dialog: string) => () =>
    trial.inWorkspace((workspace) => overrideVerdicts(workspace, { dialog, decision: 'exclude' }));
  const crowdWorks = (seed: number) => () =>
    trial.inWorkspace((workspace) =>
      playRaters(workspace, { batch: 2, standIn: trial.standIn, trueRating: () => 4, seed }),
    );

  let invitation = '';
  return [
    { args: ['workspace:init'] },
    { args: ['corpus:import', dialogs] },
    { args: ['ratings:import', ratings, '--questionnaire', 'task-success'] },
    { args: ['scores:import', scores] },
    { args: ['labels:validate'] },
    { args: words('labels:override exclude --rater rater-1') },
    { args: words('labels:settle call-1 2') },
    { args: words('labels:gold call-2 5') },
    { args: words('labels:settle call-1 --clear') },
    { args: words('labels:override clear --rater rater-1') },
    { args: ['ssl:autolabel'] },
    { args: ['corpus:import', later] },
    { args: ['ssl:predict'] },
    { args: ['hits:preview', ...out('preview.html')] },
    { args: ['hits:publish', '--raters', '1', '--dialogs', idsFrom(1, 40)] },
    { args: words('hits:invite first second') },
    {
      args: words('serve --port 0 --json'),
      refreshes: true,
      async prepare() {
        const { invitations } = await trial.inWorkspace((workspace) =>
          inviteRaters(workspace, { names: ['first'] }),
        );
        invitation = new URL(invitations[0]!.link).pathname;
      },
      drive: (child) => rateEverything(child, invitation),
    },
    { args: words('hits:topup --yes'), prepare: excluding('new-1') },
    { args: ['hits:close'] },
    { args: words(`hits:publish --dialogs ${idsFrom(41, 20)} ${paid}`) },
    { args: words('hits:collect --batch 2'), prepare: crowdWorks(1) },
    { args: words('hits:topup --batch 2 --yes'), prepare: excluding('new-41') },
    { args: words('hits:review --batch 2 --yes'), prepare: crowdWorks(2) },
    { args: words('hits:bonus --batch 2 --amount 0.35 --reason thanks --yes') },
    { args: words('hits:close --batch 2') },
    { args: words('hits:publish --sample 10') },
    { args: ['hits:close'] },
    { args: ['systems:score'] },
    { args: ['report', ...out('report.html')] },
    { args: [...words('ssl:compare --methods s3vm --repeats 2 --figures'), trial.directory] },
    { args: ['labels:export', ...out('labels.csv')] },
    { args: ['corpus:export', ...out('turns.csv')] },
    { args: ['ratings:export', ...out('ratings.csv')] },
    { args: ['db:backup', ...out('backup.jsonl.gz')] },
    { args: words('ratings:remove 2 --yes') },
    { args: words('corpus:remove default --yes') },
    { args: ['db:restore', backup], prepare: () => startAgainWith(trial, backup) },
    { args: ['demo'] },
  ];
}

/** Daily logs, with a judge, batches in rounds, replies and pairs, and an erasure. */
async function month(trial: Trial, scratch: string): Promise<Step[]> {
  const files = writeDailyLogs(join(scratch, 'daily'), 400, 40);
  const path = (name: string) => join(trial.directory, name);
  const run = (...args: string[]) => ['run', ...args, '--out', path('report.html')];
  const judge = words(`judge:run --endpoint ${trial.judge.endpoint} --model simulated --yes`);
  const decided = words('hits:publish --until-decided --candidate v2 --baseline v1 --sample 180');
  const ofPairs = ['--questionnaire', files.questionnaire];
  const ratersWork = (batch: number, standIn?: Trial['standIn']) => () =>
    trial.inWorkspace((workspace) =>
      playRaters(workspace, { batch, standIn, trueRating: () => 4, seed: 1, carelessShare: 0 }),
    );
  const backup = join(scratch, 'backup.jsonl.gz');

  return [
    { args: run(files.logs, '--ratings', files.ratings, '--questionnaire', 'task-success') },
    { args: [...judge, '--sample', '20'] },
    { args: words('hits:publish --daily 4') },
    {
      args: run(files.newestDay, '--every', 'day', '--summary', path('summary.md')),
      prepare: ratersWork(1),
    },
    { args: words('hits:close') },
    { args: [...decided, ...words(`--raters 1 ${paidOn(trial)}`)] },
    { args: words('hits:collect --batch 2'), prepare: ratersWork(2, trial.standIn) },
    { args: words('hits:close --batch 2') },
    { args: [...decided, ...words('--raters 1 --name direct')] },
    { args: words('hits:close --batch 3') },
    { args: [...words('systems:score --every day --summary'), path('summary.md')] },
    { args: ['report', '--out', path('tables.tex'), '--figures', path('figures')] },
    { args: ['ratings:import', files.turnRatings, ...ofPairs] },
    { args: ['ratings:import', files.preferences, ...ofPairs] },
    { args: [...judge, '--sample', '10', ...ofPairs] },
    { args: ['hits:publish', '--sample', '10', ...ofPairs] },
    { args: words('hits:close --batch 4') },
    { args: ['ratings:export', '--out', path('ratings.csv'), ...ofPairs] },
    { args: words(`corpus:remove --user ${files.user} --yes`) },
    { args: ['db:backup', '--out', path('backup.jsonl.gz')] },
    { args: ['db:restore', backup], prepare: () => startAgainWith(trial, backup) },
  ];
}

function paidOn({ standIn }: Trial): string {
  return `--platform prolific --endpoint ${standIn.endpoint} --budget 500 --yes`;
}

/** Moves the trial's backup to `backup`, and empties the trial. */
async function startAgainWith(trial: Trial, backup: string): Promise<void> {
  copyFileSync(join(trial.directory, 'backup.jsonl.gz'), backup);
  await trial.putBack('empty');
}

function idsFrom(first: number, count: number): string {
  return Array.from({ length: count }, (_, index) => `new-${first + index}`).join();
}

/** One invited rater does every HIT that is left, and goes on where a killed server left them. */
async function rateEverything(server: ChildProcessWithoutNullStreams, invitation: string) {
  const [output] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const link = new URL(invitation, JSON.parse(output).url).href;
  const rater = new Rater();
  for (;;) {
    const opened = await rater.open(link);
    const screen = hasQuestions(opened) ? opened : await rater.send(opened);
    if (!hasQuestions(screen)) return;
    await rater.finish(screen);
  }
}
