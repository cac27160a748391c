import { sql } from 'kysely';
import type { Database } from '../database.ts';

export interface MetaField {
  readonly name: string;
  /** Of the dialogs in the sample, how many have the field, and with how many different values. */
  readonly dialogs: number;
  readonly values: number;
  /** Each system has a single value of it, so its slices would repeat the systems. */
  readonly followsSystem: boolean;
}

/** The keys of `meta` that hold plain values in a fixed sample of the dialogs, commonest first. */
export async function metaFields(db: Database, corpusId: number, size: number) {
  // A hash picks the sample, as every nth id could fall into step with systems that take turns.
  const { rows } = await sql<MetaField>`
    select key as name, count(*) as dialogs, count(distinct value) as "values",
      count(distinct (system, value)) = count(distinct system) as follows_system
    from dialogs, jsonb_each(meta)
    where id in (
      select id from dialogs where corpus_id = ${corpusId} and meta is not null
      order by hashint4(id) limit ${size}
    ) and jsonb_typeof(value) in ('string', 'number', 'boolean')
    group by key order by 2 desc, 3, 1`.execute(db);
  return rows;
}
