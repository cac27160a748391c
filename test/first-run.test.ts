// What the commands say to someone whose log already holds its ratings.

import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { jsonLines } from './support/log-files.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
beforeAll(async () => {
  workspace = await testWorkspace(databaseKinds.at(-1));
});
afterAll(() => workspace.close());

test('an import with ratings leads to the scores of the rated question alone', async () => {
  const chats = Array.from({ length: 10 }, (_, index) => ({
    id: `chat-${index}`,
    messages: [
      { role: 'user', content: `Where is parcel ${index}?` },
      { role: 'assistant', content: 'On its way.' },
    ],
    stars: 1 + (index % 5),
  }));
  const log = workspace.write('log.jsonl', jsonLines(...chats));
  const imported = await runCli(workspace, ['corpus:import', log, '--map', 'rating.success=stars']);
  expect(imported.stdout).toContain('Next: dialometer run');
  expect(imported.stdout).not.toContain('hits:publish');

  const { stdout } = await runCli(workspace, ['systems:score']);
  expect(stdout).toContain('Scores for "success"');
  expect(stdout).not.toContain('understanding');
});
