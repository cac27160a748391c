// One POST to an OpenAI-compatible endpoint, and what its reply means.

import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { text as textOf } from 'node:stream/consumers';
import { DialometerError } from '@dialometer/core/error';
import type { Outcome } from '@dialometer/core/judgement';
import { shortened } from '@dialometer/core/phrases';
import { jsonOrUndefined, type Token } from './answers.ts';
import { type Endpoint, KEY_VARIABLE } from './endpoint.ts';
import type { Prompt } from './prompt.ts';

export interface RequestOptions {
  readonly endpoint: Endpoint;
  readonly key: string | undefined;
  readonly model: string;
  readonly prompt: Prompt;
  readonly maxTokens: number;
}

export interface Completion {
  readonly kind: 'completion';
  readonly content: string;
  readonly tokens: readonly Token[];
  readonly isRefusal: boolean;
  readonly isCutOff: boolean;
  readonly inputTokens: number | undefined;
  readonly outputTokens: number | undefined;
  /** Those of the request. */
  readonly parameters: readonly string[];
}

export type ChatResult =
  | Completion
  /** The endpoint will never take this dialog. */
  | { readonly kind: 'declined'; readonly outcome: Outcome }
  /** No reply this time. Only a `lost` one may have been charged for. */
  | { readonly kind: 'failed' | 'lost'; readonly message: string };

/** A result, or a failure that another attempt may overcome. */
type Attempt =
  | ChatResult
  | { readonly kind: 'bad-request'; readonly message: string }
  | { readonly kind: 'throttled' | 'busy'; readonly message: string; readonly waitMs: number };

const TIMEOUT_MS = 300_000;
/** A shorter one is a placeholder such as "none", which a reply may well hold as a word. */
const SHORTEST_REAL_KEY = 8;

const OVERLONG =
  /context.?(length|size|window)|too long|too many tokens|maximum number of tokens|token count.*exceeds/i;
const FILTERED = /content.?(filter|policy|management)|moderation|flagged|invalid_prompt/i;
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|EPROTO|CERT|SIGNATURE|SSL|TLS/;

/** Sends the optional `parameters` that are named. It throws where no later request could work. */
export async function requestCompletion(
  options: RequestOptions,
  transcript: string,
  parameters: readonly string[],
): Promise<Attempt> {
  const { endpoint, key } = options;
  const redacted = (text: string) => (key ? text.replaceAll(key, '[key]') : text);
  const body = bodyOf(options, transcript, parameters);
  let response: Response;
  try {
    response = await postJson(`${endpoint.url}/chat/completions`, body, key);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    const described = redacted(message || code);
    return NEVER_SENT.test(code)
      ? { kind: 'busy', message: described, waitMs: 0 }
      : { kind: 'lost', message: described };
  }
  const { status, text } = response;
  // Gemini wraps an error in an array, and OpenRouter can send one with the status 200.
  const [reply] = [jsonOrUndefined(text)].flat();
  if (status >= 300 || reply?.error) return failureOf(response, reply?.error, redacted(text));
  if (!reply?.choices?.[0] || reply.choices[0].error) {
    return { kind: 'lost', message: `not a chat completion: ${shortened(redacted(text), 100)}` };
  }
  const completion = completionOf(reply, parameters);
  const isSecret = key !== undefined && key.length >= SHORTEST_REAL_KEY;
  return isSecret ? { ...completion, content: redacted(completion.content) } : completion;
}

function bodyOf(
  { model, prompt, maxTokens }: RequestOptions,
  transcript: string,
  parameters: readonly string[],
): object {
  const messages = [
    { role: 'system', content: prompt.instructions },
    { role: 'user', content: transcript },
  ];
  const fields: Record<string, object> = {
    logprobs: { logprobs: true, top_logprobs: 5 },
    temperature: { temperature: 0 },
    json_schema: {
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'ratings', strict: true, schema: prompt.schema },
      },
    },
    json_object: { response_format: { type: 'json_object' } },
    max_tokens: { max_tokens: maxTokens },
    max_completion_tokens: { max_completion_tokens: maxTokens },
  };
  return Object.assign({ model, messages }, ...parameters.map((name) => fields[name]));
}

