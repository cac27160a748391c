// A call to a judge is claimed before it is made and settled after. 014-judges.sql has the rules.

import type { Judgement } from '@dialometer/core/judgement';
import { sql } from 'kysely';
import { unnested } from '../bulk.ts';
import type { Database } from '../database.ts';

export const SESSION_SECONDS = 12;
const SESSION_END = sql<Date>`now() + make_interval(secs => ${SESSION_SECONDS})`;

export async function openSession(db: Database): Promise<number> {
  await sql`delete from judging_sessions where expires_at < now() - interval '1 day'`.execute(db);
  const session = db.insertInto('judgingSessions').values({ expiresAt: SESSION_END });
  return (await session.returning('id').executeTakeFirstOrThrow()).id;
}

export async function renewSession(db: Database, id: number): Promise<void> {
  await sql`update judging_sessions set expires_at = ${SESSION_END} where id = ${id}`.execute(db);
}

export async function closeSession(db: Database, id: number): Promise<void> {
  await sql`delete from judging_sessions where id = ${id}`.execute(db);
}

export async function isSessionOpen(db: Database, id: number): Promise<boolean> {
  const open = sql`select from judging_sessions where id = ${id} and expires_at > now()`;
  return (await open.execute(db)).rows.length > 0;
}

export interface Claim {
  readonly sessionId: number;
  readonly judgeId: number;
  readonly dialogId: number;
  readonly otherDialogId?: number | undefined;
  readonly request: string;
  /** The most that the call can cost, in dollars. */
  readonly reserve: number;
}

const CLAIM_COLUMNS = {
  sessionId: 'integer',
  judgeId: 'integer',
  dialogId: 'integer',
  otherDialogId: 'integer',
  request: 'text',
  reserve: 'float8',
} as const;

export type ClaimState = 'claimed' | 'done' | 'wait' | 'over-budget';

/** In the order of the claims. */
export async function claim(db: Database, claims: readonly Claim[]): Promise<ClaimState[]> {
  const { rows } = await sql<{ state: ClaimState }>`
    select claim_judgement(session_id, judge_id, dialog_id, other_dialog_id, request, reserve) as state
    from ${unnested(claims, CLAIM_COLUMNS)}`.execute(db);
  return rows.map(({ state }) => state);
}

/** Only the cost, where the call brought no judgement. */
export interface CallResult extends Partial<Judgement> {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly cost: number;
}

export interface Settlement extends Claim {
  readonly result: CallResult;
}

export async function settle(db: Database, settlements: readonly Settlement[]): Promise<void> {
  const rows = settlements.map((one) => ({ ...one, result: JSON.stringify(one.result) }));
  await sql`
    select settle_judgement(session_id, judge_id, dialog_id, other_dialog_id, request, reserve, result)
    from ${unnested(rows, { ...CLAIM_COLUMNS, result: 'jsonb' })}`.execute(db);
}
