// Bundles the private packages into dist/: the programs, the library and its type declarations.
// Usage: pnpm build [--quick]
// --quick only bundles, over what is there, so that commands which are running lose no file.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { packageRoot, programs } from '@dialometer/core/installation';
import { build } from 'tsup';

const LIBRARIES = ['pipeline', 'stats', 'ssl', 'web', 'sandbox'];
const quick = process.argv.includes('--quick');
const TYPES = join('dist', 'types');

async function bundle(): Promise<void> {
  const libraries = LIBRARIES.map((name) => [name, `packages/${name}/src/index.ts`]);
  await build({
    entry: { ...programs, ...Object.fromEntries(libraries) },
    format: 'esm',
    target: 'node20',
    clean: !quick,
    config: false,
    silent: true,
    removeNodeProtocol: false,
  });
}

function declareTypes(): void {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'];
  execFileSync(process.execPath, tsc, { stdio: 'inherit' });

  // The private packages are not installed anywhere, so declarations refer to each other by path.
  for (const name of readdirSync(TYPES, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.d.ts')) continue;
    const file = join(TYPES, name);
    const packages = relative(dirname(file), join(TYPES, 'packages'));
    const declarations = readFileSync(file, 'utf8')
      .replace(/(['"])@dialometer\/(\w+)\/([\w/-]+)\1/g, `'${packages}/$2/src/$3.js'`)
      .replace(/(['"])(\.[\w./-]+)\.ts\1/g, "'$2.js'");
    writeFileSync(file, declarations);
  }
}

process.chdir(packageRoot);
await bundle();
if (!quick) declareTypes();