interface Response {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/** Unlike fetch, this never follows a redirect, and it takes a fraction of the CPU time. */
function postJson(url: string, body: object, key: string | undefined): Promise<Response> {
  const client = url.startsWith('https:') ? https : http;
  const headers = {
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return new Promise((resolve, reject) => {
    const request = client.request(
      url,
      { method: 'POST', headers, timeout: TIMEOUT_MS },
      (reply) => {
        const { statusCode: status = 0, headers } = reply;
        textOf(reply).then((text) => resolve({ status, headers, text }), reject);
      },
    );
    request.on('timeout', () => request.destroy(new Error('no reply in time')));
    request.on('error', reject).end(JSON.stringify(body));
  });
}

export function endpointError(cause: string): DialometerError {
  return new DialometerError('platform', `The judge's endpoint failed: ${cause}`, {
    remedy: 'Put that right, then run it again. What has been judged is kept.',
  });
}

function failureOf(
  response: Response,
  error: { code?: unknown } | undefined,
  text: string,
): Attempt {
  const status = response.status < 300 ? Number(error?.code) || 500 : response.status;
  const message = `HTTP ${status} ${shortened(text.trim(), 400)}`;
  if (status < 400) throw endpointError('it redirects, and the key is sent to no other address');
  if (status === 401) throw endpointError(`it does not take the key in ${KEY_VARIABLE}`);
  if (status === 402 || text.includes('insufficient_quota')) throw endpointError(message);
  if (status === 429) return { kind: 'throttled', message, waitMs: askedWait(response.headers) };
  // A gateway gave up, and the model behind it may have gone on.
  if (status === 504) return { kind: 'lost', message };
  if (status >= 500 || status === 408 || status === 409) {
    return { kind: 'busy', message, waitMs: askedWait(response.headers) };
  }
  if (status === 413 || OVERLONG.test(text)) return { kind: 'declined', outcome: 'overlong' };
  if (FILTERED.test(text)) return { kind: 'declined', outcome: 'refused' };
  if (status === 400 || status === 422) return { kind: 'bad-request', message };
  throw endpointError(message);
}

/** `retry-after` is in seconds, or a date. Azure and OpenAI also send it in milliseconds. */
function askedWait({ 'retry-after': after = '', 'retry-after-ms': exact }: IncomingHttpHeaders) {
  const waitMs = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Math.max(0, Number(exact) || waitMs || 0);
}

interface CompletionReply {
  readonly choices: readonly {
    readonly message?: { readonly content?: unknown; readonly refusal?: unknown };
    readonly finish_reason?: string;
    readonly logprobs?: { readonly content?: readonly Token[] | null } | null;
  }[];
  readonly usage?: Partial<Record<`${'prompt' | 'completion' | 'total'}_tokens`, number>> | null;
}

function completionOf(
  { choices, usage }: CompletionReply,
  parameters: readonly string[],
): Completion {
  const { message, finish_reason: finish, logprobs } = choices[0] ?? {};
  const count = (tokens = 0) => (Number.isInteger(tokens) && tokens > 0 ? tokens : undefined);
  const inputTokens = count(usage?.prompt_tokens);
  // Gemini may count its thinking only in the total.
  const beyondPrompt = inputTokens ? (usage?.total_tokens ?? 0) - inputTokens : 0;
  return {
    kind: 'completion',
    content: typeof message?.content === 'string' ? message.content : '',
    tokens: logprobs?.content ?? [],
    isRefusal: Boolean(message?.refusal) || finish === 'content_filter',
    isCutOff: finish === 'length',
    inputTokens,
    outputTokens: count(Math.max(usage?.completion_tokens ?? 0, beyondPrompt)),
    parameters,
  };
}
