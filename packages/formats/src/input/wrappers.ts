// APIs and exports wrap their records in an object: as a list, or each under its id.

import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { type Fields, isFields } from './fields.ts';
import { DIALOG_ID_FIELDS } from './id-columns.ts';
import { firstStep, select } from './paths.ts';

type Note = (note: string) => void;

const USUAL_WRAPPERS = ['data', 'dialogs', 'dialogues', 'ratings', 'records', 'results', 'rows'];
const SIGNS_OF_A_RECORD = ['id', 'turns', 'messages', 'dialog_id', ...DIALOG_ID_FIELDS];
/** A list is recognised by this many of its items. */
export const LIST_SAMPLE = 20;

/** The records in a JSON value: those at the user's path or in a usual wrapper, or else itself. */
export function unwrapped(value: unknown, path: string | undefined, note: Note): Fields[] {
  const outer = recordOf(value);
  const wrapper = path ?? usualWrapper(outer);
  if (wrapper === undefined) return [outer];
  noteIgnored(outer, [firstStep(outer, wrapper)?.key ?? wrapper], note);
  const isKeyed = /(^|\.)\*$/.test(wrapper);
  const inner = wrapper === '*' ? outer : select(outer, isKeyed ? wrapper.slice(0, -2) : wrapper);
  if (Array.isArray(inner)) return inner.map(recordOf);
  if (isFields(inner)) return isKeyed ? Object.entries(inner).map(keyedRecord) : [inner];
  throw invalid(`there are no records at ${quoted(wrapper)}`, 'Correct the mapping of records.');
}

function usualWrapper(outer: Fields): string | undefined {
  const wrapper = USUAL_WRAPPERS.find((name) => Array.isArray(outer[name]));
  return wrapper && !SIGNS_OF_A_RECORD.some((name) => name in outer) ? wrapper : undefined;
}

/** The records inside an object that is not one itself. None if no field holds a known one. */
export function recordsInside(
  outer: Fields,
  isKnown: (fields: Fields) => unknown,
  note: Note,
): Fields[] {
  const entries = Object.entries(outer);
  const holdsKnown = (value: unknown) =>
    Array.isArray(value) && value.every(isFields) && value.slice(0, LIST_SAMPLE).some(isKnown);
  const keyed = entries.every(([, value]) => isRecord(value)) ? entries.map(keyedRecord) : [];
  const isKeyed = entries.every(([key, value]) => isFields(value) || /\d/.test(key));
  if (isKeyed && holdsKnown(keyed)) return keyed;
  const lists = entries.filter(([, value]) => holdsKnown(value));
  if (lists.length === 0) return [];
  const wrappers = lists.map(([name]) => name);
  noteIgnored(outer, wrappers, note);
  return lists.flatMap(([, list]) => list as Fields[]);
}

function noteIgnored(outer: Fields, wrappers: readonly string[], note: Note): void {
  if (wrappers[0] === '*') return;
  for (const name in outer) {
    if (!wrappers.includes(name))
      note(`The field ${quoted(name)} beside ${quoted(wrappers[0])} was ignored`);
  }
}

/** An object, or a list of anything but numbers. */
function isRecord(value: unknown): boolean {
  return isFields(value) || (Array.isArray(value) && value.every((item) => !Number.isFinite(item)));
}

/** A bare list, such as the messages of one dialog, becomes the field "items". */
function recordOf(value: unknown): Fields {
  if (isRecord(value)) return isFields(value) ? value : { items: value };
  throw invalid(`${quoted(value)} is not a JSON object`, 'Correct or remove it.');
}

function keyedRecord([id, value]: [string, unknown]): Fields {
  return { id, ...recordOf(value) };
}
