import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '@dialometer/core/questionnaire';
import { KEY_VARIABLE } from '@dialometer/pipeline/judging/endpoint';
import { clamp } from '@dialometer/stats/arithmetic';
import { type Reply, type Request, type StandIn, serveStandIn } from '../stand-in.ts';

/** A number between two options is answered with the nearer, and probabilities that average to it. */
export type SimulatedAnswers = (question: string) => Answer | undefined;

export type SimulatedReply = SimulatedAnswers | 'refusal' | 'filtered' | 'malformed';

export interface JudgeStandInOptions {
  /** Without it, every question gets its middle answer. */
  readonly judge?: (transcript: string) => SimulatedReply;
  readonly latencyMs?: number;
  /** Faster callers are throttled. */
  readonly callsPerSecond?: number;
  readonly retryAfterSeconds?: number;
  /** Longer prompts are refused. */
  readonly contextTokens?: number;
  /** Fields of a request, such as `logprobs`, that get a 400 as from a reasoning model. */
  readonly unsupported?: readonly string[];
}

export interface ChatRequest {
  readonly messages: readonly { readonly role: string; readonly content: string }[];
  readonly logprobs?: boolean;
  readonly response_format?: { readonly json_schema?: { readonly schema: ReplySchema } };
}

interface ReplySchema {
  readonly properties: Record<string, { properties: { answer: AnswerSchema } }>;
}

interface AnswerSchema {
  readonly enum?: readonly Answer[];
  readonly minimum?: number;
  readonly maximum?: number;
}

export interface JudgeStandIn extends StandIn {
  /** The requests that a provider would charge for. */
  readonly billed: { request: ChatRequest; inputTokens: number; outputTokens: number }[];
}

const KEY = 'sk-stand-in-not-a-real-key';

const tokensIn = (text: string) => Math.ceil(text.length / 4);
const failure = (status: number, code: string, message: string): Reply => ({
  status,
  body: { error: { message, code } },
});

/** An OpenAI-compatible endpoint with a simulated judge behind it. It takes its key, or none. */
export async function startJudge(options: JudgeStandInOptions = {}): Promise<JudgeStandIn> {
  const { judge = () => () => undefined, latencyMs = 0, contextTokens = 128_000 } = options;
  const billed: JudgeStandIn['billed'] = [];

  async function answer({ url, headers, body }: Request): Promise<Reply> {
    const { authorization = `Bearer ${KEY}` } = headers;
    if (!url.pathname.endsWith('/chat/completions'))
      return failure(404, 'unknown_url', 'Not found');
    if (authorization !== `Bearer ${KEY}`) {
      return failure(401, 'invalid_api_key', `Incorrect API key provided: ${authorization}`);
    }
    const request: ChatRequest = JSON.parse(body);
    const unsupported = options.unsupported?.find((name) => name in request);
    if (unsupported) {
      return failure(400, 'unsupported_parameter', `Unsupported parameter: '${unsupported}'`);
    }
    const inputTokens = tokensIn(request.messages.map(({ content }) => content).join(''));
    if (inputTokens > contextTokens) {
      return failure(400, 'context_length_exceeded', `The limit is ${contextTokens} tokens`);
    }
    const reply = judge(request.messages.at(-1)?.content ?? '');
    if (reply === 'filtered') return failure(400, 'content_filter', 'The prompt was filtered');

    const choice = choiceOf(request, reply);
    const outputTokens = tokensIn(JSON.stringify(choice.message));
    billed.push({ request, inputTokens, outputTokens });
    await sleep(latencyMs);
    const usage = {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    };
    const about = {
      id: `chatcmpl-${billed.length}`,
      object: 'chat.completion',
      model: 'simulated',
    };
    const choices = [{ index: 0, finish_reason: 'stop', ...choice }];
    return { status: 200, body: { ...about, created: 0, choices, usage } };
  }

  const standIn = await serveStandIn(
    {
      contentType: 'application/json',
      environment: { [KEY_VARIABLE]: KEY },
      throttled: {
        ...failure(429, 'rate_limit_exceeded', 'Rate limit reached'),
        headers: { 'retry-after': `${options.retryAfterSeconds ?? 1}` },
      },
      broken: failure(500, 'server_error', 'The server had an error'),
      nameOf: ({ method, url }) => `${method} ${url.pathname}`,
      answer,
    },
    { callsPerSecond: options.callsPerSecond ?? 10_000 },
  );
  return Object.assign(standIn, { billed });
}

function choiceOf(request: ChatRequest, reply: Exclude<SimulatedReply, 'filtered'>) {
  const saying = (content: string | null, refusal: string | null = null) => ({
    message: { role: 'assistant', content, refusal },
  });
  if (reply === 'refusal') return saying(null, 'I cannot help with that.');
  const schema = request.response_format?.json_schema?.schema;
  if (reply === 'malformed' || !schema) return saying('{"All in all": it went well');

  const plain = (token: string) => ({ token, logprob: 0, top_logprobs: [{ token, logprob: 0 }] });
  const tokens = Object.entries(schema.properties).flatMap(([question, { properties }], at) => {
    const top_logprobs = chancesOf(properties.answer, reply(question)).map(([answer, chance]) => ({
      token: JSON.stringify(answer),
      logprob: Math.log(chance),
    }));
    const chosen = { ...plain(''), ...top_logprobs[0], top_logprobs };
    const reason = JSON.stringify(`A simulated reason for ${chosen.token}.`);
    const start = `${at === 0 ? '{' : '},'}${JSON.stringify(question)}:{"reason":${reason},"answer":`;
    return [plain(start), chosen];
  });
  tokens.push(plain('}}'));
  const logprobs = request.logprobs ? { content: tokens } : null;
  return { ...saying(tokens.map(({ token }) => token).join('')), logprobs };
}

/** The likeliest answer first. */
function chancesOf(schema: AnswerSchema, wanted: Answer | undefined): [Answer, number][] {
  const { enum: options, minimum = 0, maximum = 1 } = schema;
  if (typeof wanted === 'string') return [[wanted, 1]];
  if (!options) return [[clamp(wanted ?? (minimum + maximum) / 2, minimum, maximum), 1]];
  if (wanted === undefined) return [[options[Math.floor(options.length / 2)] as Answer, 1]];
  const levels = options.map(Number).sort((a, b) => a - b);
  const low = levels.findLast((level) => level <= wanted) ?? (levels[0] as number);
  const high = levels.find((level) => level >= wanted) ?? low;
  if (low === high) return [[low, 1]];
  const upper = (wanted - low) / (high - low);
  const chances: [Answer, number][] = [
    [low, 1 - upper],
    [high, upper],
  ];
  return chances.sort(([, a], [, b]) => b - a);
}
