// Request logs repeat the conversation so far in every record.

import { hash } from 'node:crypto';
import { groupBy } from '@dialometer/core/collections';
import { isUserTurn, type Turn, withoutInstructions } from '@dialometer/core/dialog';
import type { Found } from '../input/read-files.ts';
import { fillFromMeta, userFields } from './about.ts';
import type { Draft } from './piece.ts';
import { Spool } from './spool.ts';

/** Characters for each spool. With few partitions, there is little to gain from large writes. */
const IN_MEMORY = 500_000;
/** States are spread over this many partitions, and compared one partition at a time. */
const PARTITIONS = 64;

function keyOf({ speaker, text }: Turn): string {
  return `${speaker}:${text.trim()}`;
}

/** What a record hands on to the one that continues it. */
interface RecordLink extends Pick<Draft, 'id' | 'user' | 'startedAt'> {
  continues?: RecordLink;
  isContinued?: boolean;
}

/** Collects dialogs so far, in any order, and keeps those that no other continues. */
export class Histories {
  readonly #drafts = new Spool<Found<Draft>>(IN_MEMORY);
  /** A state is a digest of a record up to one of its turns. */
  readonly #earlierStates = new Spool<[state: string, record: number, turn: number]>(IN_MEMORY);
  readonly #lastStates = new Spool<[state: string, record: number]>(IN_MEMORY);
  readonly #links: RecordLink[] = [];
  readonly #requests = new Set<string>();

  add(found: Found<Draft>): void {
    const { id, user, startedAt, meta, aliases: [requestId] = [], turns } = found.item;
    // Exports overlap.
    const request = requestId && hash('sha1', JSON.stringify([requestId, turns]), 'base64');
    if (request && this.#requests.has(request)) return;
    if (request) this.#requests.add(request);
    const about = { user, startedAt, meta, turns };
    fillFromMeta(about, () => {});
    this.#links.push({ id, user: about.user, startedAt: about.startedAt });
    this.#drafts.add(found);
  }

  *longest(note: (note: string) => void): Generator<Found<Draft>> {
    this.#noteStates();
    this.#link();
    let record = 0;
    for (const { item, place } of this.#drafts.items()) {
      const chain = [this.#links[record++] as RecordLink];
      if (chain[0]?.isContinued) {
        note('Records that a longer one continues were merged into it');
        continue;
      }
      for (const { continues } of chain) if (continues) chain.push(continues);
      const users = [...(item.otherUsers ?? []), ...chain.reverse().map(({ user }) => user)];
      const startedAt = chain.find(({ startedAt }) => startedAt)?.startedAt;
      yield { item: { ...item, ...userFields(users), startedAt }, place };
    }
  }

  close(): void {
    for (const spool of [this.#drafts, this.#earlierStates, this.#lastStates]) spool.close();
  }

  /** A record whose id comes once can continue none, and most logs have only such. */
  #noteStates(): void {
    const byId = groupBy(this.#links, ({ id }) => id);
    if (byId.size === this.#links.length) return;
    let record = -1;
    for (const { item } of this.#drafts.items()) {
      record++;
      if (byId.get(item.id)?.length === 1) continue;
      let state = JSON.stringify([item.id, item.system]);
      for (const [index, turn] of item.turns.entries()) {
        state = hash('sha1', state + keyOf(turn), 'base64');
        const partition = state.charCodeAt(0) % PARTITIONS;
        if (index < item.turns.length - 1)
          this.#earlierStates.add([state, record, index], partition);
        else this.#lastStates.add([state, record], partition);
      }
    }
  }

  /**
   * A record continues the longest one that it starts with. Without ids it continues only one such
   * record, and not another user's, since many people open with the same words.
   */
  #link(): void {
    const latestTurn = new Int32Array(this.#links.length);
    for (const [, record, turn] of this.#matches())
      latestTurn[record] = Math.max(latestTurn[record] as number, turn);
    for (const [endings, record, turn] of this.#matches()) {
      if (turn !== latestTurn[record]) continue;
      const later = this.#links[record] as RecordLink;
      if (later.id !== undefined) later.continues = endings.values().next().value?.[0];
      else later.continues = endings.get(later.user)?.pop() ?? endings.get(undefined)?.pop();
      for (const earlier of later.id !== undefined
        ? [...endings.values()].flat()
        : [later.continues])
        if (earlier) earlier.isContinued = true;
    }
  }

  /** Each earlier state of a record at which others end, with those by their user. */
  *#matches() {
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const byState = groupBy(this.#lastStates.items(partition), ([state]) => state);
      const endings = new Map<string, Map<string | undefined, RecordLink[]>>();
      for (const [state, records] of byState) {
        const ending = records.map(([, record]) => this.#links[record] as RecordLink);
        endings.set(
          state,
          groupBy(ending.reverse(), ({ user }) => user),
        );
      }
      for (const [state, record, turn] of this.#earlierStates.items(partition)) {
        const found = endings.get(state);
        if (found) yield [found, record, turn] as const;
      }
    }
  }
}

/**
 * The turns of a request that are new to its session. A client may send all of the history, a
 * window of it, or none, and may leave out tool calls or send its instructions anew.
 */
export function newTurns(soFar: readonly Turn[], request: readonly Turn[]): Turn[] {
  const rest = afterWholeCopy(soFar, request);
  if (rest) return rest;
  // The request's last user turn is its reason, so it is new even if it was said before.
  const history = request.slice(0, Math.max(0, request.findLastIndex(isUserTurn)));
  return request
    .slice(lengthOfCopy(soFar, history))
    .filter(({ speaker }) => speaker !== 'instruction' || soFar.length === 0);
}

/** After a tool's result, the whole session is sent again, with the same last question. */
function afterWholeCopy(soFar: readonly Turn[], request: readonly Turn[]): Turn[] | undefined {
  if (soFar.length === 0 || request.length < soFar.length) return undefined;
  const [known, sent] = [withoutInstructions(soFar), withoutInstructions(request)];
  const isCopied =
    known.length < sent.length &&
    known.every((turn, at) => keyOf(turn) === keyOf(sent[at] as Turn));
  return isCopied ? sent.slice(known.length) : undefined;
}

function lengthOfCopy(soFar: readonly Turn[], history: readonly Turn[]): number {
  const positionOf = (known: Turn | undefined) =>
    known ? history.findLastIndex((turn) => keyOf(turn) === keyOf(known)) : -1;
  const last = positionOf(soFar.findLast(({ speaker }) => !/instruction|tool/.test(speaker)));
  if (last >= 0) return last + 1;
  // The history may word a reply otherwise than the log did, but not what the user said.
  const asked = positionOf(soFar.findLast(isUserTurn));
  if (asked < 0) return 0;
  const next = history.findIndex((turn, index) => index > asked && isUserTurn(turn));
  return next < 0 ? history.length : next;
}
