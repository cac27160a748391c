import { CALL_TIMEOUT_MS, type Failure, PlatformError, pacedCaller } from '../calls.ts';
import { type Environment, requireSecret } from '../secret.ts';

/** Paths are below /api/v1. */
export interface ProlificClient {
  get<Reply>(path: string): Promise<Reply>;
  /** Undefined if there is no such thing, or if it is not ours. */
  find<Reply>(path: string): Promise<Reply | undefined>;
  /** The items of every page. */
  list<Item>(path: string, query?: Record<string, string>): Promise<Item[]>;
  /** For requests that are safe to repeat. */
  send<Reply>(method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<Reply>;
  postOnce<Reply>(path: string, body: object): Promise<Reply>;
}

interface Page<Item> {
  results: Item[];
  _links?: { next?: { href: string | null } };
}

class HttpError extends Error {
  constructor(
    readonly response: Response,
    body: string,
  ) {
    // Error bodies come in several shapes, all of them readable as they are.
    super(`HTTP ${response.status} ${body.slice(0, 500)}`);
  }
}

export function prolificClient(endpoint: string, environment: Environment): ProlificClient {
  const token = requireSecret(environment, 'PROLIFIC_API_TOKEN');
  const call = pacedCaller('Prolific', [token], describe);

  async function request(method: string, path: string, body?: object) {
    const response = await fetch(`${endpoint}/api/v1${path}`, {
      method,
      headers: { authorization: `Token ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
    });
    const text = await response.text();
    if (!response.ok) throw new HttpError(response, text);
    return text === '' ? undefined : JSON.parse(text);
  }

  const get = (path: string) => call(() => request('GET', path), 'repeatable');
  return {
    get,
    find: (path) =>
      get(path).catch((error) => {
        if (error instanceof PlatformError && /^40[034]$/.test(`${error.reason}`)) return undefined;
        throw error;
      }),
    async list<Item>(path: string, query = {}) {
      const all: Item[] = [];
      // Only the query of a next link is used, so that the token goes to no other address.
      for (let search = `?${new URLSearchParams(query)}`; ; ) {
        const { results, _links }: Page<Item> = await get(path + search);
        for (const item of results) all.push(item);
        if (!_links?.next?.href) return all;
        search = new URL(_links.next.href, endpoint).search;
      }
    },
    send: (method, path, body) => call(() => request(method, path, body), 'repeatable'),
    postOnce: (path, body) => call(() => request('POST', path, body), 'once'),
  };
}

function describe(error: unknown): Failure {
  if (!(error instanceof HttpError)) {
    const { message, cause } = error as Error;
    return { outcome: 'unknown', message: (cause as Error | undefined)?.message || message };
  }
  const { message, response } = error;
  if (response.status === 429) {
    const retryAfterMs = Number(response.headers.get('retry-after')) * 1000 || 0;
    return { outcome: 'throttled', message, retryAfterMs };
  }
  if (response.status === 401) {
    return { outcome: 'refused', message: 'it does not know the token in PROLIFIC_API_TOKEN' };
  }
  const refused = response.status < 500 && response.status !== 408;
  return { outcome: refused ? 'refused' : 'unknown', message, reason: `${response.status}` };
}
