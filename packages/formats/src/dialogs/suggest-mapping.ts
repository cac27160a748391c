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
const MOST_SPEAKERS = 6;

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
  if (unknownNames.length === 0) return advice`Try ${option('map', map)}.`;
  const roles = Object.fromEntries(
    unknownNames.map((name, at) => [name, at === 0 ? 'user' : 'system']),
  );
  return advice`Try ${option('map', map)} ${option('speakers', roles)}, if "${unknownNames[0] as string}" is the user.`;
}

interface Suggestion {
  readonly map: Record<string, string>;
  readonly unknownNames?: string[];
}

function suggestionFor(records: readonly Fields[], speakers: Speakers): Suggestion | undefined {
  const [first] = records;
  const keyed = records.length === 1 && first ? Object.values(first) : [];
  const inner =
    keyed.length > 1 &&
    keyed.every(isFields) &&
    Object.keys(keyed[0] ?? {}).join() === Object.keys(keyed[1] ?? {}).join()
      ? suggestionFor(keyed, speakers)
      : undefined;
  if (inner?.map.messages) return { ...inner, map: { records: '*', ...inner.map } };
  const columns = columnsOf(records);
  const lists = groupBy(
    records
      .flatMap((record) => leavesOf(record))
      .map(([path, value]) => ({ path, value: parseIfJson(value) }))
      .filter(({ value }) => Array.isArray(value)),
    ({ path }) => path,
  );
  const inLists = Array.from(lists, ([path, found]) => {
    const items = found.flatMap(({ value }) => value as unknown[]).slice(0, 2000);
    return {
      path,
      items,
      prose: sumOf(items, (item) => (hasWords(textFrom(item)) ? textFrom(item).length : 0)),
    };
  });
  const [list] = inLists.filter(({ prose }) => prose > 0).sort((a, b) => b.prose - a.prose);
  if (list && list.prose > sumOf(columns, ({ prose }) => prose) / 4) {
    const objects = list.items.filter(isFields);
    const hasLists = objects.some((item) =>
      leavesOf(item).some(
        ([, value]) => Array.isArray(value) && value.length > 1 && hasWords(textFrom(value)),
      ),
    );
    const wrapped = hasLists && records.length === 1 ? suggestionFor(objects, speakers) : undefined;
    if (wrapped?.map.messages) return { ...wrapped, map: { records: list.path, ...wrapped.map } };
    const turn = objects.length > 0 ? turnIn(columnsOf(objects), speakers) : { map: {} };
    const id = columns.find(
      ({ path, values }) => mayHoldId(path) && new Set(values).size === records.length,
    );
    const [text] = columnsOf(objects).sort((a, b) => b.prose - a.prose);
    if (!turn && text)
      return {
        map: { ...(id && { dialog_id: id.path }), messages: `${list.path}.*.${text.path}` },
      };
    if (turn)
      return {
        ...turn,
        map: { ...(id && { dialog_id: id.path }), messages: list.path, ...turn.map },
      };
  }
  const transcript = columns.find(({ values }) =>
    values.some((text) => text.split(/^(?:user|customer|caller|human) ?:/im).length > 1),
  );
  if (transcript) return { map: { transcript: transcript.path } };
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
  const [text, second] = columns.filter(({ prose }) => prose > 0).sort((a, b) => b.prose - a.prose);
  const said = text ?? columns.at(-1);
  const candidates = columns
    .filter((column) => column !== said)
    .map(({ path, values }) => ({ path, values, names: [...new Set(values)] }))
    .filter(
      ({ names }) => names.length <= MOST_SPEAKERS && names.every((name) => name.length < 30),
    );
  const changes = ({ values }: { values: string[] }) =>
    values.filter((name, at) => at > 0 && name !== values[at - 1]).length;
  const speaker =
    candidates.find(({ names }) => names.some((name) => speakers.knows(name))) ??
    candidates.filter(({ names }) => names.length === 2).sort((a, b) => changes(b) - changes(a))[0];
  const known = speaker?.names.filter((name) => speakers.knows(name)) ?? [];
  if (text && second && known.length === 0 && second.prose > text.prose / 20) {
    const [user, system] = columns.filter((column) => column === text || column === second) as [
      Column,
      Column,
    ];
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
      return {
        path,
        values,
        prose: sumOf(new Set(values), (text) => (hasWords(text) ? text.length : 0)),
      };
    },
  );
}

/** The rows of a dialog mostly stand together. */
function comesInRuns(values: readonly string[]): boolean {
  const runs = values.filter((value, at) => value !== values[at - 1]).length;
  return runs <= values.length / 2 + 1 && runs < values.length && new Set(values).size > runs / 2;
}
