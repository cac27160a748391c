// Many requests to one endpoint: it retries them, paces them, and finds the parameters that work.

import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import {
  type ChatResult,
  endpointError,
  type RequestOptions,
  requestCompletion,
} from './chat-request.ts';

interface ChatOptions extends RequestOptions {
  readonly concurrency: number;
  /** Those that have worked before. */
  readonly parameters: readonly string[] | null;
  /** Stops all that has not been sent. A call under way is paid for, so its reply is awaited. */
  readonly signal: AbortSignal;
}

/** The optional parts of a request: what an error calls each, and what can take its place. */
const PARAMETERS: Record<string, { named: RegExp; fallback?: string }> = {
  logprobs: { named: /log_?prob/i },
  temperature: { named: /temperature/i },
  json_schema: { named: /schema|response.?format|structured/i, fallback: 'json_object' },
  json_object: { named: /json|response.?format/i },
  // Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
  max_tokens: {
    named: /max_completion_tokens|unsupported.*max_tokens/i,
    fallback: 'max_completion_tokens',
  },
};
const FIRST_PARAMETERS = ['logprobs', 'temperature', 'json_schema', 'max_tokens'];

const MOST_ATTEMPTS = { throttled: 12, busy: 4 };
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = { backoff: 30_000, asked: 600_000 };

/** Returns a function that asks about one transcript. It throws where no later call could work. */
export function chatClient(options: ChatOptions): (transcript: string) => Promise<ChatResult> {
  const { concurrency, signal } = options;
  let accepted = options.parameters;
  // One call finds out what the endpoint takes. Later, throttling halves the number under way,
  // and each round of successes adds one, as in TCP.
  let window = accepted ? concurrency : 1;
  const queue = new PQueue({ concurrency: window });
  let pausedUntil = 0;

  function resize(size: number): void {
    window = Math.max(1, Math.min(concurrency, size));
    queue.concurrency = Math.floor(window);
  }

  async function askWithRetries(transcript: string): Promise<ChatResult> {
    let parameters = accepted ?? FIRST_PARAMETERS;
    const attempts = { throttled: 0, busy: 0 };
    for (;;) {
      while (pausedUntil > performance.now()) {
        await sleep(Math.ceil(pausedUntil - performance.now()), undefined, { signal });
      }
      signal.throwIfAborted();
      const attempt = await requestCompletion(options, transcript, parameters);
      if (attempt.kind === 'completion') {
        const size = accepted ? window + 1 / window : concurrency;
        accepted = parameters;
        resize(size);
      }
      if (attempt.kind === 'bad-request') {
        const simpler = withoutRefused(parameters, attempt.message, !accepted);
        if (!simpler) return { kind: 'failed', message: attempt.message };
        parameters = simpler;
        continue;
      }
      if (!('waitMs' in attempt)) return attempt;

      const { kind, message, waitMs } = attempt;
      if (waitMs > LONGEST_WAIT_MS.asked) {
        throw endpointError(`it asks to wait ${Math.ceil(waitMs / 60_000)} minutes`);
      }
      if (++attempts[kind] >= MOST_ATTEMPTS[kind]) return { kind: 'failed', message };
      if (kind === 'throttled' && pausedUntil <= performance.now()) resize(window / 2);
      const backoff = Math.min(FIRST_WAIT_MS * 2 ** (attempts[kind] - 1), LONGEST_WAIT_MS.backoff);
      pausedUntil = Math.max(pausedUntil, performance.now() + (waitMs || backoff));
    }
  }

  return (transcript) => queue.add(() => askWithRetries(transcript));
}

/** Drops or replaces the parameter that an error names. With `mayGuess`, the first if it names none. */
function withoutRefused(parameters: readonly string[], message: string, mayGuess: boolean) {
  const optional = parameters.filter((name) => name in PARAMETERS);
  const blamed =
    optional.find((name) => PARAMETERS[name]?.named.test(message)) ??
    (mayGuess ? optional[0] : undefined);
  if (!blamed) return undefined;
  return parameters.flatMap((name) =>
    name === blamed ? (PARAMETERS[name]?.fallback ?? []) : name,
  );
}
