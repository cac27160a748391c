// Vitest's global set-up: the processes and threads that tests start are the built ones.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blankDatabase } from '@dialometer/core/installation';
import { databaseFolder } from '@dialometer/pipeline/workspace/layout';
import { extract } from 'tar/extract';

export function setup(): () => void {
  execFileSync(process.execPath, ['scripts/run.js', '--version']);

  // Copying a database is quicker than unpacking one.
  const blank = mkdtempSync(join(tmpdir(), 'dialometer-blank-'));
  const data = join(databaseFolder(blank), 'data');
  mkdirSync(data, { recursive: true });
  extract({ file: blankDatabase, cwd: data, sync: true });
  process.env.TEST_BLANK_WORKSPACE = blank;
  return () => rmSync(blank, { recursive: true });
}
