// Formats with a dialog in each record. They differ only in where they keep things, so each is data.

import type { Mapping } from '../input/columns.ts';
import type { Fields } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
import { flatExchange, shownBranch, withoutWebhook } from './envelopes.ts';

/** The usual paths for each role, which a mapping can fill too. */
export const RECORD = {
  dialog_id: [...DIALOG_ID_FIELDS, 'convo_id', 'id'],
  system: [],
  user: [
    'user_id',
    'safety_identifier',
    'metadata.user_id',
    'metadata.user',
    'end_user_id',
    'customer_id',
  ],
  started_at: [],
  task: [],
  task_success: [],
  instructions: ['system_prompt', 'system_instruction', 'config.system_instruction'],
  messages: [
    'conversations',
    'conversation',
    'turns',
    'dialogue',
    'dialog',
    'contents',
    'input',
    'items',
    'history',
    'prompt',
    'chosen',
  ],
  /** A last turn of the user's that stands outside the list. */
  request: ['input', 'contents', 'question', 'query', 'prompt'],
  reply: [
    'choices.0.message',
    'candidates.0.content',
    'output.message',
    'output',
    'response.messages',
    'response',
    'completion',
    'answer',
    'chosen',
  ],
};

export interface Layout {
  /** What the option `format` calls it. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** A record is of this format if it has all the paths of one of these sets. */
  readonly signs: readonly (readonly string[])[];
  /** The record without what stands around it. */
  readonly unwrap?: (record: Fields, mapping: Mapping) => Fields;
  /** In place of the usual paths. */
  readonly paths: Partial<Record<keyof typeof RECORD, readonly string[]>>;
  /** The paths of each outside score. */
  readonly scores?: Readonly<Record<string, readonly string[]>>;
  /** Copies of the turns, and settings that may hold keys. They stay out of the metadata. */
  readonly unused?: readonly string[];
  /** A call that nobody answers has no list of messages. */
  readonly isCall?: boolean;
  readonly isHtml?: boolean;
}

export const LAYOUTS: readonly Layout[] = [
  {
    name: 'vapi',
    unwrap: withoutWebhook,
    signs: [
      ['endedReason'],
      ['assistantId', 'orgId'],
      ['messages.0.secondsFromStart'],
      ['messages.0.message', 'messages.0.time', 'messages.0.endTime'],
      ['artifact.messages'],
      ['message.artifact.messages'],
    ],
    paths: {
      dialog_id: ['call.id', 'id'],
      system: ['assistantId', 'call.assistantId'],
      user: ['customer.number', 'customerId', 'call.customer.number'],
      started_at: ['createdAt'],
      task_success: ['analysis.successEvaluation'],
      messages: ['artifact.messages', 'transcript', 'artifact.transcript'],
    },
    unused: ['artifact.messagesOpenAIFormatted', 'assistant', 'monitor', 'transport'],
    isCall: true,
  },
  {
    name: 'retell',
    unwrap: withoutWebhook,
    signs: [
      ['transcript_with_tool_calls'],
      ['transcript_object'],
      ['call_id', 'call_status', 'agent_id'],
      ['chat_id', 'message_with_tool_calls'],
      ['call.call_status', 'call.agent_id'],
    ],
    paths: {
      system: ['agent_version', 'agent_id'],
      started_at: ['start_timestamp'],
      task_success: ['call_analysis.call_successful', 'chat_analysis.chat_successful'],
      messages: [
        'transcript_with_tool_calls',
        'message_with_tool_calls',
        'transcript_object',
        'transcript',
      ],
    },
    unused: ['scrubbed_transcript_with_tool_calls', 'access_token'],
    isCall: true,
  },
  {
    name: 'elevenlabs',
    unwrap: withoutWebhook,
    signs: [
      ['agent_id', 'conversation_id', 'status', 'transcript'],
      ['transcript.0.time_in_call_secs'],
      ['data.agent_id', 'data.conversation_id', 'data.transcript'],
    ],
    paths: {
      system: ['version_id', 'agent_id'],
      user: [
        'user_id',
        'conversation_initiation_client_data.user_id',
        'metadata.phone_call.external_number',
      ],
      started_at: ['metadata.start_time_unix_secs'],
      task_success: ['analysis.call_successful'],
      messages: ['transcript'],
    },
    isCall: true,
  },
  {
    name: 'livekit',
    signs: [['chat_history.items'], ['items.0.interrupted'], ['items.1.interrupted']],
    paths: { dialog_id: ['job_id', 'room_id', 'id'], messages: ['chat_history.items', 'items'] },
    unused: ['events'],
    isCall: true,
  },
  {
    name: 'tau-bench',
    signs: [
      ['traj', 'reward'],
      ['messages', 'reward_info'],
    ],
    paths: {
      user: ['info.task.user_id'],
      task_success: ['reward', 'reward_info.reward'],
      messages: ['traj'],
    },
    scores: { reward: ['reward', 'reward_info.reward'] },
  },
  {
    name: 'intercom',
    signs: [['conversation_parts.conversation_parts']],
    paths: {
      user: ['user.id', 'contacts.contacts.0.id'],
      messages: ['conversation_message+source+conversation_parts.conversation_parts'],
    },
    isHtml: true,
  },
  { name: 'chatgpt', unwrap: shownBranch, signs: [['mapping', 'current_node']], paths: {} },
];

/** Any other record with a list of messages. */
export const CHAT: Layout = {
  name: 'openai',
  aliases: ['sharegpt', 'messages'],
  signs: [],
  unwrap: flatExchange,
  paths: {},
};
