// Reads a judge's reply. Few endpoints enforce the schema, so nothing in it is taken on trust.

import { sumOf } from '@dialometer/core/collections';
import type { JudgeAnswer, Judgement } from '@dialometer/core/judgement';
import { shortened } from '@dialometer/core/phrases';
import { type Answer, isValidAnswer, type ScaledQuestion } from '@dialometer/core/questionnaire';
import { markupSafe } from '@dialometer/crowd/form/markup-safe';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';

interface Alternative {
  readonly token: string;
  readonly logprob: number;
}

export interface Token extends Alternative {
  readonly top_logprobs?: readonly Alternative[];
}

const LONGEST_REASON = 600;

export function judgementOf(
  questions: readonly ScaledQuestion[],
  content: string,
  tokens: readonly Token[] = [],
): Judgement {
  const reply = jsonOrUndefined(content.slice(startOfReply(content), content.lastIndexOf('}') + 1));
  const tokenOf = answerTokens(tokens);
  const answers: Record<string, JudgeAnswer> = {};
  for (const question of questions) {
    const entry = reply?.[question.id];
    const answer = validAnswer(question, entry?.answer ?? entry);
    if (answer === undefined) continue;
    const reason = typeof entry.reason === 'string' ? entry.reason.trim() : '';
    answers[question.id] = {
      answer,
      reason: markupSafe(shortened(reason, LONGEST_REASON)),
      ...distributionOf(question, answer, tokenOf(question.id)),
    };
  }
  const isComplete = Object.keys(answers).length === questions.length;
  return { outcome: isComplete ? 'answered' : 'invalid', answers };
}

export function jsonOrUndefined(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Some models think aloud first, or put their JSON in a code fence. */
function startOfReply(text: string): number {
  return text.indexOf('{', /^\s*\{/.test(text) ? 0 : text.lastIndexOf('</think>'));
}

function validAnswer(question: ScaledQuestion, given: unknown): Answer | undefined {
  if (typeof given !== 'number' && (typeof given !== 'string' || !given.trim())) return undefined;
  return [given, Number(given), String(given)].find((answer) => isValidAnswer(question, answer));
}

/** Finds the token with which each question's answer begins. */
function answerTokens(tokens: readonly Token[]): (question: string) => Token | undefined {
  const text = tokens.map(({ token }) => token).join('');
  const start = startOfReply(text);
  const tree = start < 0 ? undefined : parseTree(text.slice(start));
  return (question) => {
    const node = tree && findNodeAtLocation(tree, [question, 'answer']);
    if (!node) return undefined;
    const openingQuote = node.type === 'string' ? 1 : 0;
    const offset = start + node.offset + openingQuote;
    let end = 0;
    return tokens.find(({ token }) => {
      end += token.length;
      return end > offset;
    });
  };
}

/** The mean of the options by their probabilities, as in G-Eval (Liu et al. 2023). */
function distributionOf(question: ScaledQuestion, answer: Answer, chosen: Token | undefined) {
  if (question.type === 'interval' || !chosen?.top_logprobs?.length) return undefined;
  const options = question.options.map(({ value }) => `${value}`);
  // Where a model writes 10 digit by digit, its first token does not tell it from 1.
  const isAmbiguous = options.some((a) => options.some((b) => a !== b && b.startsWith(a)));
  const optionOf = ({ token }: Alternative) => token.replace(/[\s":,}]/g, '');
  if (typeof answer !== 'number' || isAmbiguous || optionOf(chosen) !== `${answer}`)
    return undefined;

  const others = chosen.top_logprobs.filter(({ token }) => token !== chosen.token);
  const massOf = (option: string) =>
    sumOf([chosen, ...others], (one) => (optionOf(one) === option ? Math.exp(one.logprob) : 0));
  const total = sumOf(options, massOf);
  const shares = options.map((option) => [option, massOf(option) / total] as const);
  const expected = sumOf(shares, ([option, share]) => Number(option) * share);
  return Number.isFinite(expected)
    ? { expected, probabilities: Object.fromEntries(shares) }
    : undefined;
}
