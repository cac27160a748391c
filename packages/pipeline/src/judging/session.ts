// One process's calls to one judge. Each is claimed first, so any number of sessions can share a
// judge without paying twice or passing its budget.

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { advice, option } from '@dialometer/core/advice';
import { chunks } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import type { JudgedItem } from '@dialometer/core/judgement';
import { warn } from '@dialometer/core/reporter';
import {
  type CallResult,
  type Claim,
  claim,
  closeSession,
  openSession,
  renewSession,
  SESSION_SECONDS,
  type Settlement,
  settle,
} from '@dialometer/store/judging/claims';
import { examplesOf, type Judge, updateJudge } from '@dialometer/store/judging/judges';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import PQueue from 'p-queue';
import type { Abortable, Workspace } from '../workspace/workspace.ts';
import { resultOf } from './call-result.ts';
import { chatClient } from './chat-client.ts';
import { type ChatResult, type Completion, endpointError } from './chat-request.ts';
import type { Endpoint } from './endpoint.ts';
import { costOf, type JudgeRequest, requestsTo } from './requests.ts';

export interface Access extends Abortable {
  readonly endpoint: Endpoint;
  readonly key: string | undefined;
}

export interface Session {
  readonly id: number;
  /** Judges those of the dialogs that still need it, unless the session has stopped. */
  judge(items: readonly JudgedItem[]): Promise<void>;
}

const DIALOGS_AT_ONCE = 16;
const BATCH_WAIT_MS = 10;
const CLAIM_POLL_MS = 100;
/** Several can be late before the session lapses. */
const HEARTBEAT_MS = (SESSION_SECONDS * 1000) / 6;
const MOST_LOST_REPLIES = 3;
const MOST_FAILURES_IN_A_ROW = 3;
/** If so many paid replies come before the first valid one, the rest would be money wasted. */
const MOST_INVALID_AT_FIRST = 20;
/** No model's context holds more. */
const MOST_BYTES = 4_000_000;

const OVER_BUDGET = Symbol('over budget');

