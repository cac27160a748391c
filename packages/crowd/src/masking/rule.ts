// Masking takes time in proportion to the text. So each pattern of a rule starts only where its
// first run of characters starts, or has bounded repeats, and context is read through `before` and
// `after`.

import type { Speaker } from '@dialometer/core/dialog';

/** A text to mask, with what the rest of its dialog says about it. */
export interface Passage {
  readonly text: string;
  readonly speaker: Speaker;
  readonly toolName?: string;
  /** The request that a user's turn answers, or nothing. */
  readonly asked: string;
  /** The end of the user's latest turn before this one. */
  readonly userSaid: string;
  /**
   * What the dialog is mostly about. Where it is a customer's affairs, a person is hardly a public
   * figure. Where it is films, music or books, an address may be a title.
   */
  readonly subject?: 'service' | 'media';
}

export interface Span {
  readonly start: number;
  readonly end: number;
  /** The word in its placeholder, such as "phone". */
  readonly kind: string;
  /** The same for all spellings of a value. By default, its letters and digits. */
  readonly identity?: string;
}

export type Rule = (passage: Passage) => Iterable<Span>;

/** The kind of a system's name. All such names share one placeholder. */
export const ASSISTANT = 'assistant';

export function anyOf(...sources: string[]): string {
  return `(?:${sources.join('|')})`;
}

/** \p{L} would do, but takes milliseconds to compile wherever letter case is ignored. */
export const LATIN = String.raw`a-z\dà-öø-ɏ`;

/** A pattern for whole words in any letter case. */
export function words(source: string, flags = ''): RegExp {
  return new RegExp(`(?<![${LATIN}])(?:${source})(?![${LATIN}])`, `iu${flags}`);
}

/** Of the group named `value`, which must end the match, or else of the whole match. */
export function spanOf(match: RegExpExecArray, kind: string, identity?: string): Span {
  const end = match.index + match[0].length;
  return { start: end - (match.groups?.value ?? match[0]).length, end, kind, identity };
}

export function spansOf(text: string, pattern: RegExp, kind: string): Span[] {
  return Array.from(text.matchAll(pattern), (match) => spanOf(match, kind));
}

/** For a sticky pattern. */
export function matchAt(text: string, index: number, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function before(text: string, index: number, length = 48): string {
  return text.slice(Math.max(0, index - length), index);
}

export function after(text: string, index: number, length = 48): string {
  return text.slice(index, index + length);
}
