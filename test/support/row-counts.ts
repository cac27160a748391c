import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { sql } from 'kysely';

/** The number of rows in every table. */
export async function rowCounts({ db }: Workspace): Promise<Record<string, number>> {
  const tables = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema()`.execute(db);
  const counts = tables.rows.map(
    ({ name }) => sql`select ${sql.lit(name)} as name, count(*) from ${sql.table(name)}`,
  );
  const { rows } = await sql<{
    name: string;
    count: number;
  }>`${sql.join(counts, sql` union all `)}`.execute(db);
  return Object.fromEntries(rows.map(({ name, count }) => [name, count]));
}
