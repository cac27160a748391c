import { advice, inWords, option, type Text, type Wording } from '@dialometer/core/advice';
import { increment } from '@dialometer/core/collections';
import { DialometerError, type Place } from '@dialometer/core/error';

/** Past these, skips and notes are still counted but no longer listed one by one. */
const LISTED_SKIPS = 1000;
const LISTED_NOTES = 100;

/** Everything that an import did not take as it stood. */
export class ImportLog {
  /** The first records left out, each as "file, line: cause". */
  readonly skips: string[] = [];
  skipped = 0;
  readonly #notes = new Map<string, number>();
  readonly #skipInvalid: boolean;
  readonly #wording: Wording | undefined;

  constructor({ skipInvalid = false }: { readonly skipInvalid?: boolean } = {}, wording?: Wording) {
    this.#wording = wording;
    this.#skipInvalid = skipInvalid;
  }

  /** Counts something that was ignored or assumed. */
  readonly note = (text: Text): void => {
    const note = inWords(text, this.#wording);
    const listed = this.#notes.has(note) || this.#notes.size < LISTED_NOTES;
    increment(this.#notes, listed ? note : 'Further things were ignored');
  };

  get notes(): { note: string; count: number }[] {
    return Array.from(this.#notes, ([note, count]) => ({ note, count }));
  }

  /** Stops the import at a bad record or, if the user asked for that, leaves the record out. */
  reject(error: unknown, place: Place): void {
    if (!(error instanceof DialometerError)) throw error;
    const { message, remedy } = error.advice;
    const placed = new DialometerError(error.code, message, {
      remedy: advice`${remedy} Nothing was imported; ${option('skipInvalid')} loads the rest.`,
      place,
    });
    if (!this.#skipInvalid) throw placed;
    if (this.skipped++ < LISTED_SKIPS)
      this.skips.push(inWords(placed.advice.message, this.#wording));
  }

  /** The result of `read`, or undefined where it met a bad record that is left out. */
  attempt<Result>(place: Place, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.reject(error, place);
      return undefined;
    }
  }
}
