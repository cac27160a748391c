// Where in a record its turns are: a prompt, a list of messages, a last question and a reply.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Lookup } from '../input/columns.ts';
import { type Fields, isBlank, isFields, valueAt } from '../input/fields.ts';
import { isDialogIdField } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import { leavesOf } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';
import { isContent } from './content.ts';
import type { RECORD } from './layouts.ts';
import { isMessage, isMessageList, promptMessage } from './message-fields.ts';
import type { Speakers } from './speakers.ts';

export interface OpenRecord {
  readonly record: Fields;
  readonly found: Lookup<keyof typeof RECORD>;
  readonly speakers: Speakers;
  readonly context: ReadContext;
}

export interface Located {
  readonly path: string;
  readonly value: unknown;
}

/** The roles after which a dialog awaits no reply. The empty one is for a list that names none. */
const ANSWERING_ROLE = /^(assistant|gpt|ai|model|bot|)$/;
/** A longer text in "system" is a prompt. */
const LONGEST_SYSTEM_NAME = { words: 4, characters: 60 };

/** Of the Responses API, whose input may be one text. */
export function isResponse({ output, object, previous_response_id }: Fields): boolean {
  const hasItems = /^(message|reasoning|function_call)$/.test(textFrom(valueAt(output, '0.type')));
  return hasItems || object === 'response' || previous_response_id != null;
}

/** The first of a known format's copies of the turns that has any. */
export function firstList({ found }: OpenRecord): Located | undefined {
  return found
    .all('messages')
    .map(decodedList)
    .find(({ value }) => (Array.isArray(value) ? value.length > 0 : !isBlank(value)));
}

/** The mapped list of messages, or one in a usual field, or the only one that the record has. */
export function likeliestList(open: OpenRecord): Located | undefined {
  const { record, found, speakers, context } = open;
  const named = found.all('messages').map(decodedList);
  if (context.columns.mapping.messages) return named[0];
  const isList = ({ value }: Located) =>
    isMessageList(value, speakers, context) && !namesSeveralDialogs(value);
  const usual = named.find(isList);
  if (usual || isMessage(record, speakers, context)) return usual;

  const replies = found.all('reply').map(({ key }) => key);
  const lists = leavesOf(record)
    .filter(([path]) => !replies.includes(path) && !path.endsWith('choices'))
    .map(([path, value]) => decodedList({ path, value }))
    .filter(isList);
  // Lists under their ids are dialogs in a wrapper.
  if (lists.length > 1 && lists.every(({ path }) => /\d/.test(path))) return undefined;
  if (lists[0] && lists[1]) {
    throw invalid(
      `${listed(lists.slice(0, 5).map(({ path }) => quoted(path)))} each hold turns`,
      advice`Say which is the dialog, as with ${option('map', { messages: lists[0].path })}.`,
    );
  }
  const isPlainlyMeant = ({ path, value }: Located) =>
    path === 'messages' && Array.isArray(value) && !namesSeveralDialogs(value);
  return lists[0] ?? named.find(isPlainlyMeant);
}

/** A cell holds a list as JSON, and a columnar data set holds it as a list for each field. */
function decodedList({ path, value: logged }: Located): Located {
  const value = parseIfJson(logged);
  const fields = isFields(value) ? Object.entries(value) : [];
  const columns = fields.filter((field): field is [string, unknown[]] => Array.isArray(field[1]));
  const firstCells = columns[0]?.[1] ?? [];
  const isColumnar =
    fields.length > 1 &&
    columns.length === fields.length &&
    columns.every(([, cells]) => cells.length === firstCells.length);
  if (!isColumnar) return { path, value };
  const rowAt = (at: number) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[at]]));
  return { path, value: firstCells.map((_, at) => rowAt(at)) };
}

/** Then its items are the rows of a table, and not the turns of one dialog. */
function namesSeveralDialogs(list: readonly unknown[]): boolean {
  const first = list.find(isFields) ?? {};
  const key = Object.keys(first).find(isDialogIdField);
  const isCallOfTool = key === 'call_id' && 'type' in first;
  return (
    key !== undefined && !isCallOfTool && new Set(list.map((item) => valueAt(item, key))).size > 1
  );
}

