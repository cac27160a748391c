// Vitest's global set-up: the processes and threads that tests start are the built ones.

import { execFileSync } from 'node:child_process';
import { templateWorkspace } from './template.ts';

export async function setup(): Promise<void> {
  execFileSync(process.execPath, ['scripts/run.js', '--version']);
  await templateWorkspace();
}
