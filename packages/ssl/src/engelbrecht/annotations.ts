// The tags of Engelbrecht et al., Table 1. An annotation in the log wins. Without one, a tag is
// derived from acts and confidence, and in a plain text log from the wording.

import type { Turn } from '@dialometer/core/dialog';

export type Parsing = NonNullable<Turn['parsing']>;
/** It does not apply to a prompt that follows nothing from the user. */
export type Confirmation = NonNullable<Turn['confirmation']> | 'not-applicable';
export type SpeechAct = NonNullable<Turn['speechAct']>;

const CORRECT_FROM = 0.7;
const PARTIAL_FROM = 0.4;

const NOT_UNDERSTOOD =
  /(?:n['’]?t|not) (?:quite )?(?:understand|catch|hear|get that)|rephrase|(?:you|please) repeat|say that again/i;
const CORRECTION =
  /\bi (?:just |already )?(?:said|asked|meant|told)\b|\bwrong\b|\bnot what i\b|\bno sense\b|^\W{0,3}(?:what|huh)\W{0,3}$/i;
const CHECK = /\b(?:is th(?:at|is)|get that) (?:right|correct)\b|\bdid you (?:say|mean)\b/i;
const OPEN_QUESTION = /\b(?:how (?:may|can) i|what can i)\b/i;
const TOPIC_WORD = /\p{L}{6,}/gu;

/** How well the system understood a user's turn. `after` holds the next turns, the reply first. */
export function parsingOf(turn: Turn, after: readonly Turn[]): Parsing {
  if (turn.parsing) return turn.parsing;
  const reply = after.find(({ speaker }) => speaker === 'system');
  const retry = after.find(({ speaker }) => speaker === 'user');
  const silent = !turn.text.trim() && !turn.dtmf && !turn.acts?.length;
  if (silent || (reply && signalsFailure(reply))) return 'failed';
  if (turn.confidence !== undefined) {
    if (turn.confidence >= CORRECT_FROM) return 'correct';
    return turn.confidence >= PARTIAL_FROM ? 'partial' : 'incorrect';
  }
  if (retry && CORRECTION.test(retry.text)) return 'incorrect';
  return retry?.text === turn.text ? 'partial' : 'correct';
}

function signalsFailure(reply: Turn): boolean {
  return (
    countActs(reply, /^repeat|canthear|no.?match|fallback/i) > 0 || NOT_UNDERSTOOD.test(reply.text)
  );
}

export function confirmationOf(prompt: Turn, before: Turn | undefined): Confirmation {
  if (prompt.confirmation) return prompt.confirmation;
  if (before?.speaker !== 'user') return 'not-applicable';
  if (countActs(prompt, /^impl/i) > 0) return 'implicit';
  if (countActs(prompt, /conf/i) > 0 || CHECK.test(prompt.text)) return 'explicit';
  const said = new Set(topicWords(before));
  return topicWords(prompt).some((word) => said.has(word)) ? 'implicit' : 'none';
}

export function speechActOf(prompt: Turn): SpeechAct {
  if (prompt.speechAct) return prompt.speechAct;
  const { text } = prompt;
  if (countActs(prompt, /select/i) > 0) return 'selection';
  const requests = countActs(prompt, /^req/i);
  const questions = requests || text.split(/[?？؟]+/).length - 1;
  if (questions > 1 || OPEN_QUESTION.test(text)) return 'complex';
  if (questions === 0) return 'info';
  return requests === 0 && / or /i.test(text) ? 'selection' : 'simple';
}

function countActs({ acts = [] }: Turn, pattern: RegExp): number {
  return acts.filter((act) => pattern.test(act)).length;
}

function topicWords({ text }: Turn): string[] {
  return text.toLowerCase().match(TOPIC_WORD) ?? [];
}
