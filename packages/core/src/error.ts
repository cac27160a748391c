import { type Advice, advice, type Text } from './advice.ts';

export type ErrorCode =
  /** A file, option or answer that the user can correct. */
  | 'invalid-input'
  | 'not-found'
  /** The input contradicts what is already stored. */
  | 'conflict'
  /** An earlier step has to run first. */
  | 'not-ready'
  /** A guard stopped the step: a size limit, a budget, a missing confirmation. */
  | 'refused'
  | 'platform'
  | 'storage';

/** Where in the user's input a problem lies. */
export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
}

/** A failure that the user can act on. The message gives the cause, `remedy` the way out. */
export class DialometerError extends Error {
  override readonly name = 'DialometerError';
  readonly code: ErrorCode;
  readonly remedy: string;
  readonly place: Place | undefined;
  /** The same two, with the steps and options that they name as data. */
  readonly advice: Readonly<Record<'message' | 'remedy', Advice>>;

  constructor(
    code: ErrorCode,
    message: Text,
    details: { remedy: Text; place?: Place | undefined; cause?: unknown },
  ) {
    const { remedy, place, cause } = details;
    const placed = advice`${place ? `${describePlace(place)}: ` : ''}${message}`;
    super(`${placed}`, { cause });
    this.code = code;
    this.remedy = `${remedy}`;
    this.advice = { message: placed, remedy: advice`${remedy}` };
    this.place = place;
  }
}

function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}, line ${line}`;
}

/** The commonest failure: a file, option or answer that the user can correct. */
export function invalid(cause: Text, remedy: Text, place?: Place): DialometerError {
  return new DialometerError('invalid-input', cause, { remedy, place });
}
