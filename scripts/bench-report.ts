// Times the report and each dashboard page on simulated calls, in the embedded database.
//   pnpm tsx scripts/bench-report.ts [DIALOGS] [WORKSPACE]
// A workspace that you name is kept, and used as it is the next time.

import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { settleLabel } from '@dialometer/pipeline/validation/decisions';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { openWorkspace, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { startServer } from '@dialometer/web/server/start-server';
import { runCli } from '../test/support/cli.ts';
import { scratchFolder } from './support/bench.ts';

const [size = '100000', kept] = process.argv.slice(2);
const RATED = 1000;
const REPEATS = 5;

async function fill(workspace: Workspace, count: number): Promise<void> {
  const truth = new Map<string, number>();
  function* dialogs() {
    for (const { dialog, trueRating } of simulatedDialogs({ count, seed: 1 })) {
      truth.set(dialog.id, trueRating);
      yield dialog;
    }
  }
  await importDialogs(workspace, { dialogs: dialogs() });
  const { batch } = await publishHits(workspace, { platform: 'direct', sample: RATED, seed: 1 });
  await playRaters(workspace, {
    batch: batch!,
    trueRating: ({ id }) => truth.get(id)!,
    seed: 1,
  });
  await validateLabels(workspace);
  await autolabel(workspace);
}

async function timed<Result>(work: () => Promise<Result>) {
  const start = performance.now();
  const result = await work();
  return { result, milliseconds: Math.round(performance.now() - start) };
}

async function timeDashboard(workspace: Workspace): Promise<void> {
  const server = await startServer(workspace, { port: 0 });
  async function load(page: string): Promise<string> {
    const url = new URL(page, server.dashboard);
    url.searchParams.set('key', new URL(server.dashboard).searchParams.get('key')!);
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${page} answered ${response.status}`);
    return response.text();
  }
  const rows: Record<string, object> = {};
  async function time(page: string, name = page): Promise<string> {
    const first = await timed(() => load(page));
    const again: number[] = [];
    while (again.length < REPEATS) again.push((await timed(() => load(page))).milliseconds);
    rows[name] = {
      'first (ms)': first.milliseconds,
      'median after (ms)': again.sort((a, b) => a - b)[REPEATS >> 1],
    };
    return first.result;
  }
  try {
    for (const page of ['./', 'weak-spots', 'trust', 'batches', 'dialogs']) await time(page);
    for (const query of ['kind=bad', 'kind=disputed', 'text=airport', 'text=in-no-dialog'])
      await time(`dialogs?${query}`);
    const linkIn = (markup: string, page: string) =>
      `${page}?${markup.match(`"./${page}\\?[^"]*(id=[^"&]*)`)![1]}`;
    await time(linkIn(await time(linkIn(await time('raters'), 'rater')), 'dialog'));
    // A decision changes the labels, so the scores have to be computed again.
    await settleLabel(workspace, { dialog: 'call-1', answer: 1 });
    await time('./', './ after a decision');
    await settleLabel(workspace, { dialog: 'call-1', answer: null });
    console.table(rows);
  } finally {
    await server.close();
  }
}

/** As a command, so with the start of Node and of the database. */
async function timeReport(directory: string): Promise<void> {
  const out = join(directory, 'report.html');
  const { result, milliseconds } = await timed(() =>
    runCli({ directory }, ['report', '--out', out]),
  );
  if (result.exitCode !== 0) throw new Error(result.stderr);
  console.log(
    `report: ${(milliseconds / 1000).toFixed(1)} s, ${Math.round(statSync(out).size / 1000)} kB`,
  );
}

const directory = kept ?? scratchFolder();
const isFilled = existsSync(join(directory, 'report.html'));
try {
  const workspace = await openWorkspace({ directory });
  try {
    if (!isFilled) await fill(workspace, Number(size));
    await timeDashboard(workspace);
    // The report is timed on labels that are up to date, but has to score.
    await autolabel(workspace);
  } finally {
    await workspace.close();
  }
  await timeReport(directory);
} finally {
  if (!kept) rmSync(directory, { recursive: true, force: true });
}
