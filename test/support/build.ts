// Vitest's global set-up: the tests that start `dialometer` start the built one, as users do.

import { execFileSync } from 'node:child_process';
import { templateWorkspace } from './template.ts';

export async function setup(): Promise<void> {
  execFileSync(process.execPath, ['scripts/run.js', '--version']);
  await templateWorkspace();
}
