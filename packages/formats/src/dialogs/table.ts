// Tables with one turn in each row, or with a user's and a system's column.

import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { DAY_SECONDS } from '@dialometer/core/time';
import { namesOf } from '../input/columns.ts';
import { type Fields, isBlank, isFields } from '../input/fields.ts';
import { dialogIdIn, mayHoldId } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import {
  dateOf,
  isLocalTime,
  readingsOfTime,
  readingsOfTimestamp,
  secondsBetween,
} from '../input/times.ts';
import { flagOf, idOf, numberIn, numberOf, textFrom } from '../input/values.ts';
import { partsIn } from './content.ts';
import { isMessage } from './message-fields.ts';
import { Messages } from './messages.ts';
import { mergedMeta, metaOf } from './meta.ts';
import type { DialogReader, Part, Piece, ReaderSettings } from './piece.ts';
import type { Speakers } from './speakers.ts';
import { EXCHANGE, TURN } from './table-columns.ts';

const YEAR_SECONDS = 365 * DAY_SECONDS;
/** Fields that a provider's message has besides its role and content. */
const OF_A_MESSAGE =
  /^(id|call_id|name|model|status|refusal|reasoning.*|arguments|output|is_error|(finish|stop)_reason|uuid)$/;
const TOOL_FIELDS = /^(tool_calls?|function_call|tool_call_id)$/;

type Cells = Partial<Record<keyof typeof TURN | keyof typeof EXCHANGE, unknown>>;

export function tableReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'table',
    vocabularies: [TURN, EXCHANGE],
    recognises: (record, context) =>
      isTurn(record, context) ||
      isExchange(record, context) ||
      isStreamed(record, speakers, context),
    read(record, context) {
      if (isTurn(record, context)) return readTurn(record, speakers, context);
      if (isExchange(record, context)) return [readExchange(record, context)];
      if (!context.isRow) return readTurn(record, speakers, context);
      const map = option('map', { speaker: 'COLUMN', text: 'COLUMN' });
      throw invalid('the speaker or the text is missing', advice`Name their columns with ${map}.`);
    },
  };
}

function isTurn(record: Fields, { columns }: ReadContext): boolean {
  const { speaker, text } = columns.match(record, TURN).names;
  return Boolean(speaker && text);
}

/** A message in a provider's shape, as one record of a stream. */
function isStreamed(record: Fields, speakers: Speakers, context: ReadContext): boolean {
  return !context.isRow && !('text' in record) && isMessage(record, speakers, context);
}

function isExchange(record: Fields, { columns }: ReadContext): boolean {
  const { user_text, system_text } = columns.match(record, EXCHANGE).names;
  if (!user_text || !system_text) return false;
  if ([user_text, system_text].some((name) => record[name] && typeof record[name] === 'object'))
    return false;
  // Beside a column of text, "user" and "system" are ids. Beside a rater, "question" is ours.
  const isOtherTable = 'text' in columns.match(record, TURN).names || 'rater_id' in record;
  return !isOtherTable || 'user_text' in columns.mapping;
}

function readTurn(record: Fields, speakers: Speakers, context: ReadContext): Part[] {
  const cells = context.columns.values(record, TURN);
  const { names, others } = context.columns.match(record, TURN);
  const { time, start, end, lacksZone } = timesIn(cells, context);
  const said = isPlain(cells, others)
    ? cellsAsTurn(cells, others, speakers, context)
    : messageIn(record, others, speakers, context);
  for (const turn of said.turns) [turn.start, turn.end] = [start, end];
  const isMapped = 'dialog_id' in context.columns.mapping;
  // In the Responses API, it is the id of a tool's call.
  if (!isMapped && names.dialog_id === 'call_id' && /_call(_output)?$/.test(textFrom(record.type)))
    delete cells.dialog_id;
  if (said.turns.length === 0 && isBlank(cells.dialog_id)) return [];

  const unexplained = context.isRow
    ? said.others
    : said.others.filter((name) => !OF_A_MESSAGE.test(name));
  if (!('dialog_id' in cells)) {
    refuseUnnamedId(unexplained);
    context.note('A table without dialog ids was read as one dialog');
  }
  const { draft, number } = partOf(cells, said.turns, record, said.others, context);
  if (said.meta) draft.meta = mergedMeta(draft.meta, said.meta);
  return [
    {
      kind: 'part',
      draft,
      number: 'turn' in cells || time ? number : start,
      time,
      lacksZone,
      speakerName: said.speakerName,
      idIsGuess: !isMapped && (!('dialog_id' in cells) || /^id$/i.test(names.dialog_id ?? '')),
      isBareMessage: !context.isRow && unexplained.length === 0 ? true : undefined,
    },
  ];
}

/** Rows without an id are one dialog, unless another of their columns may be the id. */
function refuseUnnamedId(columns: readonly string[]): void {
  const likeliest = columns.find(mayHoldId) ?? columns[0];
  if (likeliest === undefined) return;
  throw invalid(
    `no column is known to hold the dialog's id, though ${namesOf(columns)} might`,
    advice`Name it, as with ${option('map', { dialog_id: likeliest })}.`,
  );
}

/** What one record says, and its fields that are left for the metadata. */
interface Said {
  readonly turns: Turn[];
  readonly speakerName: string | undefined;
  readonly others: readonly string[];
  readonly meta?: Fields | undefined;
}

