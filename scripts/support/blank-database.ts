// The embedded database that every new workspace starts from.

import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blankDatabase, packageRoot } from '@dialometer/core/installation';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { migrate } from '@dialometer/store/migrate';
import { PGlite } from '@electric-sql/pglite';
import { Kysely, PostgresDialect, type PostgresPool } from 'kysely';
import { create } from 'tar/create';

/** Makes it, unless it is newer than the SQL and the dependencies that it is made from. */
export async function updateBlankDatabase(): Promise<void> {
  const sql = readdirSync(join(packageRoot, 'db'), { recursive: true, encoding: 'utf8' });
  const sources = ['package.json', ...sql.map((file) => join('db', file))];
  const madeAt = statSync(blankDatabase, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (sources.every((file) => statSync(join(packageRoot, file)).mtimeMs < madeAt)) return;

  const folder = mkdtempSync(join(tmpdir(), 'dialometer-blank-'));
  const database = await PGlite.create(folder);
  await migrate(kyselyOn(database));
  // They hold half of all files, and serve only to create further databases.
  for (const template of ['template0', 'template1']) {
    await database.exec(`alter database ${template} is_template false`);
    await database.exec(`drop database ${template}`);
  }
  await database.close();
  await writeFileAtomically(blankDatabase, create({ cwd: folder, gzip: true }, ['.']));
  rmSync(folder, { recursive: true });
}

export function kyselyOn<Tables>(database: PGlite): Kysely<Tables> {
  // Only the simple protocol, which takes no parameters, runs a file of several statements.
  const query = async (text: string, parameters: unknown[]) =>
    parameters.length > 0 ? database.query(text, parameters) : (await database.exec(text)).at(-1);
  const pool = { connect: async () => ({ query, release() {} }) } as unknown as PostgresPool;
  return new Kysely({ dialect: new PostgresDialect({ pool }) });
}
