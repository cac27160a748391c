// Reads a record that holds a dialog, or a request with its history, by a layout and the mapping.

import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Field, Lookup } from '../input/columns.ts';
import { type Fields, isBlank, isFields, plainName, valueAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import { leavesOf, select, without } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { dateOf, isoDate, secondsIn } from '../input/times.ts';
import { idOf, textFrom } from '../input/values.ts';
import { successOf, usersOf } from './about.ts';
import { refuseWordsWithoutTurns } from './accounting.ts';
import { flatExchange, shownBranch, withoutWebhook } from './envelopes.ts';
import { CHAT, type Layout, RECORD } from './layouts.ts';
import { withoutMarkup } from './markup.ts';
import { MESSAGE } from './message-fields.ts';
import { isMessage, isMessageList, Messages } from './messages.ts';
import { mergedMeta, metaOf } from './meta.ts';
import type { DialogReader, Draft, Piece, ReaderSettings } from './piece.ts';
import type { Speakers } from './speakers.ts';
import { turnsOfTranscript } from './transcript.ts';

type Found = Lookup<keyof typeof RECORD>;

const REQUEST_ID = /^(chatcmpl-|resp_|msg_|(batch_)?req_)/;
/** Definitions, which are the same in every dialog. */
const TOOL_LISTS = ['tools', 'functions', 'toolConfig'];
const ID_NAMES = new Set(['dialog_id', ...DIALOG_ID_FIELDS].map(plainName));

export function layoutReader(layout: Layout, settings: ReaderSettings): DialogReader {
  const vocabulary = { ...RECORD, ...layout.paths };
  const opened = (record: Fields, { columns: { mapping } }: ReadContext) => {
    if (layout.name === 'chatgpt') return shownBranch(record);
    if (layout.isCall) return withoutWebhook(record);
    // The user's paths lead from the record as it stands.
    const flat = layout === CHAT ? flatExchange(record) : record;
    const roots = Object.values(mapping).map((path) => path.split('.')[0] as string);
    const kept = roots.filter((root) => root in record && !(root in flat));
    return kept.length === 0
      ? flat
      : { ...flat, ...Object.fromEntries(kept.map((root) => [root, record[root]])) };
  };
  return {
    name: layout.name,
    aliases: layout.aliases,
    vocabularies: [vocabulary, MESSAGE],
    recognises(outer, context) {
      if (layout !== CHAT)
        return layout.signs.some((paths) => paths.every((path) => valueAt(outer, path) != null));
      const record = opened(outer, context);
      const found = context.columns.lookUp(record, vocabulary);
      return isResponse(record) || listIn(record, found, settings.speakers, context) !== undefined;
    },
    read(outer, context) {
      const record = opened(outer, context);
      return piecesOf(
        record,
        context.columns.lookUp(record, vocabulary),
        layout,
        settings,
        context,
      );
    },
  };
}

/** Of the Responses API, whose input may be one text. */
function isResponse({ output, object, previous_response_id }: Fields): boolean {
  const type = valueAt(output, '0.type');
  return (
    object === 'response' ||
    previous_response_id != null ||
    (Array.isArray(output) && /^(message|reasoning|function_call)$/.test(`${type}`))
  );
}

/** The list of messages: the mapped one, a usual one, or the only one that the record has. */
function listIn(record: Fields, found: Found, speakers: Speakers, context: ReadContext) {
  const named = found
    .all('messages')
    .map((field) => ({ ...field, value: parseIfJson(field.value) }));
  if (context.columns.mapping.messages) return named.find(({ value }) => typeof value === 'object');
  const isList = ({ value }: Omit<Field, 'key'>) =>
    isMessageList(value, speakers, context) && !namesSeveralDialogs(value);
  const usual =
    named.find(isList) ??
    named.find(
      ({ key, value }) =>
        key === 'messages' &&
        Array.isArray(value) &&
        value.length > 0 &&
        !namesSeveralDialogs(value),
    );
  if (usual || isMessage(record, speakers, context)) return usual;
  const replies = found.all('reply').map(({ key }) => key);
  const lists = leavesOf(record)
    .filter(([path]) => !replies.includes(path))
    .map(([path, value]) => ({ path, value: parseIfJson(value) }))
    .filter(isList);
  const [first, second] = lists;
  if (!first)
    return named.find(
      ({ key, value }) => key === 'messages' && Array.isArray(value) && value.length === 0,
    );
  if (!second) return first;
  // Lists under their ids are dialogs in a wrapper.
  if (lists.every(({ path }) => /\d/.test(path))) return undefined;
  throw invalid(
    `${listed(lists.slice(0, 5).map(({ path }) => quoted(path)))} each hold turns`,
    advice`Say which is the dialog, as with ${option('map', { messages: first.path })}.`,
  );
}

/** Then its items are the rows of a table, and not the turns of one dialog. */
function namesSeveralDialogs(list: readonly unknown[]): boolean {
  const key = Object.keys(list.find(isFields) ?? {}).find((key) => ID_NAMES.has(plainName(key)));
  return key !== undefined && new Set(list.map((item) => valueAt(item, key))).size > 1;
}

function piecesOf(
  record: Fields,
  found: Found,
  layout: Layout,
  { speakers, system }: ReaderSettings,
  context: ReadContext,
): Piece[] {
  const { note, columns } = context;
  const messages = new Messages(speakers, context);
  const isPrompt =
    !columns.mapping.system && layout === CHAT && readsAsPrompt(found.first('system'));
  if (isPrompt)
    note(
      advice`"system" was read as a prompt; ${option('map', { system: 'system' })} makes it the name`,
    );
  const prompts = [...(isPrompt ? found.all('system') : []), ...found.all('instructions')];
  const { turns, used, hasReply } = turnsIn(
    record,
    found,
    prompts,
    layout,
    messages,
    speakers,
    context,
  );

  const ids = found.all('dialog_id').filter(({ value }) => !isBlank(value));
  const isRequestId = ({ key, value }: Field) => key === 'id' && REQUEST_ID.test(textFrom(value));
  const id = ids.find((field) => !isRequestId(field));
  const requestId = idOf(record.response_id ?? ids.find(isRequestId)?.value, 'id');
  const users = found.all('user').filter(({ value }) => typeof value !== 'object');
  for (const name of TOOL_LISTS) if (name in record) note(`The field "${name}" was ignored`);
  const taken = [
    id,
    ids.find(isRequestId),
    users[0],
    layout === CHAT ? found.all('system')[0] : undefined,
  ];
  const { meta, metadata, ...rest } = without(record, [
    ...used,
    ...taken.flatMap((field) => (field?.path === field?.key ? (field?.path ?? []) : [])),
    ...TOOL_LISTS,
    ...(layout.unused ?? []),
  ]);
  if (turns.length === 0 && !layout.isCall) refuseWordsWithoutTurns(rest);
  const packed = [meta, metadata].map(parseIfJson);
  const draft: Draft = {
    id: idOf(id?.value, 'id'),
    system: isPrompt
      ? undefined
      : ((layout.paths.system && !columns.mapping.system ? system : undefined) ??
        idOf(found.first('system'), 'system')),
    ...usersOf([...users.map(({ value }) => value).reverse(), ...messages.users]),
    startedAt: dateOf(found.first('started_at'), note) ?? isoDate(messages.clock.first),
    taskSuccess: successOf(found.first('task_success')),
    meta: mergedMeta(
      metaOf({
        ...rest,
        meta: isFields(packed[0]) ? null : meta,
        metadata: isFields(packed[1]) ? null : metadata,
      }),
      ...packed,
      messages.asides.meta,
    ),
    scores: layout.scores && scoresIn(record, layout.scores),
    aliases: requestId === undefined ? undefined : [requestId],
    turns,
  };
  return [pieceOf(draft, record, { hasReply, requestId })];
}

function turnsIn(
  record: Fields,
  found: Found,
  prompts: readonly Field[],
  layout: Layout,
  messages: Messages,
  speakers: Speakers,
  context: ReadContext,
): { turns: Turn[]; used: string[]; hasReply: boolean } {
  const copies = found.all('messages');
  const list =
    layout === CHAT
      ? listIn(record, found, speakers, context)
      : copies
          .map((field) => ({ ...field, value: parseIfJson(field.value) }))
          .find(({ value }) => (value as string).length > 0);
  if (!list && !layout.isCall && !isResponse(record) && copies.length === 0)
    throw invalid('messages is missing', 'Give each record an array of messages.');
  const used = [...(layout === CHAT ? (list ? [list] : []) : copies), ...prompts].map(
    ({ path }) => path,
  );
  if (typeof list?.value === 'string')
    return { turns: turnsOfTranscript(list.value, speakers, context), used, hasReply: false };

  const instructions = prompts.map(({ value }) => ({
    role: 'developer',
    content: valueAt(value, 'parts') ?? value,
  }));
  const history: unknown[] = [...instructions, ...[list?.value ?? []].flat()];
  const isFree = ({ path, value }: Field) => path !== list?.path && !isBlank(value);
  const endsWithReply = /^(assistant|gpt|ai|model|bot)$/.test(
    textFrom(valueAt(history.at(-1), 'role') ?? valueAt(history.at(-1), 'from')),
  );
  const request = found
    .all('request')
    .find((field) => isFree(field) && typeof field.value === 'string');
  const isAsked = request && valueAt(history.at(-1), 'content') !== request.value;
  const reply = found
    .all('reply')
    .filter(isFree)
    .find(({ value }) => {
      if (typeof value === 'string' && typeof parseIfJson(value) === 'string')
        return layout === CHAT && (isAsked || !endsWithReply);
      return isResponse(record) || isMessageList([parseIfJson(value)].flat(), speakers, context);
    });
  if (
    reply &&
    isAsked &&
    (!list || endsWithReply || history.length === 0 || Array.isArray(history.at(-1)))
  ) {
    history.push({ role: 'user', content: request.value });
    used.push(request.path);
  }
  if (reply) {
    const value = parseIfJson(reply.value);
    history.push(
      ...(typeof value === 'string' ? [{ role: 'assistant', content: value }] : [value].flat()),
    );
    used.push(reply.path.replace(/\.0\..*/, ''));
    for (const other of [valueAt(record, `${reply.key}.1`)].filter(() =>
      reply.path.includes('.0.'),
    ))
      messages.asides.keep(reply.key, other && (record[reply.key] as unknown[]).slice(1));
  }
  const turns = messages.read(history);
  if (layout.isHtml) for (const turn of turns) turn.text = withoutMarkup(turn.text);
  return {
    turns: layout.isHtml ? turns.filter(({ text }) => text) : turns,
    used,
    hasReply: reply !== undefined,
  };
}

/** Only a request can be continued by another record, unless an id or a user ties the two. */
function pieceOf(
  draft: Draft,
  record: Fields,
  { hasReply, requestId }: { hasReply: boolean; requestId: string | undefined },
): Piece {
  if (isResponse(record)) {
    const conversation = valueAt(record, 'conversation.id') ?? record.conversation;
    if (typeof conversation === 'string') draft.id ??= conversation;
  }
  const logged = hasReply
    ? secondsIn(record.timestamp ?? record.created_at ?? record.created)
    : undefined;
  const time = logged === undefined ? undefined : [logged];
  if (draft.id !== undefined && (time || isResponse(record))) {
    const recordId = requestId ?? JSON.stringify([time, draft.turns.at(-1)]);
    return { kind: 'part', draft, time, recordId, repeatsHistory: true };
  }
  if (isResponse(record) && requestId !== undefined) {
    const follows = idOf(record.previous_response_id, 'previous_response_id');
    return { kind: 'response', draft, responseId: requestId, follows };
  }
  const isRequest = hasReply || ('model' in record && draft.turns.at(-1)?.speaker !== 'system');
  return { kind: isRequest || draft.id !== undefined || draft.user ? 'history' : 'dialog', draft };
}

function scoresIn(record: Fields, scores: NonNullable<Layout['scores']>): Draft['scores'] {
  return Object.entries(scores).flatMap(([name, paths]) => {
    const value = paths.map((path) => select(record, path)).find((value) => value != null);
    return value === undefined ? [] : { name, value };
  });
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
