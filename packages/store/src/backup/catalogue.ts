import { sql } from 'kysely';
import type { Database } from '../database.ts';
import { migrationsTable } from '../migrate.ts';

export interface Table {
  readonly name: string;
  /** Each stored column with its SQL type. */
  readonly types: Readonly<Record<string, string>>;
  readonly sequences: readonly string[];
  readonly parents: readonly string[];
}

/** The tables that our migrations made, each after those that it refers to. */
export async function ourTables(db: Database): Promise<Table[]> {
  const log = await migrationsTable(db);
  const { rows } = await sql<Table>`
    select name,
      json_object_agg(attname, format_type(atttypid, atttypmod) order by attnum) as types,
      array_remove(array_agg(pg_get_serial_sequence(name, attname)::regclass::text), null) as sequences,
      array(
        select confrelid::regclass::text from pg_constraint
        where conrelid = to_regclass(name) and contype = 'f' and confrelid <> conrelid
      ) as parents
    from (select distinct unnest(created_tables) as name from ${sql.table(log)}) as ours
    join pg_attribute on attrelid = to_regclass(name)
    where attnum > 0 and not attisdropped and attgenerated = ''
    group by name order by name collate "C"`.execute(db);

  const ordered = new Set<Table>();
  function place(table: Table) {
    for (const parent of rows) if (table.parents.includes(parent.name)) place(parent);
    ordered.add(table);
  }
  rows.forEach(place);
  return [...ordered];
}
