// Makes dist/: the programs, the library with its type declarations, a blank database and
// masking's word list.
// Usage: pnpm build [--quick]
// --quick only bundles, over what is there, so that commands which are running lose no file.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { packageRoot, programs } from '@dialometer/core/installation';
import { build } from 'tsup';
import manifest from '../package.json' with { type: 'json' };
import { updateBlankDatabase } from './support/blank-database.ts';
import { writeLicences } from './support/licences.ts';
import { writeWordClasses } from './support/word-classes.ts';

const LIBRARIES = ['pipeline', 'stats', 'ssl', 'web', 'sandbox'];
const quick = process.argv.includes('--quick');
const TYPES = join('dist', 'types');

/** Libraries that start programs or read files beside their own code, or that few commands load. */
const LEFT_IN_PLACE = [
  '@aws-sdk/client-mturk',
  '@electric-sql/pglite',
  'fs-native-extensions',
  'graphile-worker',
  'read-excel-file',
  'tinypool',
];

const shared = {
  format: 'esm',
  target: 'node20',
  config: false,
  silent: true,
  removeNodeProtocol: false,
} as const;

/** The library leaves its dependencies to the user's package manager. */
function bundleLibrary(): Promise<void> {
  const entries = LIBRARIES.map((name) => [name, `packages/${name}/src/index.ts`]);
  return build({ ...shared, entry: Object.fromEntries(entries), clean: !quick });
}

/** The programs hold theirs: finding and loading a thousand files takes a quarter of a short command. */
async function bundlePrograms(): Promise<void> {
  const inlined = Object.keys(manifest.dependencies).filter(
    (name) => !LEFT_IN_PLACE.includes(name),
  );
  await build({
    ...shared,
    entry: programs,
    noExternal: inlined,
    banner: {
      js: "import { createRequire as requirer } from 'node:module'; const require = requirer(import.meta.url);",
    },
    metafile: !quick,
  });
  if (!quick)
    writeLicences(join('dist', 'metafile-esm.json'), join('dist', 'licences.txt'), ['compromise']);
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
      .replace(/(['"])(\.[\w./-]+)\.ts\1/g, "'$2.js'")
      .replace(/(\.\.\/)+schemas\//g, `${relative(dirname(file), 'schemas')}/`);
    writeFileSync(file, declarations);
  }
}

process.chdir(packageRoot);
await bundleLibrary();
await bundlePrograms();
await updateBlankDatabase();
await writeWordClasses();
if (!quick) declareTypes();
