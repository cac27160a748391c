// What a dialog without an id is known by. The hashes are stored, so they must never change.

import { hash } from 'node:crypto';
import type { Dialog } from '@dialometer/core/dialog';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { spokenWords, turnTexts } from '@dialometer/formats/dialogs/versions';

export interface ContentHashes {
  readonly content: number;
  /** The same, where the log is read without mapping its ratings and scores. */
  readonly unmappedContent: number | undefined;
  /** A hash of all its turns, whatever its system. Undefined if its log names the system. */
  readonly words: number | undefined;
  /** A hash of its first turn, of its first two, and so on. */
  readonly prefixHashes: readonly number[];
  /** The same as far as release 0.1.0 read it alike. */
  readonly loosePrefixHashes: readonly number[];
  /**
   * The first prefix that is unlikely to start any other dialog: any, if the dialog has a user or a
   * start, and otherwise the one with the user's second turn.
   */
  readonly firstDistinctive: number;
}

export function contentHashesOf(
  item: CanonicalDialog,
  givenSystem: string,
  readLoosely: boolean,
): ContentHashes {
  const { dialog, digest, unmappedDigest } = item;
  const { system, user, startedAt, task, turns } = dialog;
  const texts = turnTexts(turns);
  const asked = texts.flatMap((text, index) => (text.startsWith('user:') ? index : []));
  const contentOf = (digest: Buffer) =>
    numericHash(JSON.stringify([digest.toString('base64'), startedAt, task]));
  const prefixHashes = prefixHashesOf(JSON.stringify([user, startedAt, task]), texts);
  return {
    content: contentOf(digest),
    unmappedContent: unmappedDigest && contentOf(unmappedDigest),
    words: system === givenSystem ? prefixHashes.at(-1) : undefined,
    prefixHashes: prefixHashes.map(withSystem(system)),
    loosePrefixHashes: readLoosely ? loosePrefixHashesOf(dialog) : [],
    firstDistinctive: (user ?? startedAt) ? 0 : (asked[1] ?? Infinity),
  };
}

export function loosePrefixHashesOf({ system = '', turns }: Dialog): number[] {
  return prefixHashesOf(system, spokenWords(turns));
}

export function withSystem(system: string): (hash: number) => number {
  const offset = numericHash(system);
  return (hash) => hash + offset;
}

function prefixHashesOf(seed: string, texts: readonly string[]): number[] {
  let state = numericHash(seed);
  return texts.map((text) => {
    state = numericHash(`${state} ${text}`);
    return state;
  });
}

/** 13 hexadecimal digits are 52 bits, which a double holds exactly. */
function numericHash(text: string): number {
  return Number.parseInt(hash('sha1', text).slice(0, 13), 16);
}
