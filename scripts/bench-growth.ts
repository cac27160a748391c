// Times every command that reads or writes data, and the dashboard's pages, at one size and at ten
// times the dialogs, the ratings or the days. Each command is a whole process on a PostgreSQL server.
// Usage: pnpm build && TEST_DATABASE_URL=postgres://... pnpm tsx scripts/bench-growth.ts
//   [--only dialogs,ratings,days] [--times 1]    --times 3 makes every size three times as large
//   [--million]                                  only a million dialogs, for the memory

import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { settleLabel } from '@dialometer/pipeline/validation/decisions';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { startProlific } from '@dialometer/sandbox/prolific/stand-in';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { builtCommand } from '../test/support/cli.ts';
import { scratchDatabase, testWorkspace } from '../test/support/workspace.ts';
import { printTable } from './support/bench.ts';
import { type Workload, writeWorkload } from './support/growing-workspace.ts';
import { type Measurement, timeNodeInBackground } from './support/timed-process.ts';

const LIMITS = { growth: 12, megabytes: 1500 };

const SMALL = { dialogs: 3000, rated: 200, days: 10 };
const TEN_DAYS = { dialogs: 500, rated: 50, days: 10, isDaily: true };
const AXES: Record<string, readonly [small: Workload, large: Workload]> = {
  dialogs: [SMALL, { ...SMALL, dialogs: 30_000 }],
  ratings: [SMALL, { ...SMALL, rated: 2000 }],
  days: [TEN_DAYS, { ...TEN_DAYS, dialogs: 5000, rated: 500, days: 100 }],
};
const MILLION = { dialogs: 1_000_000, rated: 1000, days: 365 };

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: Object.keys(AXES).join() },
    times: { type: 'string', default: '1' },
    million: { type: 'boolean' },
  },
});

const [judge, prolific] = [await startJudge(), await startProlific()];

interface CommandOptions {
  /** On a database of its own. */
  readonly fromNothing?: boolean;
  readonly refuses?: RegExp;
  drive?(child: ChildProcess): Promise<void>;
}

interface Timer {
  readonly workspace: Workspace;
  /** After a comma, the name may say more than the command. `@file` is one of the workload's. */
  command(name: string, args?: string | string[], options?: CommandOptions): Promise<void>;
  page(name: string, load: () => Promise<void>): Promise<void>;
}

async function importAndLabel({ command }: Timer, { rated }: Workload) {
  const everything = '@dialogs.jsonl --ratings @ratings.csv --questionnaire task-success';
  await command('run, from nothing', `${everything} --out @report.html`, { fromNothing: true });
  await command('corpus:import', '@dialogs.jsonl');
  await command('ratings:import', '@ratings.csv --questionnaire task-success');
  await command('labels:validate');
  await command('ssl:autolabel');
  await command('systems:score');
  await command('systems:score, by a field', '--by place --every day');
  await command('systems:score, typical', '--typical');
  await command('systems:score, by an id', '--by ticket', { refuses: /more than \d+ values/ });
  await command('report', '--out @report.html');
  await command('status');
  await command('corpus:list');
  await command('sql', ['select system, count(*) from reports.dialogs group by system']);
  await command('labels:verdicts');
  await command('labels:raters');
  await command('labels:override', 'exclude --rater rater-1');
  await command('labels:gold', 'call-2 5');
  await command('corpus:import, again', '@dialogs.jsonl');
  await command('scores:import', '@scores.csv');
  await command(
    'judge:run',
    `--endpoint ${judge.endpoint} --model m --sample ${Math.ceil(rated / 10)} --yes`,
  );
  await command('run', '--ratings @ratings.csv --out @report.html');
  await command('judge:audit');
  await command('ssl:predict');
  await command('ssl:explain', 'call-3');
  await command('ssl:compare', '--methods s3vm --repeats 2');
  await command('ssl:experts');
  await command('ssl:paradise');
  await command('masking:preview');
}

function browse({ workspace, command, page }: Timer) {
  async function drive(server: ChildProcess) {
    const dashboard = new URL(JSON.parse((await once(server.stdout!, 'data'))[0]).dashboard);
    const visit = (path: string) => async () => {
      const url = new URL(path, dashboard);
      url.searchParams.set('key', dashboard.searchParams.get('key')!);
      const response = await fetch(url);
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      await response.text();
    };
    for (const path of ['./', 'weak-spots', 'trust', 'raters', 'dialogs?text=in-no-dialog'])
      await page(`Page ${path}`, visit(path));
    await settleLabel(workspace, { dialog: 'call-1', answer: 1 });
    await page('Page ./, after a decision', visit('./'));
  }
  return command('serve, with those pages', '--port 0 --json', { drive });
}

async function publish({ workspace, command }: Timer, { dialogs, rated }: Workload) {
  const sample = `--sample ${Math.ceil(rated / 30)}`;
  await command('hits:plan', '--width 0.05');
  await command('hits:preview', '--out @preview.html');
  // It works on an embedded database of its own, which is not meant for a million dialogs.
  if (dialogs < MILLION.dialogs)
    await command('hits:rehearse', '@dialogs.jsonl --sample 5 --platform direct');
  const paid = `--platform prolific --endpoint ${prolific.endpoint} --budget 5000 --yes`;
  await command('hits:publish, paid', `${sample} ${paid}`);
  await playRaters(workspace, { batch: 1, standIn: prolific, trueRating: () => 4, seed: 1 });
  await command('hits:collect');
  await command('hits:status');
  await command('hits:topup', '--yes');
  await command('hits:review', '--yes');
  await command('hits:bonus', '--amount 0.35 --reason thanks --yes');
  await command('hits:close');
  const kinds = {
    unsure: `--unsure ${sample}`,
    'in rounds': '--until-decided --candidate v2 --baseline v1 --sample 200',
    daily: '--daily 10',
  };
  for (const [kind, args] of Object.entries(kinds)) {
    await command(`hits:publish, ${kind}`, args);
    await command(`hits:close, ${kind}`);
  }
}

