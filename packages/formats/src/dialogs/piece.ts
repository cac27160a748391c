import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { Reader } from '../input/read-files.ts';
import type { Speakers } from './speakers.ts';

/** A dialog as a log gives it. Without an id, it gets one from its content. */
export interface Draft extends Omit<Dialog, 'id'> {
  id?: string;
  /** Other ids that files may name it by, such as those of its traces. They are never shown. */
  aliases?: string[];
  /** Ids that the end user has in the log besides `user`, as before logging in. */
  otherUsers?: string[];
  /** It is from an event log, whose next export may hold only its later turns. */
  isExcerpt?: true;
  /** The metadata before a mapping took ratings or scores out of it. */
  unmappedMeta?: Dialog['meta'];
  /** The ratings and outside scores in the log's own fields, as the log spells them. */
  ratings?: { question: string; value: unknown; raterId?: string }[];
  scores?: { name: string; value: unknown }[];
}

/** One turn or exchange of a dialog whose other parts may be anywhere in the input. */
export interface Part {
  readonly kind: 'part';
  /** Parts with one id, or in one file without an id, form a dialog. */
  readonly draft: Draft;
  /** Parts are put in order by number, else by time, else as they were read. */
  readonly number?: number;
  /** Each reading of its time, in seconds. The `start` and `end` of its turns count from there. */
  readonly time?: readonly number[];
  /** Its time is a local one, which goes back when summer time ends. */
  readonly lacksZone?: boolean;
  /** After a longer pause before it, it starts another dialog with the same id. */
  readonly idleSeconds?: number;
  /** Exports overlap: of the parts with one such id, only the first counts. */
  readonly recordId?: string;
  /** Its turns may begin with a copy of earlier ones. */
  readonly repeatsHistory?: boolean;
  /** Its id came from a column that may as well number the rows. */
  readonly idIsGuess?: boolean;
  /** It is JSON with only a message's usual fields, so that a file of such may be one dialog. */
  readonly isBareMessage?: boolean;
  /** What the log calls the speaker of its one turn. */
  readonly speakerName?: string;
}

export type Piece =
  /** `isVerbatim` if the record is in our own format, where an empty dialog is no misreading. */
  | { readonly kind: 'dialog'; readonly draft: Draft; readonly isVerbatim?: boolean }
  /** A dialog so far, which is left out if another record continues it. */
  | { readonly kind: 'history'; readonly draft: Draft }
  | Part
  | Span
  | ChainedResponse;

export type DialogReader = Reader<Piece>;

/** What the user said about the logs. */
export interface ReaderSettings {
  readonly speakers: Speakers;
  /** It takes the place of a version number, which is all that some logs have for a system. */
  readonly system?: string | undefined;
}

export interface Payload {
  readonly turns: Turn[];
  readonly meta?: Draft['meta'];
  /** Where it has something, but no text can be found: the path most likely to hold it. */
  readonly unread?: string;
  /** Why it could not be read, which matters only if the trace has nothing better. */
  readonly fault?: string;
}

/** Where a span stands in its trace. */
export interface SpanHeader {
  readonly traceId: string;
  readonly spanId: string | undefined;
  readonly parentId: string | undefined;
  readonly role: 'model' | 'tool' | 'agent' | 'other';
  readonly start: number | undefined;
  readonly end: number | undefined;
}

/** Its draft has the session's id, and no turns. */
export interface Span extends SpanHeader {
  readonly kind: 'span';
  readonly draft: Draft;
  readonly input: Payload;
  readonly output: Payload;
}

export interface ChainedResponse {
  readonly kind: 'response';
  readonly draft: Draft;
  readonly responseId: string;
  readonly follows: string | undefined;
}
