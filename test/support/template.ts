// Creating a database takes seconds, so tests copy one that is migrated once.

import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '@dialometer/core/installation';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';

/** A migrated, empty workspace. It is kept between runs until what makes it changes. */
export async function templateWorkspace(): Promise<string> {
  const template = join(tmpdir(), `dialometer-template-${process.getuid?.()}-${schemaDigest()}`);
  if (existsSync(template)) return template;
  const draft = mkdtempSync(`${template}-`);
  await (await openWorkspace({ directory: draft })).close();
  try {
    renameSync(draft, template);
  } catch {
    // Another test process got there first.
    rmSync(draft, { recursive: true });
  }
  return template;
}

function schemaDigest(): string {
  const hash = createHash('sha256');
  for (const file of ['pnpm-lock.yaml', 'packages/store/src/migrate.ts'])
    hash.update(readFileSync(join(packageRoot, file)));
  const db = join(packageRoot, 'db');
  for (const file of readdirSync(db, { recursive: true, encoding: 'utf8' }).sort()) {
    if (file.endsWith('.sql')) hash.update(file).update(readFileSync(join(db, file)));
  }
  return hash.digest('hex').slice(0, 12);
}
