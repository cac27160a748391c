import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

let workspace: TestWorkspace;
beforeEach(async () => {
  workspace = await testWorkspace();
});
afterEach(() => workspace.close());

async function reopened() {
  const opened = await openWorkspace(workspace);
  await opened.close();
  return opened;
}

function stagedByGit(): string {
  const git = (...args: string[]) => `${execFileSync('git', args, { cwd: workspace.directory })}`;
  git('init', '--quiet');
  return git('add', '--all', '--dry-run');
}

test('git stages no backup', async () => {
  await backUp(workspace);
  expect(stagedByGit()).toBe('');
});

test('nor one that 0.1.0 left', async () => {
  mkdirSync(join(workspace.directory, 'backups'));
  workspace.write('backups/old.jsonl.gz', 'dialogs');
  expect(stagedByGit()).toContain('old.jsonl.gz');
  await reopened();
  expect(stagedByGit()).toBe('');
});

test("0.1.0's starter settings get the scaled time rule once, and a user's own 10 s stays", async () => {
  const file = workspace.write(
    'settings.json',
    `{ "rules": {
    // Too little time was spent on the dialog.
    "workTime": { "minSeconds": 10 }, "rejected": false } }`,
  );
  expect((await reopened()).settings.rules).toEqual({
    workTime: { minSeconds: null },
    rejected: false,
  });
  expect(workspace.warnings).toHaveLength(1);

  writeFileSync(file, readFileSync(file, 'utf8').replace(': null', ': 10'));
  expect((await reopened()).settings.rules?.workTime).toEqual({ minSeconds: 10 });
});
