// Where in a record its turns are: a prompt, a list of messages, a last question and a reply.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Lookup } from '../input/columns.ts';
import { type Fields, isBlank, isFields, plainName, valueAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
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

const ID_NAMES = new Set(['dialog_id', ...DIALOG_ID_FIELDS].map(plainName));

/** Of the Responses API, whose input may be one text. */
export function isResponse({ output, object, previous_response_id }: Fields): boolean {
  const hasItems = /^(message|reasoning|function_call)$/.test(textFrom(valueAt(output, '0.type')));
  return hasItems || object === 'response' || previous_response_id != null;
}

/** The first of a known format's copies of the turns that has any. */
export function firstList({ found }: OpenRecord): Located | undefined {
  return found
    .all('messages')
    .map(opened)
    .find(({ value }) => (Array.isArray(value) ? value.length > 0 : !isBlank(value)));
}

/** The mapped list of messages, or one in a usual field, or the only one that the record has. */
export function likeliestList({
  record,
  found,
  speakers,
  context,
}: OpenRecord): Located | undefined {
  const named = found.all('messages').map(opened);
  if (context.columns.mapping.messages) return named[0];
  const isList = ({ value }: Located) =>
    isMessageList(value, speakers, context) && !namesSeveralDialogs(value);
  const usual = named.find(isList);
  if (usual || isMessage(record, speakers, context)) return usual;

  const replies = found.all('reply').map(({ key }) => key);
  const lists = leavesOf(record)
    .filter(([path]) => !replies.includes(path) && !path.endsWith('choices'))
    .map(([path, value]) => opened({ path, value }))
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
function opened({ path, value: logged }: Located): Located {
  const value = parseIfJson(logged);
  const columns = isFields(value) ? Object.entries(value) : [];
  const rows = columns[0]?.[1];
  const isColumn = ([, cells]: [string, unknown]) =>
    Array.isArray(cells) && cells.length === (rows as unknown[]).length;
  if (columns.length < 2 || !Array.isArray(rows) || !columns.every(isColumn))
    return { path, value };
  const rowAt = (at: number) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, (cells as unknown[])[at]]));
  return { path, value: rows.map((_, at) => rowAt(at)) };
}

/** Then its items are the rows of a table, and not the turns of one dialog. */
function namesSeveralDialogs(list: readonly unknown[]): boolean {
  const first = list.find(isFields) ?? {};
  const key = Object.keys(first).find((key) => ID_NAMES.has(plainName(key)));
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
  const history = [list?.value ?? []].flat() as unknown[];
  const last = history.at(-1);
  const isAnswered = /^(assistant|gpt|ai|model|bot|)$/.test(
    textFrom(valueAt(last, 'role') ?? valueAt(last, 'from')),
  );
  const isFree = ({ path, value }: Located) => path !== list?.path && !isBlank(value);
  const request = open.found
    .all('request')
    .find((field) => isAnswered && isFree(field) && typeof field.value === 'string');
  const isDue = !isAnswered || request !== undefined;
  const isMapped = 'reply' in open.context.columns.mapping;
  const reply =
    open.found
      .all('reply')
      .filter(isFree)
      .map(({ path, value }) => ({ path, messages: replyIn(value, isDue || isMapped, open) }))
      .find(({ messages }) => messages) ??
    (isDue ? replyElsewhere(open.record, list?.path) : undefined);
  const beside = list?.path.includes('.') ? list.path.replace(/[^.]+$/, 'system') : undefined;
  const nested = beside && { path: beside, value: valueAt(open.record, beside) };
  const allPrompts =
    nested && systemIsPrompt({ system: nested.value }) ? [nested, ...prompts] : prompts;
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
    /^you\b|[.!?:。]$/i.test(text) || text.split(/\s+/).length > 4 || text.length > 60;
  return text !== '' && (Array.isArray(system) || max_tokens !== undefined || isSentence);
}
