import { CamelCasePlugin, Kysely, PostgresDialect } from 'kysely';
import type { Database } from './database.ts';
import { embeddedPool } from './embedded/pool.ts';
import { serverPool } from './server-pool.ts';

/** A PostgreSQL server, or the folder of an embedded database. */
export type DatabaseLocation = { readonly url: string } | { readonly folder: string };

/** Connects with the first query. `destroy()` closes the connections. */
export function connect(location: DatabaseLocation): Database {
  const pool = 'url' in location ? serverPool(location.url) : embeddedPool(location.folder);
  return new Kysely({
    dialect: new PostgresDialect({ pool }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
}