async function writeOut({ command }: Timer) {
  await command('labels:export', '--out @labels.csv');
  await command('ratings:export', '--out @all-ratings.csv');
  await command('corpus:export', '--out @all-dialogs.jsonl');
  await command('db:backup', '--out @backup.jsonl.gz');
  await command('db:restore', '@backup.jsonl.gz', { fromNothing: true });
}

async function rateItems({ command }: Timer) {
  const items = '--questionnaire replies-and-pairs';
  await command('ratings:import, turns', '@turns.csv --questionnaire @items.json');
  await command('ratings:import, pairs', `@pairs.csv ${items}`);
  await command('labels:validate, turns and pairs', items);
  await command('report, turns and pairs', `${items} --out @report.html`);
  await command('hits:publish, pairs', `${items} --sample 100`);
  await command('hits:close, pairs');
}

async function remove({ workspace, command }: Timer) {
  const { db } = workspace;
  for (const kind of ['pairs', 'turns', 'dialogs']) {
    const { importId } = await db
      .selectFrom('ratings')
      .select(({ fn }) => fn.max('importId').as('importId'))
      .executeTakeFirstOrThrow();
    await command(`ratings:remove, ${kind}`, `${importId} --yes`);
  }
  const { userId } = await db
    .selectFrom('dialogs')
    .select('userId')
    .limit(1)
    .executeTakeFirstOrThrow();
  await command('corpus:remove, a user', `--user ${userId} --yes`);
  await command('corpus:remove', 'default --yes');
}

async function measure(workload: Workload): Promise<Map<string, Measurement>> {
  const workspace = await testWorkspace('server');
  const measured = new Map<string, Measurement>();
  const note = (name: string, { seconds, megabytes }: Measurement) => {
    measured.set(name, { seconds, megabytes });
    console.error(`${name}: ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`);
  };
  try {
    const earlier = writeWorkload(workspace.directory, workload);
    const today = earlier.pop()!;
    for (const day of earlier) {
      await importDialogs(workspace, { files: [join(day, 'dialogs.jsonl')] });
      const files = [join(day, 'ratings.csv')];
      await importRatings(workspace, { files, questionnaire: 'task-success' });
      rmSync(day, { recursive: true });
    }
    const timer: Timer = {
      workspace,
      async command(name, args = [], { fromNothing, refuses, drive } = {}) {
        const words = typeof args === 'string' ? args.split(' ') : args;
        const empty = fromNothing ? await scratchDatabase() : undefined;
        const DATABASE_URL = empty?.url ?? workspace.databaseUrl;
        const { failure, ...measurement } = await timeNodeInBackground(
          [
            ...[builtCommand, name.split(',')[0]!, '--workspace', workspace.directory],
            ...words.map((word) => (word[0] === '@' ? join(today, word.slice(1)) : word)),
          ],
          { ...judge.environment, ...prolific.environment, DATABASE_URL },
          drive,
        ).finally(empty?.drop);
        if (refuses ? !refuses.test(failure ?? '') : failure) throw new Error(failure ?? name);
        note(name, measurement);
      },
      async page(name, load) {
        const start = performance.now();
        await load();
        note(name, { seconds: (performance.now() - start) / 1000, megabytes: 0 });
      },
    };
    for (const part of [importAndLabel, browse, publish, writeOut, rateItems, remove])
      await part(timer, workload);
  } finally {
    await workspace.close();
  }
  return measured;
}

function check(isMet: boolean, figure: string): string {
  if (!isMet) process.exitCode = 1;
  return isMet ? figure : `${figure} (too much)`;
}

const measuredBefore = new Map<Workload, Map<string, Measurement>>();

async function compareSizes(axis: string): Promise<void> {
  const times = Number(flags.times);
  const [from, to] = AXES[axis]!;
  const scaled = ({ dialogs, rated, days, isDaily }: Workload) => ({
    dialogs: dialogs * times,
    rated: rated * times,
    days: isDaily ? days * times : days,
    isDaily,
  });
  const small = measuredBefore.get(from) ?? (await measure(scaled(from)));
  measuredBefore.set(from, small);
  const large = await measure(scaled(to));
  const rows = Array.from(large, ([name, { seconds }]) => {
    const before = small.get(name)!.seconds;
    return { name, before, seconds, growth: seconds / before };
  }).sort((a, b) => b.growth - a.growth);
  console.log(`From ${JSON.stringify(scaled(from))} to ${JSON.stringify(scaled(to))}`);
  printTable(
    ['', 'Seconds', `With ten times the ${axis}`, 'Times as long'],
    rows.map(({ name, before, seconds, growth }) => [
      name,
      before.toFixed(2),
      seconds.toFixed(2),
      check(growth <= LIMITS.growth, growth.toFixed(1)),
    ]),
  );
}

async function weighMillion(): Promise<void> {
  printTable(
    ['With a million dialogs', 'Seconds', 'MB'],
    Array.from(await measure(MILLION), ([name, { seconds, megabytes }]) => [
      name,
      seconds.toFixed(1),
      megabytes > 0 ? check(megabytes < LIMITS.megabytes, megabytes.toFixed(0)) : '',
    ]),
  );
}

try {
  if (flags.million) await weighMillion();
  else for (const axis of flags.only.split(',')) await compareSizes(axis);
} finally {
  await judge.close();
  await prolific.close();
}
