import { CamelCasePlugin, Kysely, PostgresDialect } from 'kysely';
import type { Database } from './database.ts';
import { embeddedPool } from './embedded/pool.ts';
import type { Pool } from './pool.ts';
import { serverPool } from './server-pool.ts';

/** A PostgreSQL server, or the folder of an embedded database. */
export type DatabaseLocation = { readonly url: string } | { readonly folder: string };

/** Connects with the first query. `destroy()` closes the connections. */
export function connect(location: DatabaseLocation): Database {
  return new Kysely({
    dialect: new PostgresDialect({ pool: poolFor(location) }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
}

export function poolFor(location: DatabaseLocation): Pool {
  return 'url' in location ? serverPool(location.url) : embeddedPool(location.folder);
}
