// Reads a record that holds a dialog, or a request with its history, by a layout and the mapping.

import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Field } from '../input/columns.ts';
import { type Fields, isBlank, isFields, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { select, without } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { dateOf, isoDate, secondsIn } from '../input/times.ts';
import { idOf, textFrom } from '../input/values.ts';
import { successOf, userFields } from './about.ts';
import { refuseWordsWithoutTurns } from './content-check.ts';
import { CHAT, type Layout, RECORD } from './layouts.ts';
import { withoutMarkup } from './markup.ts';
import { MESSAGE } from './message-fields.ts';
import { Messages } from './messages.ts';
import { mergedMeta, metaOf, wordsIn } from './meta.ts';
import type { DialogReader, Draft, Piece, ReaderSettings } from './piece.ts';
import {
  firstList,
  isResponse,
  type Located,
  likeliestList,
  messagesAround,
  type OpenRecord,
  systemIsPrompt,
} from './record-turns.ts';
import { turnsOfTranscript } from './transcript.ts';

const REQUEST_ID = /^(chatcmpl-|resp_|msg_|(batch_)?req_)/;
const REPLY_LIKE = /^(?!.*error).*(answer|reply|response|output|complet|generat)/i;
/** Definitions, which are the same in every dialog. */
const TOOL_LISTS = ['tools', 'functions', 'toolConfig'];

export function layoutReader(layout: Layout, { speakers, system }: ReaderSettings): DialogReader {
  const vocabulary = { ...RECORD, ...layout.paths };
  function open(outer: Fields, context: ReadContext): OpenRecord {
    const record = layout.unwrap?.(outer, context.columns.mapping) ?? outer;
    return { record, found: context.columns.lookUp(record, vocabulary), speakers, context };
  }
  return {
    name: layout.name,
    aliases: layout.aliases,
    vocabularies: [vocabulary, MESSAGE],
    recognises(outer, context) {
      if (layout !== CHAT)
        return layout.signs.some((paths) => paths.every((path) => valueAt(outer, path) != null));
      const opened = open(outer, context);
      return isResponse(opened.record) || likeliestList(opened) !== undefined;
    },
    read(outer, context) {
      const opened = open(outer, context);
      const { draft, hasReply } = draftOf(opened, layout);
      // A platform's id for its agent is no name, and gives way to the user's.
      if (layout.paths.system) draft.system = system ?? draft.system;
      return [pieceOf(draft, opened.record, hasReply)];
    },
  };
}

function draftOf(open: OpenRecord, layout: Layout): { draft: Draft; hasReply: boolean } {
  const { record, found, speakers, context } = open;
  const messages = new Messages(speakers, context);
  const prompt = layout === CHAT ? promptInSystem(open) : [];
  const { turns, paths, hasReply } = turnsIn(open, layout, prompt, messages);

  const ids = found.all('dialog_id').filter(({ value }) => !isBlank(value));
  const id = ids.find((field) => !isRequestId(field));
  const ownRequestId = ids.find(isRequestId);
  const requestId = idOf(record.response_id ?? ownRequestId?.value, 'id');
  const users = found.all('user').filter(({ value }) => typeof value !== 'object');
  const system = found.all('system').find(({ path }) => path !== prompt[0]?.path);

  for (const name of TOOL_LISTS)
    if (name in record) context.note(`The field "${name}" was ignored`);
  const named = [id, ownRequestId, users[0], system].flatMap((field) =>
    field && field.path === field.key ? field.path : [],
  );
  const rest = without(record, [...paths, ...named, ...TOOL_LISTS, ...(layout.unused ?? [])]);
  if (turns.length === 0 && !layout.isCall) refuseWordsWithoutTurns(rest);
  if (layout === CHAT && turns.at(-1)?.speaker === 'user') noteUnreadReply(rest, context);
  const draft = {
    id: idOf(id?.value, 'id'),
    system: idOf(system?.value, 'system'),
    ...userFields([...users.map(({ value }) => value).reverse(), ...messages.users]),
    startedAt: dateOf(found.first('started_at'), context.note) ?? isoDate(messages.clock.first),
    taskSuccess: successOf(found.first('task_success')),
    meta: mergedMeta(metaIn(rest), messages.otherText.meta),
    scores: layout.scores && scoresIn(record, layout.scores),
    aliases: requestId === undefined ? undefined : [requestId],
    turns,
  };
  return { draft, hasReply };
}

function isRequestId({ key, value }: Field): boolean {
  return key === 'id' && REQUEST_ID.test(textFrom(value));
}

function promptInSystem({ record, context: { columns, note } }: OpenRecord): Located[] {
  if (columns.mapping.system === 'system' || !systemIsPrompt(record)) return [];
  const map = option('map', { system: 'system' });
  if (!columns.mapping.system)
    note(advice`"system" was read as a prompt; ${map} makes it the name`);
  return [{ path: 'system', value: record.system }];
}

/** With the paths that they came from. */
function turnsIn(open: OpenRecord, layout: Layout, prompt: readonly Located[], reader: Messages) {
  const { record, found, speakers, context } = open;
  const copies = layout === CHAT ? [] : found.all('messages').map(({ path }) => path);
  const list = layout === CHAT ? likeliestList(open) : firstList(open);
  if (typeof list?.value === 'string') {
    const turns = turnsOfTranscript(list.value, speakers, context);
    return { turns, paths: [list.path, ...copies], hasReply: false };
  }
  const mayLackList =
    layout.isCall || isResponse(record) || record.messages === null || copies.length > 0;
  if (!list && !mayLackList)
    throw invalid('messages is missing', 'Give each record an array of messages.');

  const prompts = [...prompt, ...found.all('instructions')];
  const { messages, paths, reply } = messagesAround(list, prompts, open);
  // Of several choices, the first is the reply.
  const [, choices] = /^(\w+)\.0\./.exec(reply?.path ?? '') ?? [];
  if (choices) reader.otherText.keep(choices, [record[choices]].flat().slice(1));
  if (reply) paths.push(choices ?? reply.path);
  const turns = reader.read(messages);
  return {
    turns: layout.isHtml ? plainTurns(turns) : turns,
    paths: [...paths, ...copies],
    hasReply: !!reply,
  };
}

function noteUnreadReply(rest: Fields, { note }: ReadContext): void {
  const [path] = wordsIn(rest).find(([path]) => REPLY_LIKE.test(path)) ?? [];
  if (path === undefined) return;
  const map = option('map', { reply: path });
  note(
    advice`Dialogs end unanswered, and ${quoted(path)} became metadata; ${map} makes it the reply`,
  );
}

function plainTurns(turns: readonly Turn[]): Turn[] {
  return turns
    .map((turn) => ({ ...turn, text: withoutMarkup(turn.text) }))
    .filter(({ text }) => text);
}

/** The fields inside "meta" and "metadata" stand beside the record's own. */
function metaIn(rest: Fields): Fields | undefined {
  const packed = ['meta', 'metadata'].filter((name) => isFields(parseIfJson(rest[name])));
  const loose = Object.keys(rest).filter((name) => !packed.includes(name));
  return mergedMeta(metaOf(rest, loose), ...packed.map((name) => parseIfJson(rest[name])));
}

function scoresIn(record: Fields, scores: NonNullable<Layout['scores']>): Draft['scores'] {
  return Object.entries(scores).flatMap(([name, paths]) => {
    const value = paths.map((path) => select(record, path)).find((value) => value != null);
    return value === undefined ? [] : { name, value };
  });
}

/** How the record may join others: by its session, by the response that it follows, or by its history. */
function pieceOf(draft: Draft, record: Fields, hasReply: boolean): Piece {
  const [requestId] = draft.aliases ?? [];
  const keepsHistory = isResponse(record);
  const conversation = valueAt(record, 'conversation.id') ?? record.conversation;
  if (keepsHistory && typeof conversation === 'string') draft.id ??= conversation;
  const sent = hasReply
    ? secondsIn(record.timestamp ?? record.created_at ?? record.created)
    : undefined;
  const time = sent === undefined ? undefined : [sent];
  if (draft.id !== undefined && (time || keepsHistory)) {
    const recordId = requestId ?? JSON.stringify([time, draft.turns]);
    return { kind: 'part', draft, time, recordId, repeatsHistory: true };
  }
  if (keepsHistory && requestId !== undefined) {
    const follows = idOf(record.previous_response_id, 'previous_response_id');
    return { kind: 'response', draft, responseId: requestId, follows };
  }
  // Without an id or a user, a short chat is not the start of a longer one, unless it is a request.
  const isRequest = hasReply || ('model' in record && draft.turns.at(-1)?.speaker !== 'system');
  return { kind: isRequest || draft.id !== undefined || draft.user ? 'history' : 'dialog', draft };
}
