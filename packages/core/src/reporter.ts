/** Where a step sends what is not its result. The command line writes it to standard error. */
export interface Reporter {
  /** Cheap to call often. `total` is left out where it is not known. */
  progress(activity: string, done: number, total?: number): void;
  warn(message: string): void;
}

export const silentReporter: Reporter = { progress() {}, warn() {} };
