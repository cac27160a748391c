// Request logs repeat the conversation so far in every record.

import { hash } from 'node:crypto';
import { groupBy } from '@dialometer/core/collections';
import type { Found } from '../input/read-files.ts';
import { fillFromMeta, userFields } from './about.ts';
import { turnKey } from './new-turns.ts';
import type { Draft } from './piece.ts';
import { Spool } from './spool.ts';

/** Less than a spool's default, since there are three and larger writes would gain little. */
const MEMORY_CHARACTERS = 500_000;
/** States are spread over this many partitions, and compared one partition at a time. */
const PARTITIONS = 64;

/** What a record hands on to the one that continues it. */
interface RecordLink extends Pick<Draft, 'id' | 'user' | 'startedAt'> {
  continues?: RecordLink;
  isContinued?: boolean;
}

/** The records that end in one state, by their user, latest first. */
type Endings = Map<string | undefined, RecordLink[]>;

/** Collects dialogs so far, in any order, and keeps those that no other continues. */
export class Histories {
  readonly #drafts = new Spool<Found<Draft>>(MEMORY_CHARACTERS);
  /** A state is a digest of a record up to one of its turns. */
  readonly #earlierStates = new Spool<[state: string, record: number, turn: number]>(
    MEMORY_CHARACTERS,
  );
  readonly #lastStates = new Spool<[state: string, record: number]>(MEMORY_CHARACTERS);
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
      const link = this.#linkOf(record++);
      if (link.isContinued) {
        note('Records that a longer one continues were merged into it');
        continue;
      }
      const chain = chainTo(link);
      const users = [...(item.otherUsers ?? []), ...chain.map(({ user }) => user)];
      const startedAt = chain.find(({ startedAt }) => startedAt)?.startedAt;
      yield { item: { ...item, ...userFields(users), startedAt }, place };
    }
  }

  close(): void {
    for (const spool of [this.#drafts, this.#earlierStates, this.#lastStates]) spool.close();
  }

  #linkOf(record: number): RecordLink {
    return this.#links[record] as RecordLink;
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
        state = hash('sha1', state + turnKey(turn), 'base64');
        const partition = state.charCodeAt(0) % PARTITIONS;
        if (index < item.turns.length - 1)
          this.#earlierStates.add([state, record, index], partition);
        else this.#lastStates.add([state, record], partition);
      }
    }
  }

  /** A record continues the longest one that it starts with. */
  #link(): void {
    const latestTurn = new Int32Array(this.#links.length);
    for (const { record, turn } of this.#matches())
      latestTurn[record] = Math.max(latestTurn[record] ?? 0, turn);
    for (const { endings, record, turn } of this.#matches())
      if (turn === latestTurn[record]) linkToEarlier(this.#linkOf(record), endings);
  }

  /** Each earlier state of a record in which other records end. */
  *#matches() {
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const byState = new Map<string, Endings>();
      for (const [state, ended] of groupBy(this.#lastStates.items(partition), ([state]) => state)) {
        const links = ended.map(([, record]) => this.#linkOf(record)).reverse();
        const byUser = groupBy(links, ({ user }) => user);
        byState.set(state, byUser);
      }
      for (const [state, record, turn] of this.#earlierStates.items(partition)) {
        const endings = byState.get(state);
        if (endings) yield { endings, record, turn };
      }
    }
  }
}

/** Without an id it continues only one record, and not another user's, since many people open alike. */
function linkToEarlier(later: RecordLink, endings: Endings): void {
  const earlier =
    later.id === undefined
      ? [endings.get(later.user)?.pop() ?? endings.get(undefined)?.pop()]
      : [...endings.values()].flat();
  later.continues = earlier[0];
  for (const link of earlier) if (link) link.isContinued = true;
}

/** The records that lead up to one, and then itself. */
function chainTo(last: RecordLink): RecordLink[] {
  const chain = [last];
  for (let link = last.continues; link; link = link.continues) chain.push(link);
  return chain.reverse();
}