function cellsAsTurn(
  cells: Cells,
  others: readonly string[],
  speakers: Speakers,
  context: ReadContext,
): Said {
  const turn = {
    speaker: speakers.of(cells.speaker),
    text: textFrom(cells.text).trim(),
    start: undefined,
    end: undefined,
    acts: actsIn(cells.acts),
    ...recognitionIn(cells, context),
    audio: textFrom(cells.audio).trim() || undefined,
  };
  return { turns: [turn], speakerName: textFrom(cells.speaker), others };
}

function isPlain({ speaker, text }: Cells, others: readonly string[]): boolean {
  const isValue = (cell: unknown) =>
    cell !== undefined && (typeof cell !== 'object' || cell === null);
  return (
    isValue(speaker) && isValue(partsIn(text)) && !others.some((name) => TOOL_FIELDS.test(name))
  );
}

/** For a record that has parts, tool calls or no text. */
function messageIn(
  record: Fields,
  others: readonly string[],
  speakers: Speakers,
  context: ReadContext,
): Said {
  const messages = new Messages(speakers, context);
  const turns = messages.turnsOf(record);
  const isLeft = (name: string) =>
    typeof record[name] !== 'object' && !TOOL_FIELDS.test(name) && name !== 'type';
  return {
    turns,
    speakerName: messages.lastName,
    others: others.filter(isLeft),
    meta: messages.otherText.meta,
  };
}

/** A small number counts from the start of the dialog already. A date or a clock does not. */
function timesIn(
  cells: Cells,
  context: ReadContext,
): Pick<Turn, 'start' | 'end'> & Pick<Part, 'time' | 'lacksZone'> {
  const ends = readingsOfTime(cells.end, context);
  const end = ends?.find(Number.isFinite);
  const seconds = numberIn(cells.start, context);
  if (seconds !== undefined && seconds < YEAR_SECONDS) return { start: seconds, end };
  const time =
    readingsOfTime(cells.start, context) ?? readingsOfTimestamp(cells.timestamp, context);
  if (!time) return { end };
  const lacksZone = isLocalTime(cells.start ?? cells.timestamp) || undefined;
  return { time, lacksZone, start: 0, end: ends && secondsBetween(time, ends) };
}

/** The left column speaks first. */
function readExchange(record: Fields, context: ReadContext): Piece {
  const cells = context.columns.values(record, EXCHANGE);
  const { names, others } = context.columns.match(record, EXCHANGE);
  const user: Turn = {
    speaker: 'user',
    text: textFrom(cells.user_text).trim(),
    ...recognitionIn(cells, context),
  };
  const system: Turn = { speaker: 'system', text: textFrom(cells.system_text).trim() };
  const userFirst =
    Object.keys(record).find((name) => name === names.user_text || name === names.system_text) ===
    names.user_text;
  const turns = (userFirst ? [user, system] : [system, user]).filter(({ text }) => text !== '');
  const time = readingsOfTimestamp(cells.timestamp, context);
  if (time && turns[0]) turns[0].start = 0;
  const part = partOf(cells, turns, record, others, context);
  if (part.draft.id !== undefined)
    return { ...part, time, lacksZone: time && isLocalTime(cells.timestamp) };
  refuseUnnamedId(others.filter(mayHoldId));
  context.note('Rows without a dialog id were each read as a dialog');
  part.draft.startedAt ??= dateOf(cells.timestamp, context.note);
  return { kind: 'dialog', draft: part.draft };
}

function partOf(
  cells: Cells,
  turns: Turn[],
  record: Fields,
  others: readonly string[],
  context: ReadContext,
): Part {
  const id = 'dialog_id' in cells ? dialogIdIn(cells.dialog_id) : undefined;
  const packed = isBlank(cells.meta) ? undefined : parseIfJson(cells.meta);
  const draft = {
    id,
    system: idOf(cells.system, 'system'),
    user: idOf(cells.user, 'user'),
    startedAt: dateOf(cells.started_at, context.note),
    task: textFrom(cells.task).trim() || undefined,
    taskSuccess: flagOf(cells.task_success, 'task_success'),
    meta: { ...metaOf(record, others), ...(isFields(packed) ? packed : metaOf({ meta: packed })) },
    turns,
  };
  const number = numberIn(cells.turn, context);
  if (number === undefined && !isBlank(cells.turn))
    context.note('Turn numbers that are not numbers were ignored');
  return { kind: 'part', draft, number };
}

function recognitionIn(cells: Cells, context: ReadContext) {
  const confidence = numberOf(cells.confidence, 'confidence', context);
  if (confidence !== undefined && (confidence < 0 || confidence > 1)) {
    throw invalid(
      `confidence ${confidence} is not from 0 to 1`,
      'Rescale the column, or rename it to keep it as metadata.',
    );
  }
  return {
    confidence,
    bargeIn: flagOf(cells.barge_in, 'barge_in'),
    dtmf: flagOf(cells.dtmf, 'dtmf'),
  };
}

function actsIn(cell: unknown): string[] | undefined {
  if (isBlank(cell)) return undefined;
  const parsed = parseIfJson(cell);
  const acts = Array.isArray(parsed) ? parsed : textFrom(cell).split(/[,;|]/);
  return acts.map((act) => textFrom(act).trim());
}
