// Each rating gets the key of its assignment, so that work which arrives twice counts once.

import { hash } from 'node:crypto';
import { groupBy, increment, sumOf } from '@dialometer/core/collections';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import type { UnknownRating } from '@dialometer/store/import/staged-ratings';

/** Starts the keys that imports make up, as opposed to those that a platform gave. */
export const DERIVED_KEY = 'import:';

/** So many equal ratings, and none that differs, are no chance agreement. */
const AGREEMENTS_BEYOND_CHANCE = 20;
/** A file that comes again under its own name may have had a few values corrected. */
const LEAST_UNCHANGED_SHARE = 0.9;

export function derivedKey(...parts: unknown[]): string {
  return DERIVED_KEY + hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22);
}

/**
 * Unknown raters may well agree, so each of their ratings has a key of its own: what it says, and a
 * number. Only a file that repeats an earlier one gets that one's keys.
 */
export class AssignmentKeys {
  readonly #questionnaireId: string;
  readonly #unknown: UnknownRating[] = [];
  readonly #copies = new Map<string, number>();

  constructor(questionnaireId: string) {
    this.#questionnaireId = questionnaireId;
  }

  get hasUnknownRaters(): boolean {
    return this.#unknown.length > 0;
  }

  /** An unknown rater's key stands only until `changes` has seen the whole import. */
  keyOf(dialogId: string, row: RatingRow, file: string, otherDialogId?: string): string {
    const { assignment, raterId, turn = 0, question, value, workSeconds } = row;
    if (assignment?.key) return assignment.key;
    // A rater's turns of one dialog are one piece of work, and each of their pairs is another.
    const dialogs = otherDialogId === undefined ? dialogId : [dialogId, otherDialogId];
    if (raterId) return derivedKey(this.#questionnaireId, dialogs, raterId);
    const item = turn ? [dialogId, turn] : dialogs;
    const content = derivedKey(this.#questionnaireId, item, question, value, workSeconds);
    const key = nextKey(content, this.#copies);
    this.#unknown.push({ key, dialogId, turn, otherDialogId, question, file, source: file });
    return key;
  }

  /** The keys to replace, given the stored ratings of unknown raters. */
  changes(stored: readonly UnknownRating[], note: (note: string) => void) {
    const sources = [...groupBy(stored, ({ source }) => source).values()].map(fileOf);
    const storedKeys = new Set(stored.map(({ key }) => key));
    const claimed = new Set<string>();
    const copies = new Map<string, number>();
    const unusedKey = (content: string) => {
      let key = nextKey(content, copies);
      while (storedKeys.has(key)) key = nextKey(content, copies);
      return key;
    };
    const earlier: RatingsFile[] = [];
    const changes: { oldKey: string; newKey: string }[] = [];
    for (const ratings of groupBy(this.#unknown, ({ file }) => file).values()) {
      const file = fileOf(ratings);
      const repeated = sources.filter((source) => repeats(file, source));
      for (const { name } of repeated.filter(({ name }) => name && name !== file.name))
        note(
          `${file.name} names no raters and agrees with ${name} throughout, so it was read as a copy`,
        );
      const known = [
        ...earlier.filter((other) => overlaps(file, other)).flatMap(({ keys }) => keys),
        ...repeated.flatMap(({ keys }) => keys.filter((key) => !claimed.has(key))),
      ];
      const free = groupBy([...new Set(known)].reverse(), contentOf);
      const kept = ratings.map((rating) => {
        const content = contentOf(rating.key);
        const key = free.get(content)?.pop() ?? unusedKey(content);
        claimed.add(key);
        if (key !== rating.key) changes.push({ oldKey: rating.key, newKey: key });
        return { ...rating, key };
      });
      earlier.push(fileOf(kept));
    }
    return changes;
  }
}

interface RatingsFile {
  readonly name: string | null;
  readonly keys: readonly string[];
  /** Its ratings by what they are about, and by what they say. */
  readonly subjects: Map<string, unknown[]>;
  readonly contents: Map<string, unknown[]>;
}

function fileOf(ratings: readonly UnknownRating[]): RatingsFile {
  const keys = ratings.map(({ key }) => key);
  return {
    name: ratings[0]?.file ?? null,
    keys,
    subjects: groupBy(ratings, ({ dialogId, turn, otherDialogId, question }) =>
      [question, dialogId, turn, otherDialogId].join('\n'),
    ),
    contents: groupBy(keys, contentOf),
  };
}

/** Whether a file is one that was imported before, under this name or another. */
function repeats(file: RatingsFile, stored: RatingsFile): boolean {
  const shared = inCommon(file.subjects, stored.subjects);
  const equal = inCommon(file.contents, stored.contents);
  if (file.name === stored.name) return equal >= LEAST_UNCHANGED_SHARE * shared;
  return equal === shared && equal >= Math.min(AGREEMENTS_BEYOND_CHANCE, stored.keys.length);
}

/** In one import, files about the very same dialogs are raters, and others may be overlapping exports. */
function overlaps(file: RatingsFile, other: RatingsFile): boolean {
  const shared = inCommon(file.subjects, other.subjects);
  return (
    shared >= AGREEMENTS_BEYOND_CHANCE &&
    shared < Math.max(file.keys.length, other.keys.length) &&
    inCommon(file.contents, other.contents) === shared
  );
}

function inCommon(a: Map<string, unknown[]>, b: Map<string, unknown[]>): number {
  if (a.size > b.size) return inCommon(b, a);
  return sumOf(a, ([name, { length }]) => Math.min(length, b.get(name)?.length ?? 0));
}

function nextKey(content: string, copies: Map<string, number>): string {
  return `${content}:${increment(copies, content)}`;
}

function contentOf(key: string): string {
  return key.slice(0, key.lastIndexOf(':'));
}
