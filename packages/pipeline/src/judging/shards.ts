// Judging as jobs on a PostgreSQL server. A job names no endpoint: each machine calls its own.

import { chunks } from '@dialometer/core/collections';
import type { JudgedItem } from '@dialometer/core/judgement';
import type { Environment } from '@dialometer/crowd/platforms/secret';
import { isSessionOpen } from '@dialometer/store/judging/claims';
import { type Judge, judgeById } from '@dialometer/store/judging/judges';
import type { Workspace } from '../workspace/workspace.ts';
import { endpointAt, keyFor } from './endpoint.ts';
import { type Session, withSession } from './session.ts';

const JUDGING_TASK = 'dialometer-judging';

interface JudgingShard {
  readonly judgeId: number;
  /** Of the run that queued it. Once that has ended or been killed, nobody spends on its behalf. */
  readonly sessionId: number;
  readonly items: readonly JudgedItem[];
}

/** A shard keeps each of the concurrent calls busy for so many dialogs. */
const DIALOGS_PER_SLOT = 10;
/** With two in hand, the next shard's calls start while the last ones of this are under way. */
const SHARDS_AT_ONCE = 2;

/** Offers the dialogs to any worker and takes shards too. What is left afterwards is done here. */
export async function judgeShared(
  { databaseUrl, reporter }: Workspace,
  judge: Judge,
  session: Session,
  items: readonly JudgedItem[],
  pending: () => Promise<readonly JudgedItem[]>,
): Promise<void> {
  const shards = Array.from(
    chunks(items, DIALOGS_PER_SLOT * judge.concurrency),
    (items): JudgingShard => ({ judgeId: judge.id, sessionId: session.id, items }),
  );
  if (!databaseUrl || shards.length <= SHARDS_AT_ONCE) return session.judge(items);

  const { runnerOptions, shareShards } = await import('../shards/jobs.ts');
  async function run(shard: JudgingShard) {
    if (shard.sessionId === session.id) await session.judge(shard.items);
  }
  const options = await runnerOptions(
    databaseUrl,
    { capacity: SHARDS_AT_ONCE, run },
    reporter,
    JUDGING_TASK,
  );
  await shareShards(options, shards, JUDGING_TASK);
  await session.judge(await pending());
}

/** A worker's part. It leaves the shards of another provider's judge to the run that queued them. */
export async function startJudging(
  workspace: Workspace,
  databaseUrl: string,
  address: string,
  environment?: Environment,
): Promise<{ stop(): Promise<void> }> {
  const { db, reporter } = workspace;
  const endpoint = endpointAt(address);
  const access = { endpoint, key: keyFor(endpoint, environment) };
  async function run({ judgeId, sessionId, items }: JudgingShard) {
    const judge = await judgeById(db, judgeId);
    if (judge?.provider !== endpoint.provider || !(await isSessionOpen(db, sessionId))) return;
    await withSession(workspace, judge, access, (session) => session.judge(items));
  }
  const { runnerOptions } = await import('../shards/jobs.ts');
  const { run: runJobs } = await import('graphile-worker');
  return runJobs(await runnerOptions(databaseUrl, { capacity: 1, run }, reporter, JUDGING_TASK));
}
