// A restore migrates before any view exists. A database that was in use has its views, and the user's.

import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readBackup } from '@dialometer/formats/backup-file';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { atomically } from '@dialometer/store/database';
import { applyMigrations } from '@dialometer/store/migrate';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const releases = readdirSync(join(fixtures, 'views')).map((name) => basename(name, '.sql'));

async function columnsOf(db, schema: string) {
  const { rows } = await sql`
    select table_name, column_name, ordinal_position, data_type from information_schema.columns
    where table_schema = ${schema}`.execute(db);
  return rows;
}

describe.each(databaseKinds)('on the %s database', (kind) => {
  test.each(releases)(
    "%s upgrades in place, with every column and users' views",
    async (release) => {
      const old = await testWorkspace(kind);
      onTestFinished(old.close);

      const { migrations } = await readBackup(join(fixtures, 'backups', `${release}.jsonl.gz`));
      const released = await atomically(old.db, async (db) => {
        await sql`drop schema if exists reports, public cascade; create schema public`.execute(db);
        await applyMigrations(db, migrations);
        await sql.raw(readFileSync(join(fixtures, 'views', `${release}.sql`), 'utf8')).execute(db);
        const columns = await columnsOf(db, 'reports');
        await sql`create schema bi`.execute(db);
        for (const name of new Set(columns.map(({ tableName }) => tableName))) {
          await sql.raw(`create view bi.${name} as table reports.${name}`).execute(db);
        }
        return columns;
      });

      const { db, close } = await openWorkspace(old);
      try {
        expect(released.length).toBeGreaterThan(100);
        expect(await columnsOf(db, 'reports')).toEqual(expect.arrayContaining(released));
        expect(await columnsOf(db, 'bi')).toEqual(expect.arrayContaining(released));
      } finally {
        await close();
      }
    },
  );
});
