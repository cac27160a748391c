// The usual names of the fields of a message. A provider's spelling is one more name here.

import { type Fields, isFields } from '../input/fields.ts';
import { EXCHANGE } from './table-columns.ts';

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
