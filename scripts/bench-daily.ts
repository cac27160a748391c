// Times the daily `run` and the page with the trend, after a year of simulated calls.
//   TEST_DATABASE_URL=postgres://... pnpm tsx scripts/bench-daily.ts [DAYS] [DIALOGS_A_DAY]

import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { startServer } from '@dialometer/web/server/start-server';
import { runCli } from '../test/support/cli.ts';
import { testWorkspace } from '../test/support/workspace.ts';

const [days = 365, perDay = 1000] = process.argv.slice(2).map(Number);
const RATED_A_DAY = 10;

function dayOf(day: number) {
  const options = { count: perDay, seed: day, idPrefix: `${day}-`, errorRates: { bot: 0.2 } };
  const calls = [...simulatedDialogs(options)];
  const startedAt = new Date(Date.UTC(2026, 0, 1 + day, 12)).toISOString();
  return {
    dialogs: calls.map(({ dialog }) => ({
      ...dialog,
      user: `${day % 30}-${dialog.user}`,
      startedAt,
    })),
    ratings: calls
      .filter((_, index) => index % (perDay / RATED_A_DAY) === day % RATED_A_DAY)
      .map(({ dialog, trueRating }) => ({
        dialogId: dialog.id,
        raterId: 'colleague',
        question: 'success',
        value: Math.round(trueRating),
      })),
  };
}

async function timed(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
}

const workspace = await testWorkspace('server');
try {
  const ratings: ReturnType<typeof dayOf>['ratings'] = [];
  function* history() {
    for (let day = 0; day < days; day++) {
      const own = dayOf(day);
      ratings.push(...own.ratings);
      yield* own.dialogs;
    }
  }
  await importDialogs(workspace, { dialogs: history() });
  await importRatings(workspace, { ratings, questionnaire: 'task-success' });
  const run = async (...args: string[]) => {
    const out = workspace.write('report.html', '');
    const { exitCode, stderr } = await runCli(workspace, ['run', '--out', out, ...args]);
    if (exitCode === 1) throw new Error(stderr);
  };
  await timed('The first run', run);

  const today = dayOf(days);
  const logs = workspace.write(
    'today.jsonl',
    today.dialogs.map((dialog) => JSON.stringify(dialog)).join('\n'),
  );
  const rows = today.ratings.map((rating) => Object.values(rating).join());
  const rated = workspace.write(
    'today.csv',
    ['dialog_id,rater_id,question,value', ...rows].join('\n'),
  );
  await timed('The daily run', () => run(logs, '--ratings', rated));

  const server = await startServer(workspace, { port: 0 });
  const load = async () => {
    const page = await (await fetch(server.dashboard)).text();
    if (!page.includes('Has it changed?')) throw new Error('The page has no trend');
  };
  await timed('The page with the trend, at first', load);
  await timed('The page with the trend, again', load);
  await server.close();
} finally {
  await workspace.close();
}
