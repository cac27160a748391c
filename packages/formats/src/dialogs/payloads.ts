// The input or output of a span. Applications log what they like: text, messages, whole requests.

import { DialometerError, invalid } from '@dialometer/core/error';
import { isBlank, isEmpty, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { select } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { isContent } from './content.ts';
import { isMessage, promptMessage } from './message-fields.ts';
import { Messages } from './messages.ts';
import { pathOfLongestText } from './meta.ts';
import type { Payload } from './piece.ts';
import type { Speakers } from './speakers.ts';

export type Side = 'input' | 'output';

/** A mapping gives a path for these, as in input=input.question. */
export const SIDES = { input: [], output: [] };

const INPUT_KEYS = [
  'messages',
  'contents',
  'input',
  'question',
  'query',
  'message',
  'new_message',
  'user_input',
  'user_message',
  'prompt',
  'text',
];
const USUAL_PATHS = {
  // Decorators log a function's arguments as "args" and "kwargs".
  input: [...INPUT_KEYS, ...INPUT_KEYS.map((key) => `kwargs.${key}`), 'messages.0', 'args.0'],
  output: [
    'choices.0.message',
    'candidates.0.content',
    'generations.0.0.message',
    'output.message',
    'messages',
    'output',
    'answer',
    'response',
    'reply',
    'message',
    'completion',
    'result',
    'content',
    'text',
  ],
};
const BROKEN_MESSAGES = /^\s*[[{].{0,400}?"role":/s;
const PROMPT_KEYS = ['system', 'instructions', 'system_instruction', 'config.system_instruction'];

/** As Langfuse's CSV exports write it. Other spellings of a missing value may be what a user said. */
export function isNull(value: unknown): boolean {
  return isBlank(value) || value === 'null' || value === '\\N';
}

export function payloadOf(
  raw: unknown,
  side: Side,
  speakers: Speakers,
  context: ReadContext,
): Payload {
  // A CSV cell may hold the JSON of a string that is JSON itself.
  const logged = parseIfJson(parseIfJson(raw));
  if (isNull(raw) || (typeof logged === 'object' && isEmpty(logged))) return { turns: [] };
  const path = context.columns.mapping[side];
  if (typeof logged === 'string' && BROKEN_MESSAGES.test(logged)) {
    const remedy = "Export it whole. A tracer's limit on the length of attributes may have cut it.";
    throw invalid(`the messages in ${side} are not valid JSON`, remedy);
  }
  if (typeof logged === 'string' && !path)
    return { turns: [{ speaker: side === 'input' ? 'user' : 'system', text: logged }] };
  const candidates = path
    ? [select({ [side]: logged }, path) ?? select(logged, path)]
    : [logged, ...USUAL_PATHS[side].map((usual) => valueAt(logged, usual))];
  const role = side === 'input' ? 'user' : 'assistant';
  const messages = new Messages(speakers, context);
  for (const found of candidates.filter((candidate) => candidate != null)) {
    const items = [found].flat();
    const isText = typeof found === 'string' || typeof found === 'number';
    const isList = !isText && items.some((item) => isMessage(item, speakers, context));
    if (!isText && !isContent(found) && !isList) continue;
    const prompt = side === 'input' && PROMPT_KEYS.map((key) => valueAt(logged, key)).find(Boolean);
    const turns = messages.read([
      ...(prompt ? [promptMessage(prompt)] : []),
      ...(isList ? items : [{ role, content: found }]),
    ]);
    // The span times its turns.
    for (const turn of turns) turn.start = turn.end = undefined;
    if (found !== logged && isText)
      messages.otherText.keep(side, logged, turns.map(({ text }) => text).join());
    return { turns, meta: messages.otherText.meta };
  }
  return { turns: [], unread: pathOfLongestText(logged, side) ?? firstPath(logged, side) };
}

/** For the steps inside a trace, which may log anything, and need not hold a turn. */
export function innerPayloadOf(
  raw: unknown,
  side: Side,
  speakers: Speakers,
  context: ReadContext,
): Payload {
  try {
    return payloadOf(raw, side, speakers, { ...context, note: () => {} });
  } catch (error) {
    if (error instanceof DialometerError) return { turns: [], fault: error.message };
    throw error;
  }
}

function firstPath(value: unknown, path: string): string {
  const [key] = typeof value === 'object' ? Object.keys(value ?? {}) : [];
  return key === undefined ? path : firstPath(valueAt(value, key), `${path}.${key}`);
}
