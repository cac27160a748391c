import { invalid } from '@dialometer/core/error';
import { type Fields, isFields, valueAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import { idOf, textFrom } from '../input/values.ts';
import { isMessageList, turnsOfMessages } from './messages.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';

const MESSAGES = [
  'messages',
  'conversations',
  'conversation',
  'turns',
  'input',
  'items',
  'request.messages',
  'request.input',
  'body.messages',
  'body.input',
];
const REPLIES = [
  'choices.0.message',
  'output',
  'response.choices.0.message',
  'response.output',
  'response.body.choices.0.message',
  'chosen',
];
const CONTENT = new Set(
  [...MESSAGES, ...REPLIES, 'meta', 'metadata'].map((path) => path.split('.')[0]),
);
const UNUSED = ['tools', 'functions', 'rejected'];

const FIELDS = {
  dialog_id: [...DIALOG_ID_FIELDS, 'id'],
  system: [],
  user: ['user_id'],
  messages: [],
};

/** OpenAI messages and ShareGPT: one dialog in a record, or one request with its history. */
export function openAiReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'openai',
    aliases: ['sharegpt', 'messages'],
    vocabularies: [FIELDS],
    recognises: (record, { columns }) =>
      isMessageList(messagesIn(record, columns.mapping.messages)) || Array.isArray(record.messages),
    read(record, { columns, note }) {
      const messages = messagesIn(record, columns.mapping.messages) ?? record.messages;
      if (!Array.isArray(messages))
        throw invalid('messages is missing', 'Give each record an array of messages.');
      const { names, others } = columns.match(record, FIELDS);
      const { dialog_id, system, user } = columns.values(record, FIELDS);
      const reply = REPLIES.map((path) => [valueAt(record, path)].flat()).find(isMessageList) ?? [];
      const isPrompt = !columns.mapping.system && readsAsPrompt(system);
      if (isPrompt) note('"system" was read as a prompt; --map system=system makes it the name');
      const prompt = isPrompt ? [{ role: 'system', content: system }] : [];
      const isRequestId =
        names.dialog_id === 'id' && /^(chatcmpl-|resp_|(batch_)?req_)/.test(textFrom(dialog_id));
      for (const name of UNUSED) if (name in record) note(`The field "${name}" was ignored`);
      const meta = {
        ...metaOf(
          record,
          others.filter((name) => !CONTENT.has(name) && !UNUSED.includes(name)),
        ),
        ...[record.meta, record.metadata].find(isFields),
      };
      const draft = {
        id: isRequestId ? undefined : idOf(dialog_id, 'id'),
        system: isPrompt ? undefined : idOf(system, 'system'),
        user: idOf(user, 'user'),
        meta: Object.keys(meta).length > 0 ? meta : undefined,
        turns: turnsOfMessages([...prompt, ...messages, ...reply], speakers, note),
      };
      return [{ kind: 'history', draft }];
    },
  };
}

/** ShareGPT and some APIs keep the system prompt where we keep a name, such as "Bus bot 2.1". */
function readsAsPrompt(system: unknown): boolean {
  const text = textFrom(system).trim();
  return (
    Array.isArray(system) ||
    /[.!?:。]$/.test(text) ||
    text.split(/\s+/).length > 4 ||
    text.length > 60
  );
}

/** In a table, the messages are JSON text in a cell. */
function messagesIn(record: Fields, mapped: string | undefined): unknown[] | undefined {
  const candidates = mapped ? [record[mapped]] : MESSAGES.map((path) => valueAt(record, path));
  return candidates.map(parseIfJson).find(isMessageList);
}
