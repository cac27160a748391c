import { inWords, type Text, type Wording } from './advice.ts';

/** Where a step sends what is not its result. The command line writes it to standard error. */
export interface Reporter {
  /** Cheap to call often. `total` is left out where it is not known. */
  progress(activity: string, done: number, total?: number): void;
  warn(message: string): void;
  /** How warnings, notes and the dashboard write steps and options. By default, as the library. */
  readonly wording?: Wording;
}

export const silentReporter: Reporter = { progress() {}, warn() {} };

export function warn(reporter: Reporter, text: Text): void {
  reporter.warn(inWords(text, reporter.wording));
}
