// Where no format fits, the likeliest mapping, from what the first records hold.

import { type Advice, advice, option } from '@dialometer/core/advice';
import { groupBy, sumOf } from '@dialometer/core/collections';
import { type Fields, isBlank, isFields } from '../input/fields.ts';
import { mayHoldId } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import { leavesOf } from '../input/paths.ts';
import { textFrom } from '../input/values.ts';
import { hasWords } from './meta.ts';
import type { Speakers } from './speakers.ts';

interface Column {
  readonly path: string;
  readonly values: string[];
  /** Characters in the values that are words. */
  readonly prose: number;
}

const OTHER_KINDS: [fields: RegExp, kind: string][] = [
  [/\bresource_?(Logs|Metrics)\b/i, 'OpenTelemetry logs or metrics. Export the spans'],
  [
    /\b(rater_id|annotations|WorkerId|ResponseId)\b/,
    'ratings, which are imported after their dialogs',
  ],
];
/** A column of speakers has few values, and short ones. */
const MOST_SPEAKERS = 6;
const LONGEST_SPEAKER = 30;
const MOST_LIST_ITEMS = 2000;
/** A list holds the turns if it has this share of the prose that the other fields have. */
const LIST_PROSE_SHARE = 1 / 4;
/** A second column holds the other side's turns if it has this share of the first one's prose. */
const SECOND_SIDE_SHARE = 1 / 20;
const USER_LINE = /^(?:user|customer|caller|human) ?:/im;

export function remedyFor(records: readonly Fields[], speakers: Speakers): Advice {
  const fields = Object.keys(records[0] ?? {}).join();
  const kind = OTHER_KINDS.find(([pattern]) => pattern.test(fields))?.[1];
  if (kind) return advice`This looks like ${kind}.`;
  const suggestion = suggestionFor(records, speakers);
  if (!suggestion) {
    const map = option('map', { dialog_id: 'Call', speaker: 'Side', text: 'Words' });
    return advice`A dialog needs "turns" or "messages", or lines that start with "System:" and "User:". A table needs the columns dialog_id, speaker and text; name others as with ${map}.`;
  }
  const { map, unknownNames = [] } = suggestion;
  const [userName] = unknownNames;
  if (userName === undefined) return advice`Try ${option('map', map)}.`;
  const roles = Object.fromEntries(
    unknownNames.map((name, at) => [name, at === 0 ? 'user' : 'system']),
  );
  return advice`Try ${option('map', map)} ${option('speakers', roles)}, if "${userName}" is the user.`;
}

interface Suggestion {
  readonly map: Record<string, string>;
  readonly unknownNames?: string[];
}

function suggestionFor(records: readonly Fields[], speakers: Speakers): Suggestion | undefined {
  const columns = columnsOf(records);
  return (
    asKeyedRecords(records, speakers) ??
    asListOfTurns(records, columns, speakers) ??
    asTranscript(columns) ??
    asTable(columns, speakers)
  );
}

/** One object that holds each dialog under its id. */
function asKeyedRecords(records: readonly Fields[], speakers: Speakers): Suggestion | undefined {
  const keyed = records.length === 1 ? records.flatMap((record) => Object.values(record)) : [];
  if (!keyed.every(isFields)) return undefined;
  const [first, second] = keyed.slice(0, 2).map((record) => Object.keys(record).join());
  return second !== undefined && first === second ? asWrapped('*', keyed, speakers) : undefined;
}

function asWrapped(path: string, records: readonly Fields[], speakers: Speakers) {
  const inner = suggestionFor(records, speakers);
  return inner?.map.messages ? { ...inner, map: { records: path, ...inner.map } } : undefined;
}

function asListOfTurns(
  records: readonly Fields[],
  columns: readonly Column[],
  speakers: Speakers,
): Suggestion | undefined {
  const [list] = byProse(listsIn(records));
  if (!list || list.prose <= LIST_PROSE_SHARE * sumOf(columns, ({ prose }) => prose))
    return undefined;
  const objects = list.items.filter(isFields);
  const mayBeWrapper = records.length === 1 && objects.some(holdsListWithWords);
  const wrapped = mayBeWrapper ? asWrapped(list.path, objects, speakers) : undefined;
  if (wrapped) return wrapped;

  const id = columns.find(
    ({ path, values }) => mayHoldId(path) && new Set(values).size === records.length,
  );
  const dialogId: Suggestion['map'] = id ? { dialog_id: id.path } : {};
  const fields = columnsOf(objects);
  const turn = objects.length > 0 ? turnIn(fields, speakers) : { map: {} };
  if (turn) return { ...turn, map: { ...dialogId, messages: list.path, ...turn.map } };
  const text = byProse(fields)[0] ?? fields[0];
  return text && { map: { ...dialogId, messages: `${list.path}.*.${text.path}` } };
}