/** Calls that are under way when it fails or is stopped are still stored. */
export async function withSession(
  workspace: Workspace,
  judge: Judge,
  access: Access,
  work: (session: Session) => Promise<void>,
  onJudged: () => void = () => {},
): Promise<{ reachedBudget: boolean }> {
  const { db, reporter } = workspace;
  const questionnaire = await questionnaireByRowId(db, judge.questionnaireId);
  const examples = await examplesOf(db, judge.id);
  const requests = await requestsTo(workspace, judge, questionnaire, examples);
  const stopper = new AbortController();
  const { signal } = stopper;
  const stop = (reason: unknown) => stopper.abort(reason);
  const passOnAbort = () => stop(access.signal?.reason);
  setMaxListeners(0, signal);
  const ask = chatClient({ ...judge, ...access, ...requests, signal });
  const claimOne = batched((claims: Claim[]) => claim(db, claims));
  const settleOne = batched((all: Settlement[]) => settle(db, all).then(() => []));
  // For each call under way another is claimed and ready, so that none waits for the database.
  const queue = new PQueue({ concurrency: 2 * judge.concurrency });
  const seen = { failures: 0, answered: 0, invalid: 0, cutOff: 0, parameters: judge.parameters };
  const sessionId = await openSession(db);

  async function judgeOne(request: JudgeRequest): Promise<void> {
    const { dialogId, otherDialogId, hash, most, transcript } = request;
    const isTooLong = most.input > MOST_BYTES;
    const reserve = isTooLong ? 0 : costOf(judge, most);
    const call = { sessionId, judgeId: judge.id, dialogId, otherDialogId, request: hash, reserve };
    for (let lost = 0; !signal.aborted; ) {
      const state = await claimOne(call);
      if (state === 'done') return onJudged();
      if (state === 'over-budget') return stop(OVER_BUDGET);
      if (state === 'wait') {
        await sleep(CLAIM_POLL_MS);
        continue;
      }
      const reply: ChatResult = isTooLong
        ? { kind: 'declined', outcome: 'overlong' }
        : await ask(transcript).catch((error) => {
            stop(error);
            return { kind: 'failed', message: '' };
          });
      const result = resultOf(judge, requests, request, reply);
      await settleOne({ ...call, result });
      if (reply.kind === 'completion') {
        checkOutcome(result, reply.isCutOff);
        await rememberParameters(reply);
      }
      if (!('message' in reply)) {
        seen.failures = 0;
        return onJudged();
      }
      if (reply.kind === 'failed' || ++lost === MOST_LOST_REPLIES) return giveUp(reply.message);
    }
  }

  /** Warns of replies that are cut off, and stops paying for a model that never answers validly. */
  function checkOutcome({ outcome, cost }: CallResult, isCutOff: boolean): void {
    if (outcome === 'answered') seen.answered++;
    if (outcome !== 'invalid') return;
    if (isCutOff && seen.cutOff++ === 0) warn(reporter, cutOffWarning(requests.maxTokens));
    if (cost > 0) seen.invalid++;
    if (seen.answered === 0 && seen.invalid >= MOST_INVALID_AT_FIRST) stop(neverValid());
  }

  async function rememberParameters({ parameters }: Completion): Promise<void> {
    if (isDeepStrictEqual(parameters, seen.parameters)) return;
    seen.parameters = [...parameters];
    await updateJudge(db, judge.id, { parameters: seen.parameters });
  }

  function giveUp(message: string): void {
    if (signal.aborted) return;
    if (++seen.failures >= MOST_FAILURES_IN_A_ROW) stop(endpointError(message));
    else reporter.warn(`A dialog is left for the next run: ${message}`);
  }

  async function judgeAll(items: readonly JudgedItem[]): Promise<void> {
    const underWay = new Set<Promise<unknown>>();
    try {
      for (const page of chunks(items, DIALOGS_AT_ONCE)) {
        await queue.onSizeLessThan(queue.concurrency);
        if (signal.aborted) break;
        for (const request of await requests.about(page)) {
          const task = queue.add(() => judgeOne(request).catch(stop));
          underWay.add(task);
          void task.then(() => underWay.delete(task));
        }
      }
    } catch (error) {
      stop(error);
    }
    await Promise.all(underWay);
  }

  const heartbeat = setInterval(() => renewSession(db, sessionId).catch(stop), HEARTBEAT_MS);
  access.signal?.addEventListener('abort', passOnAbort);
  try {
    access.signal?.throwIfAborted();
    await work({ id: sessionId, judge: judgeAll });
  } finally {
    access.signal?.removeEventListener('abort', passOnAbort);
    clearInterval(heartbeat);
    await closeSession(db, sessionId);
  }
  if (signal.aborted && signal.reason !== OVER_BUDGET) throw signal.reason;
  return { reachedBudget: signal.aborted };
}

function cutOffWarning(maxTokens: number) {
  return advice`A reply was cut off at ${maxTokens} tokens. If many are, give ${option('maxTokens', 4 * maxTokens)}.`;
}

function neverValid(): DialometerError {
  const message = `The judge's first ${MOST_INVALID_AT_FIRST} replies had no valid answers`;
  const remedy = advice`Try another ${option('model')}, or a higher ${option('maxTokens')} for one that reasons.`;
  return new DialometerError('platform', message, { remedy });
}

/** Items that come at about the same time go to the database in one round trip. */
function batched<Item, Result>(
  run: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let next: { items: Item[]; results: Promise<Result[]> } | undefined;
  let idle: Promise<unknown> = Promise.resolve();
  return async (item) => {
    if (!next) {
      const items: Item[] = [];
      const results = idle
        .then(() => sleep(BATCH_WAIT_MS))
        .then(() => {
          next = undefined;
          return run(items);
        });
      next = { items, results };
      idle = results.catch(() => {});
    }
    const place = next.items.push(item) - 1;
    return (await next.results)[place] as Result;
  };
}