/** The list with what stands around it, and the paths that all of it came from. */
export function messagesAround(
  list: Located | undefined,
  prompts: readonly Located[],
  open: OpenRecord,
) {
  const history: unknown[] = [list?.value ?? []].flat();
  const { request, reply } = lastExchange(list, history.at(-1), open);
  const allPrompts = [...promptBeside(list, open.record), ...prompts];
  const asked = request && (reply || !list) ? [request] : [];
  const messages = [
    ...allPrompts.map(({ value }) => promptMessage(value)),
    ...history,
    ...asked.map(({ value }) => ({ role: 'user', content: value })),
    ...(reply?.messages ?? []),
  ];
  const paths = [...allPrompts, ...asked].map(({ path }) => path);
  return { messages, paths: [...paths, ...(list ? [list.path] : [])], reply };
}

/** A last question and a reply that stand outside the list. */
function lastExchange(list: Located | undefined, lastMessage: unknown, open: OpenRecord) {
  const { record, found, context } = open;
  const lastRole = valueAt(lastMessage, 'role') ?? valueAt(lastMessage, 'from');
  const isAnswered = ANSWERING_ROLE.test(textFrom(lastRole));
  const isOutside = ({ path, value }: Located) => path !== list?.path && !isBlank(value);
  const request = isAnswered
    ? found.all('request').find((field) => isOutside(field) && typeof field.value === 'string')
    : undefined;
  const isDue = !isAnswered || request !== undefined;
  const takesText = isDue || 'reply' in context.columns.mapping;
  const usual = found
    .all('reply')
    .filter(isOutside)
    .map(({ path, value }) => ({ path, messages: replyIn(value, takesText, open) }))
    .find(({ messages }) => messages);
  return { request, reply: usual ?? (isDue ? replyElsewhere(record, list?.path) : undefined) };
}

/** A list at "request.messages" may have its prompt at "request.system". */
function promptBeside(list: Located | undefined, record: Fields): Located[] {
  if (!list?.path.includes('.')) return [];
  const path = list.path.replace(/[^.]+$/, 'system');
  const value = valueAt(record, path);
  return systemIsPrompt({ system: value }) ? [{ path, value }] : [];
}

/** Bare text is a reply only where one is due. Elsewhere it is some other output, such as a label. */
function replyIn(logged: unknown, isDue: boolean, { record, speakers, context }: OpenRecord) {
  const value = parseIfJson(logged);
  const items: unknown[] = [value].flat();
  if (
    typeof value === 'object' &&
    (isResponse(record) || items.some((item) => isMessage(item, speakers, context)))
  )
    return items;
  const isSpeech = typeof logged === 'string' || isContent(value);
  return isSpeech && isDue
    ? [{ role: 'assistant', content: isContent(value) ? value : logged }]
    : undefined;
}

/** Loggers wrap a response in fields of their own. The reply is the message of a model's in them. */
function replyElsewhere(
  value: unknown,
  taken: string | undefined,
  path = '',
): { path: string; messages: unknown[] } | undefined {
  if (path === taken || path === 'rejected' || typeof value !== 'object' || value === null)
    return undefined;
  if (/^(assistant|model)$/.test(textFrom(valueAt(value, 'role'))))
    return { path, messages: [value] };
  // A longer list is another dialog, and no reply.
  if (Array.isArray(value) && value.length > 1) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const reply = replyElsewhere(inner, taken, path ? `${path}.${key}` : key);
    if (reply) return reply;
  }
  return undefined;
}

/** ShareGPT and some APIs keep the system prompt where we keep a name, such as "Bus bot 2.1". */
export function systemIsPrompt({ system, max_tokens }: Fields): boolean {
  const text = textFrom(system).trim();
  const isSentence =
    /^you\b|[.!?:。]$/i.test(text) ||
    text.split(/\s+/).length > LONGEST_SYSTEM_NAME.words ||
    text.length > LONGEST_SYSTEM_NAME.characters;
  return text !== '' && (Array.isArray(system) || max_tokens !== undefined || isSentence);
}