function holdsListWithWords(record: Fields): boolean {
  return leavesOf(record).some(
    ([, value]) => Array.isArray(value) && value.length > 1 && hasWords(textFrom(value)),
  );
}

function asTranscript(columns: readonly Column[]): Suggestion | undefined {
  const transcript = columns.find(({ values }) => values.some((text) => USER_LINE.test(text)));
  return transcript && { map: { transcript: transcript.path } };
}

function asTable(columns: readonly Column[], speakers: Speakers): Suggestion | undefined {
  const turn = turnIn(columns, speakers);
  if (!turn) return undefined;
  const rest = columns.filter(({ path }) => !Object.values(turn.map).includes(path));
  const id =
    rest
      .filter(({ values }) => comesInRuns(values))
      .sort((a, b) => Number(mayHoldId(b.path)) - Number(mayHoldId(a.path)))[0] ??
    (turn.map.user_text ? rest.find(({ path }) => mayHoldId(path)) : undefined);
  return { ...turn, map: { ...(id && { dialog_id: id.path }), ...turn.map } };
}

/** The fields of the speaker and the text or, without a speaker, of the two sides. */
function turnIn(columns: readonly Column[], speakers: Speakers): Suggestion | undefined {
  const [text, second] = byProse(columns);
  const said = text ?? columns.at(-1);
  const candidates = columns
    .filter((column) => column !== said)
    .map(({ path, values }) => ({ path, values, names: [...new Set(values)] }))
    .filter(
      ({ names }) =>
        names.length <= MOST_SPEAKERS && names.every((name) => name.length < LONGEST_SPEAKER),
    );
  const changes = ({ values }: { values: string[] }) =>
    values.filter((name, at) => at > 0 && name !== values[at - 1]).length;
  const speaker =
    candidates.find(({ names }) => names.some((name) => speakers.knows(name))) ??
    candidates.filter(({ names }) => names.length === 2).sort((a, b) => changes(b) - changes(a))[0];
  const known = speaker?.names.filter((name) => speakers.knows(name)) ?? [];
  if (text && second && known.length === 0 && second.prose > SECOND_SIDE_SHARE * text.prose) {
    const isLeft = columns.indexOf(text) < columns.indexOf(second);
    const [user, system] = isLeft ? [text, second] : [second, text];
    return { map: { user_text: user.path, system_text: system.path } };
  }
  if (!speaker || !said || (!text && known.length === 0)) return undefined;
  const unknownNames = speaker.names.filter((name) => !known.includes(name));
  return {
    map: { speaker: speaker.path, text: said.path },
    unknownNames: known.length > 0 ? [] : unknownNames,
  };
}

function columnsOf(records: readonly Fields[]): Column[] {
  const leaves = records
    .flatMap((record) => leavesOf(record))
    .filter(([, value]) => !isBlank(value) && typeof parseIfJson(value) !== 'object');
  return Array.from(
    groupBy(leaves, ([path]) => path),
    ([path, found]) => {
      const values = found.map(([, value]) => textFrom(value));
      return { path, values, prose: proseIn(new Set(values)) };
    },
  );
}

/** The items of the lists at each path, from all records together. */
function listsIn(records: readonly Fields[]) {
  const lists = records
    .flatMap((record) => leavesOf(record))
    .flatMap(([path, cell]) => {
      const value = parseIfJson(cell);
      return Array.isArray(value) ? { path, items: value } : [];
    });
  return Array.from(
    groupBy(lists, ({ path }) => path),
    ([path, found]) => {
      const items: unknown[] = found.flatMap(({ items }) => items).slice(0, MOST_LIST_ITEMS);
      return { path, items, prose: proseIn(items.map(textFrom)) };
    },
  );
}

function proseIn(texts: Iterable<string>): number {
  return sumOf(texts, (text) => (hasWords(text) ? text.length : 0));
}

/** Those that have any, most first. */
function byProse<Item extends { prose: number }>(items: readonly Item[]): Item[] {
  return items.filter(({ prose }) => prose > 0).sort((a, b) => b.prose - a.prose);
}

/** The rows of a dialog mostly stand together. */
function comesInRuns(values: readonly string[]): boolean {
  const runs = values.filter((value, at) => value !== values[at - 1]).length;
  return runs <= values.length / 2 + 1 && runs < values.length && new Set(values).size > runs / 2;
}
