// The usual names of the columns in a table of turns.

import { DIALOG_ID_NAMES } from '../input/id-columns.ts';

const ABOUT = {
  dialog_id: ['conversation.id', ...DIALOG_ID_NAMES, 'id'],
  turn: ['turn_id', 'turn_index', 'turn_number', 'turn_no', 'sequence', 'seq', 'position', 'order'],
  timestamp: ['time', 'datetime', 'created_at', 'sent_at'],
  system: ['system_name', 'system_version', 'bot_version', 'version', 'variant'],
  user: ['user_id', 'caller_id', 'customer_id'],
  started_at: [],
  task: [],
  task_success: [],
  meta: [],
  confidence: ['asr_confidence'],
  barge_in: [],
  dtmf: [],
};

/** One turn in each row. */
export const TURN = {
  speaker: ['role', 'from', 'sender', 'author', 'who', 'party', 'participant'],
  text: ['message', 'utterance', 'content', 'body', 'transcript', 'transcription'],
  ...ABOUT,
  start: ['start_time'],
  end: ['end_time'],
  acts: ['dialog_acts', 'dialog_act', 'act'],
  audio: ['audio_url'],
};

/** What the user said and what the system said, in each row. */
export const EXCHANGE = {
  user_text: [
    'user_message',
    'user_utterance',
    'user_input',
    'customer_message',
    'question',
    'query',
    'prompt',
    'input',
    'user',
    'customer',
    'caller',
    'human',
  ],
  system_text: [
    'system_message',
    'system_utterance',
    'system_response',
    'bot_text',
    'bot_message',
    'bot_response',
    'bot_reply',
    'assistant_message',
    'response',
    'reply',
    'answer',
    'output',
    'bot',
    'chatbot',
    'assistant',
    'agent',
    'ai',
    'system',
  ],
  ...ABOUT,
};
