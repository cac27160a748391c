// How a message is known: by the usual names of its fields. A provider's spelling is one more name here.

import type { Lookup } from '../input/columns.ts';
import { type Fields, isBlank, isEmpty, isFields, plainName, valueAt } from '../input/fields.ts';
import { objectsIn } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';
import { LIST_SAMPLE } from '../input/wrappers.ts';
import { type Block, blocksOf, callOf, isTool, resultOf, type ToolBlock } from './content.ts';
import { hasWords } from './meta.ts';
import type { Speakers } from './speakers.ts';
import { EXCHANGE } from './table-columns.ts';
import { turnOn } from './transcript.ts';

/** What a mapping can fill. Its paths lead into each message. */
export const MESSAGE = {
  speaker: [
    'role',
    'from',
    'author',
    'sender',
    'sender_type',
    'speaker_role',
    'participant_role',
    'participant_id',
    'participant',
    'who',
    'party',
  ],
  text: [
    'parts',
    'content',
    'value',
    'message',
    'utterance',
    'body',
    'transcript',
    'contents',
    'refusal',
    'audio.transcript',
    'digit',
  ],
  start: ['seconds_from_start', 'time_in_call_secs', 'start_time'],
  end: ['end_time'],
  timestamp: ['time', 'created_at', 'create_time', 'sent_at'],
  confidence: ['transcript_confidence', 'asr_confidence'],
  barge_in: [],
  user_text: EXCHANGE.user_text,
  system_text: EXCHANGE.system_text,
};

export const MESSAGE_DETAILS = {
  ...MESSAGE,
  type: ['kind'],
  start_ms: ['begin_offset_millis'],
  end_ms: ['end_offset_millis'],
  words: [],
  interrupted: [],
  tool_calls: [
    'function_call',
    'additional_kwargs.tool_calls',
    'additional_kwargs.function_call',
    'tool_call_list',
  ],
  tool_results: [],
  tool_invocations: [],
  reasoning: ['reasoning_content', 'thinking', 'additional_kwargs.reasoning_content'],
  attachments: [],
  user_id: [],
};

export type MessageFields = Lookup<keyof typeof MESSAGE_DETAILS>;

/** LangChain and Pydantic AI give the speaker as the type of the message. */
const SPEAKER_OF_TYPE = new Map([
  ...['human', 'ai', 'system', 'tool', 'function', 'user', 'assistant', 'bot', 'agent'].map(
    (name) => [name, name] as const,
  ),
  ['request', 'user'],
  ['response', 'assistant'],
]);

/**
 * Events, choices and LangChain's serialised classes hold the message in a field, with its time or
 * type beside it.
 */
export function unwrappedMessage(outer: Fields): Fields {
  for (const key of ['message', 'content', 'data', 'kwargs']) {
    const inner = outer[key];
    if (!isFields(inner)) continue;
    if (!('role' in inner || (key !== 'content' && 'content' in inner))) continue;
    const { [key]: _, ...beside } = outer;
    const className = key === 'kwargs' && Array.isArray(outer.id) && `${outer.id.at(-1)}`;
    return { ...beside, ...(className && { type: className, id: undefined }), ...inner };
  }
  return outer;
}

/** Whether an item names a speaker and what they said. */
export function isMessage(item: unknown, speakers: Speakers, { columns }: ReadContext): boolean {
  if (Array.isArray(item)) return item.length > 1 && speakers.knows(textFrom(item[0]));
  if (!isFields(item)) return false;
  const found = columns.lookUp(unwrappedMessage(item), MESSAGE_DETAILS);
  const hasContent = (found.first('text') ?? found.first('tool_calls')) !== undefined;
  return hasContent && speakerIn(found, speakers) !== undefined;
}

/** Whether a value is a list of messages, of labelled lines or of exchanges. */
export function isMessageList(
  value: unknown,
  speakers: Speakers,
  context: ReadContext,
): value is unknown[] {
  const isExchange = (item: Fields) => {
    const found = context.columns.lookUp(item, MESSAGE_DETAILS);
    const sides = [found.first('user_text'), found.first('system_text')];
    return (
      sides.every((side) => typeof side === 'string') && sides.some((side) => hasWords(`${side}`))
    );
  };
  const isSaid = (item: unknown) =>
    typeof item === 'string'
      ? turnOn(item, speakers) !== undefined
      : isMessage(item, speakers, context) || (isFields(item) && isExchange(item));
  return Array.isArray(value) && value.slice(0, LIST_SAMPLE).some(isSaid);
}

/** The first name for the speaker that is known, or else the first. */
export function speakerIn(found: MessageFields, speakers: Speakers): string | undefined {
  const names = found
    .all('speaker')
    .flatMap(({ value }) => (isFields(value) ? [value.role, value.type, value.name] : [value]))
    .map(textFrom)
    .filter(Boolean);
  const type = plainName(textFrom(found.first('type'))).replace(/message(chunk)?$/, '');
  const ofType = SPEAKER_OF_TYPE.get(type);
  if (ofType && found.first('text') !== undefined) names.push(ofType);
  // Gemini takes parts without a role to be the user's.
  if (names.length === 0 && found.without([]).join() === 'parts') return 'user';
  return names.find((name) => speakers.knows(name)) ?? names[0];
}

/** A prompt is text, parts, or Gemini's object around parts. */
export function promptMessage(prompt: unknown): Fields {
  return { role: 'developer', content: valueAt(prompt, 'parts') ?? prompt };
}

/** Help desks keep their agents' notes, which the user never saw, among the messages. */
export function isPrivate(message: Fields): boolean {
  return message.part_type === 'note' || message.private === true || message.public === false;
}

const CALLERS = /^(functioncall|toolcalls?|toolcallinvocation)$/;

/** Undefined for the definition of a tool, which some tracers log as if it were a message. */
export function toolBlocksOf(
  message: Fields,
  name: string,
  parts: unknown,
  found: MessageFields,
): Block[] | undefined {
  if (valueAt(parts, 'function.description') !== undefined) return undefined;
  if (CALLERS.test(plainName(name))) {
    const calls = callsIn(found);
    return calls.length > 0 ? calls : [callOf({ ...message, content: parts })];
  }
  const blocks = Array.isArray(parts) ? blocksOf(parts) : [];
  return blocks.some(isTool) ? blocks : [resultOf(message, isBlank(parts) ? undefined : parts)];
}

export function callsIn(found: MessageFields): ToolBlock[] {
  const calls = found.all('tool_calls').find(({ value }) => !isEmpty(value));
  return objectsIn(calls?.value).map((call) => callOf(call));
}

/** Some corpora repeat the name of the field in its text, as in {"user": "User: Hi"}. */
export function withoutLabel(value: unknown, label: string): unknown {
  if (typeof value !== 'string' || !value.toLowerCase().startsWith(`${label.toLowerCase()}:`))
    return value;
  return value.slice(label.length + 1).trim() || '[no text]';
}
