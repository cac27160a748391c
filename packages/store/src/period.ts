import { type RawBuilder, sql } from 'kysely';
import { type Database, onlyRow } from './database.ts';

/** From `since` up to, but without, `until`. With either, a dialog without a time is outside. */
export interface Period {
  readonly since?: Date | undefined;
  readonly until?: Date | undefined;
}

/** A condition on the table `dialogs`. */
export function inPeriod({ since, until }: Period = {}): RawBuilder<boolean> {
  return sql`${since ? sql`started_at >= ${since}` : sql`true`}
    and ${until ? sql`started_at < ${until}` : sql`true`}`;
}

export async function countByPeriod(db: Database, corpusId: number, period: Period) {
  const query = sql<{ inside: number; untimed: number; last: Date | null }>`
    select count(*) filter (where ${inPeriod(period)}) as inside,
      count(*) filter (where started_at is null) as untimed, max(started_at) as last
    from dialogs where corpus_id = ${corpusId}`;
  return onlyRow(db, query);
}
