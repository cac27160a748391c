// What one call comes to: a judgement, and a cost to hold against the budget.

import type { Judgement } from '@dialometer/core/judgement';
import type { CallResult } from '@dialometer/store/judging/claims';
import { judgementOf } from './answers.ts';
import type { ChatResult, Completion } from './chat-request.ts';
import { costOf, type JudgeRequest, type Prices, type Requests } from './requests.ts';

/** Ollama's smallest context. */
const FEWEST_TOKENS_WHEN_TRUNCATED = 2000;

/** Tokens that the endpoint does not report count at the most that they can be. */
export function resultOf(
  prices: Prices,
  requests: Requests,
  { most, transcript }: JudgeRequest,
  reply: ChatResult,
): CallResult {
  if ('message' in reply) return { cost: reply.kind === 'lost' ? costOf(prices, most) : 0 };
  if (reply.kind === 'declined') {
    return { outcome: reply.outcome, answers: {}, inputTokens: 0, outputTokens: 0, cost: 0 };
  }
  const { inputTokens = most.input, outputTokens = most.output } = reply;
  const cost = costOf(prices, { input: inputTokens, output: outputTokens });
  return { ...judgementIn(reply, requests, transcript), inputTokens, outputTokens, cost };
}

function judgementIn(
  reply: Completion,
  { prompt, maxTokens }: Requests,
  transcript: string,
): Judgement {
  if (reply.isRefusal) return { outcome: 'refused', answers: {} };
  if (wasTruncated(`${prompt.instructions} ${transcript}`, reply.inputTokens)) {
    return { outcome: 'overlong', answers: {} };
  }
  const judgement = judgementOf(prompt.questions, reply.content, reply.tokens);
  // A reply that is cut off far short of its limit has run out of context.
  const hadNoRoom = reply.isCutOff && (reply.outputTokens ?? Infinity) < maxTokens / 2;
  return hadNoRoom && judgement.outcome === 'invalid'
    ? { ...judgement, outcome: 'overlong' }
    : judgement;
}

/** Ollama silently drops what does not fit. Then it has read fewer tokens than there are words. */
function wasTruncated(sent: string, tokensRead = 0): boolean {
  return (
    tokensRead >= FEWEST_TOKENS_WHEN_TRUNCATED && tokensRead < sent.split(/[^\p{L}\p{N}]+/u).length
  );
}
