// What the pnpm scripts run: the built command, built again first if the source is newer.
// It is JavaScript because loading TypeScript would take longer than most commands do.

import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const command = new URL('../dist/dialometer.js', import.meta.url);
const builtAt = statSync(command, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const sources = readdirSync(join(root, 'packages')).map((name) => join('packages', name, 'src'));
const changed = [...sources, 'schemas', 'db'].some((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).some(
    (file) => statSync(join(root, folder, file)).mtimeMs > builtAt,
  ),
);
if (changed) {
  const build = ['--import', 'tsx', 'scripts/build.ts', '--quick'];
  execFileSync(process.execPath, build, { cwd: root, stdio: ['ignore', 2, 2] });
}

await import(command.href);
