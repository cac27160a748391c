// Kills corpus:import at moments spread over its run, and checks that each kill leaves all of the
// file or none. Then two imports of overlapping files run at once. It takes a minute or two.
//
//   pnpm tsx scripts/check-import-kills.ts [KILLS]

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { describeCorpora } from '@dialometer/pipeline/import/describe-corpora';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { cliJson, startCli } from '../test/support/cli.ts';
import { databaseKinds, testWorkspace } from '../test/support/workspace.ts';

const DIALOGS = 10_000;
const kills = Number(process.argv[2] ?? 8);
const lines = Array.from(
  simulatedDialogs({ count: DIALOGS, seed: 1 }),
  ({ dialog }) => `${JSON.stringify(dialog)}\n`,
);

for (const kind of databaseKinds) {
  const workspace = await testWorkspace(kind);
  const dialogsIn = async (corpus: string) =>
    (await describeCorpora(workspace)).corpora.find(({ name }) => name === corpus)?.dialogs;
  const load = (file: string, corpus: string) =>
    cliJson(workspace, ['corpus:import', file, '--corpus', corpus]);
  try {
    const file = workspace.write('all.jsonl', lines.join(''));
    const start = performance.now();
    await load(file, 'timed');
    const duration = performance.now() - start;

    const outcomes: string[] = [];
    for (let kill = 1; kill <= kills; kill++) {
      const corpus = `killed-${kill}`;
      const child = startCli(workspace, ['corpus:import', file, '--corpus', corpus]);
      const exited = once(child, 'exit');
      // The first part of a run is only the start of Node.
      await sleep(duration * (0.3 + (0.8 * kill) / kills));
      child.kill('SIGKILL');
      await exited;
      const left = await dialogsIn(corpus);
      assert.ok(left === undefined || left === DIALOGS, `a kill left ${left} dialogs`);
      outcomes.push(left ? 'all' : 'none');
    }
    await load(file, 'killed-1');
    assert.equal(await dialogsIn('killed-1'), DIALOGS);

    const halves = [lines.slice(0, 0.7 * DIALOGS), lines.slice(0.3 * DIALOGS)];
    const [a, b] = await Promise.all(
      halves.map((half, index) => load(workspace.write(`${index}.jsonl`, half.join('')), 'shared')),
    );
    assert.deepEqual([a.added + b.added, await dialogsIn('shared')], [DIALOGS, DIALOGS]);
    console.log(
      `${kind}: kills left ${outcomes.join(', ')}; two at once added ${a.added} and ${b.added}`,
    );
  } finally {
    await workspace.close();
  }
}
