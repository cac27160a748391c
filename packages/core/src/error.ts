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

  constructor(
    code: ErrorCode,
    message: string,
    details: { remedy: string; place?: Place | undefined; cause?: unknown },
  ) {
    const { remedy, place, cause } = details;
    super(place ? `${describePlace(place)}: ${message}` : message, { cause });
    this.code = code;
    this.remedy = remedy;
    this.place = place;
  }
}

function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}, line ${line}`;
}

/** The commonest failure: a file, option or answer that the user can correct. */
export function invalid(cause: string, remedy: string, place?: Place): DialometerError {
  return new DialometerError('invalid-input', cause, { remedy, place });
}
