// Recognises the dialogs of a log without ids among those that a corpus has or has had.

import { append, type Group, groupBy, increment } from '@dialometer/core/collections';
import type { KnownContent } from '@dialometer/store/import/unnamed-dialogs';
import { type ContentHashes, withSystem } from './content-hashes.ts';

export interface Unnamed extends ContentHashes {
  /** Unique in this import. */
  readonly id: string;
  readonly file: string;
}

interface Match {
  readonly dialog: Unnamed;
  /** Known dialogs that it equals, or else that it continues. */
  readonly candidates: readonly KnownContent[];
  readonly continues: boolean;
  readonly isDistinctive: boolean;
}

/** Two systems may well have fewer different dialogs in common, such as their stock failures. */
const FEWEST_TO_KNOW_A_LOG = 5;
export const UNKNOWN_SOURCE = '';

export class KnownContents {
  readonly #byContent = new Map<number, KnownContent[]>();
  readonly #byWords = new Map<number, KnownContent[]>();
  readonly #latest = new Map<string, KnownContent>();
  /** In the order of the file. */
  readonly #contentsOfSource = new Map<string, number[]>();
  readonly #differentInSource = new Map<string, Set<number>>();
  readonly #copies = new Map<string, number>();

  constructor(stored: readonly KnownContent[]) {
    for (const known of stored) this.add(known);
  }

  add(known: KnownContent): void {
    append(this.#byContent, known.content, known);
    append(this.#byWords, known.words, known);
    this.#latest.set(known.externalId, known);
    append(this.#contentsOfSource, known.source, known.content);
    const different = this.#differentInSource.get(known.source) ?? new Set();
    this.#differentInSource.set(known.source, different.add(known.content));
  }

  freeId(wanted: string): string {
    const [stem = wanted] = wanted.split('-');
    for (;;) {
      const id = numberedId(stem, this.#copies);
      if (!this.#latest.has(id)) return id;
    }
  }

  /** Pairs the dialogs of one log with known ones, one to one. Equal ones come before longer ones. */
  recognise(log: readonly Unnamed[]) {
    const matches = log.flatMap((dialog) => this.#match(dialog) ?? []);
    const equal = matches.filter(({ continues }) => !continues);
    const longer = matches.filter(({ continues }) => continues);
    const groups = [equal, longer].flatMap((alike) => [
      ...groupBy(alike, ({ candidates }) => candidates).values(),
    ]);
    const repeated = this.#repeatedSources(groups, log);
    const found = new Map<Unnamed, KnownContent>();
    const taken = new Set<string>();
    for (const group of groups) {
      const [{ dialog, candidates, continues, isDistinctive }] = group;
      const isUnique =
        candidates.length === 1 && (!continues || (isDistinctive && group.length === 1));
      const free = candidates.filter(
        (known) =>
          !taken.has(known.externalId) &&
          (isUnique || repeated.has(known.source)) &&
          (known.content === dialog.content || this.#latest.get(known.externalId) === known),
      );
      for (const [index, { dialog }] of group.entries()) {
        const known = free[index];
        if (!known) break;
        taken.add(known.externalId);
        found.set(dialog, known);
      }
    }
    return found;
  }

  /** The system that has the whole log, word for word, and its dialogs. */
  recogniseIn(systems: readonly string[], log: readonly Unnamed[]) {
    if (systems.length === 0) return undefined;
    const alike = groupBy(log, ({ words }) => words ?? Number.NaN);
    if (alike.size < FEWEST_TO_KNOW_A_LOG) return undefined;
    for (const system of systems) {
      const hashOf = withSystem(system);
      const twinsOf = (words: number) => this.#byWords.get(hashOf(words)) ?? [];
      if ([...alike].some(([words, { length }]) => twinsOf(words).length < length)) continue;
      const pairs = [...alike].flatMap(([words, dialogs]) =>
        dialogs.map((dialog, at) => [dialog, twinsOf(words)[at] as KnownContent] as const),
      );
      return { system, found: new Map(pairs) };
    }
    return undefined;
  }

  #match(dialog: Unnamed): Match | undefined {
    const { content, unmappedContent, prefixHashes, loosePrefixHashes, firstDistinctive } = dialog;
    const equal =
      this.#byContent.get(content) ??
      this.#byContent.get(unmappedContent ?? -1) ??
      this.#byContent.get(loosePrefixHashes.at(-1) ?? -1);
    if (equal) return { dialog, candidates: equal, continues: false, isDistinctive: true };
    for (const hashes of [prefixHashes, loosePrefixHashes]) {
      const last = hashes.slice(0, -1).findLastIndex((words) => this.#byWords.has(words));
      const candidates = this.#byWords.get(hashes[last] ?? -1);
      if (candidates)
        return { dialog, candidates, continues: true, isDistinctive: last >= firstDistinctive };
    }
    return undefined;
  }

  /**
   * A log repeats an earlier one if either holds most of the other's different dialogs. Any day has
   * the same few failures, so it must also have them equally often or start alike, or else hold
   * another log that does.
   */
  #repeatedSources(groups: readonly Group<Match>[], log: readonly Unnamed[]): Set<string> {
    const shared = groups
      .filter((group) => !group[0].continues || isOneToOne(group))
      .flatMap((group) =>
        Array.from(
          groupBy(group[0].candidates, ({ source }) => source),
          ([source, { length }]) => ({ source, isEquallyOften: length === group.length }),
        ),
      );
    const own = new Set(log.map(({ content }) => content)).size;
    const isMost = (source: string, { length }: readonly unknown[]) =>
      length > Math.min(own, this.#differentInSource.get(source)?.size ?? 0) / 2;
    const overlapping = [...groupBy(shared, ({ source }) => source)].filter(([source, dialogs]) =>
      isMost(source, dialogs),
    );
    const isRepeat = overlapping.some(([source, dialogs]) => {
      const equallyOften = dialogs.filter(({ isEquallyOften }) => isEquallyOften);
      return (
        source === UNKNOWN_SOURCE || isMost(source, equallyOften) || this.#startsLike(source, log)
      );
    });
    return new Set(isRepeat ? overlapping.map(([source]) => source) : []);
  }

  #startsLike(source: string, log: readonly Unnamed[]): boolean {
    const contents = this.#contentsOfSource.get(source) ?? [];
    return log.slice(0, contents.length).every(({ content }, at) => content === contents[at]);
  }
}

function isOneToOne(group: Group<Match>): boolean {
  return group.length === 1 && group[0].candidates.length === 1;
}

export function numberedId(stem: string, copies: Map<string, number>): string {
  const copy = increment(copies, stem);
  return copy === 1 ? stem : `${stem}-${copy}`;
}
