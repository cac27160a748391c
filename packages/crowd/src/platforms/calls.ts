import { setTimeout as sleep } from 'node:timers/promises';
import { DialometerError } from '@dialometer/core/error';
import PQueue from 'p-queue';

export const CALL_TIMEOUT_MS = 30_000;

/** What an adapter makes of a failed request. Only an `unknown` one may have taken effect. */
export interface Failure {
  readonly outcome: 'refused' | 'throttled' | 'unknown';
  readonly message: string;
  /** The platform's own name for the error, or the HTTP status. */
  readonly reason?: string | undefined;
  readonly retryAfterMs?: number;
}

export class PlatformError extends DialometerError {
  constructor(
    message: string,
    readonly mayHaveHappened: boolean,
    readonly reason?: string,
  ) {
    super('platform', message, {
      remedy: mayHaveHappened
        ? 'Run the same command again. It asks the platform what arrived, and does nothing twice.'
        : 'Put that right, then run the same command again. It goes on where it stopped.',
    });
  }
}

export type Caller = <Result>(
  request: () => Promise<Result>,
  safety: 'repeatable' | 'once',
) => Promise<Result>;

const MOST_ATTEMPTS = { refused: 1, unknown: 3, throttled: 10 };
const FIRST_WAIT_MS = 40;
const LONGEST_WAIT_MS = 60_000;

/** Paces requests and backs off. One that may have arrived is sent again only if that is safe. */
export function pacedCaller(
  platform: string,
  secrets: readonly string[],
  describe: (error: unknown) => Failure,
): Caller {
  const queue = new PQueue({ concurrency: 4, intervalCap: 10, interval: 50 });
  const redacted = (text: string) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);

  async function persist<Result>(request: () => Promise<Result>, once: boolean): Promise<Result> {
    let mayHaveHappened = false;
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        const { outcome, message, reason, retryAfterMs = 0 } = describe(error);
        mayHaveHappened ||= outcome === 'unknown';
        if (attempt >= MOST_ATTEMPTS[outcome] || (once && mayHaveHappened)) {
          const what = outcome === 'unknown' ? 'gave no clear answer' : 'refused';
          // The original is not kept as the cause, since it can hold the request's headers.
          const text = redacted(`${platform} ${what}: ${message}`);
          throw new PlatformError(text, mayHaveHappened, reason);
        }
        const wait = Math.max(retryAfterMs, FIRST_WAIT_MS * 2 ** (attempt - 1));
        await sleep(Math.min(wait, LONGEST_WAIT_MS));
      }
    }
  }

  return (request, safety) => queue.add(() => persist(request, safety === 'once'));
}
