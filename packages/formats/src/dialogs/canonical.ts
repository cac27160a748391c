// One spelling for each dialog, so that the same content always has the same digest.

import { hash } from 'node:crypto';
import type { Dialog, Turn } from '@dialometer/core/dialog';
import { invalid, type Place } from '@dialometer/core/error';
import { counted, quoted } from '@dialometer/core/phrases';
import { schemaCheck } from '@dialometer/core/schema';
import schema from '../../../../schemas/dialog.schema.json' with { type: 'json' };
import { type Fields, isFields, valueAt } from '../input/fields.ts';
import { LIMITS } from '../input/limits.ts';
import { AMBIGUOUS_DATE, isAmbiguousDate, readingsOfTime } from '../input/times.ts';
import { idOf, isMissing, storable, withSortedKeys } from '../input/values.ts';
import type { Draft } from './piece.ts';

export const checkDialog = schemaCheck<Dialog>(
  schema,
  'Correct the dialog. docs/importing.md describes each field.',
);

export interface CanonicalDialog {
  readonly dialog: Dialog & { system: string };
  /** Its turns and metadata as JSON text that PostgreSQL can store. */
  readonly turns: string;
  readonly meta: string | undefined;
  /** Of everything but the id, the start and the task. */
  readonly digest: Buffer;
  /** The digest that it would have if its ratings and scores had not been mapped. */
  readonly unmappedDigest?: Buffer;
  /** The log gives it no id, and the one that it has is from its digest. */
  readonly isUnnamed: boolean;
  readonly isExcerpt: boolean;
  readonly aliases: readonly string[];
  readonly otherUsers: readonly string[];
  readonly ratings: NonNullable<Draft['ratings']>;
  readonly scores: NonNullable<Draft['scores']>;
}

const DIALOG_FIELDS = new Set([
  'id',
  'system',
  'user',
  'startedAt',
  'task',
  'meta',
  'taskSuccess',
  'turns',
  'aliases',
  'otherUsers',
  'ratings',
  'scores',
  'isExcerpt',
  'unmappedMeta',
]);
const TURN_FIELDS: readonly (keyof Turn)[] = [
  'speaker',
  'text',
  'start',
  'end',
  'acts',
  'confidence',
  'bargeIn',
  'dtmf',
  'audio',
  'tool',
  'parsing',
  'confirmation',
  'speechAct',
  'voice',
];
const PLACE_OF_FIELD = new Map<string, number>(TURN_FIELDS.map((field, index) => [field, index]));
const UNSTORABLE_ESCAPE = /\\u(0000|d[89a-f])/;

/** Checks a draft, from whatever source, against the schema and the limits. */
export function canonicalDialog(
  draft: Draft,
  defaultSystem: string,
  note: (note: string) => void,
): CanonicalDialog {
  if (!isFields(draft)) checkDialog(draft);
  for (const field in draft) {
    if (!DIALOG_FIELDS.has(field)) note(ignored(field));
  }
  const id = idOf(draft.id, 'id');
  const dialog = checkDialog({
    // A missing id is made from the digest below, but the schema needs one now.
    id: id ?? 'unnamed',
    system: idOf(draft.system, 'system') ?? defaultSystem,
    user: idOf(draft.user, 'user'),
    startedAt: startOf(draft, note),
    task: taskOf(draft),
    meta: draft.meta ?? undefined,
    taskSuccess: draft.taskSuccess ?? undefined,
    turns: Array.isArray(draft.turns) ? canonicalTurns(draft.turns, note) : draft.turns,
  });
  const { value, json: turns } = asStored(dialog.turns);
  dialog.turns = value;
  const [meta, unmappedMeta] = [dialog.meta, draft.unmappedMeta].map(
    (fields) => fields && asStored(withSortedKeys(fields)).json,
  );
  const digest = digestOf(dialog, turns, meta);
  dialog.id = id ?? digest.toString('hex', 0, 8);
  return {
    dialog: dialog as CanonicalDialog['dialog'],
    turns,
    meta,
    digest,
    unmappedDigest:
      unmappedMeta && unmappedMeta !== meta ? digestOf(dialog, turns, unmappedMeta) : undefined,
    isUnnamed: id === undefined,
    isExcerpt: draft.isExcerpt === true,
    aliases: listIn(draft, 'aliases', note).flatMap((alias) => idOf(alias, 'an alias') ?? []),
    otherUsers: listIn(draft, 'otherUsers', note).flatMap((user) => idOf(user, 'user') ?? []),
    ratings: listIn(draft, 'ratings', note, 'question') as CanonicalDialog['ratings'],
    scores: listIn(draft, 'scores', note, 'name') as CanonicalDialog['scores'],
  };
}

function digestOf({ system, user, taskSuccess }: Dialog, turns: string, meta: string | undefined) {
  return hash('sha256', JSON.stringify([system, user, taskSuccess, meta]) + turns, 'buffer');
}

/** The same dialog, had it been imported for another system. */
export function inSystem(item: CanonicalDialog, system: string): CanonicalDialog {
  const dialog = { ...item.dialog, system };
  const digest = digestOf(dialog, item.turns, item.meta);
  return { ...item, dialog, digest, unmappedDigest: undefined };
}

/** Whether it is the stored dialog, which may have come without the mapping. */
export function hasDigest(
  { digest, unmappedDigest }: Pick<CanonicalDialog, 'digest' | 'unmappedDigest'>,
  stored: Buffer,
): boolean {
  return stored.equals(digest) || (unmappedDigest?.equals(stored) ?? false);
}

/**
 * A list of texts or, with `key`, of objects with a text there. Anything else is ignored, since a file
 * in our own format may use the field's name for something else.
 */
function listIn(
  draft: Draft,
  field: keyof Draft,
  note: (note: string) => void,
  key?: string,
): unknown[] {
  const list = draft[field] ?? [];
  const fits = (item: unknown) => typeof (key ? valueAt(item, key) : item) === 'string';
  if (Array.isArray(list) && list.every(fits)) return list;
  note(ignored(field));
  return [];
}

function ignored(field: string): string {
  return `The field ${quoted(field)} was ignored; under "meta" it is kept`;
}

function startOf({ startedAt }: Draft, note: (note: string) => void): string | undefined {
  const readings = readingsOfTime(startedAt);
  if (isAmbiguousDate(readings)) return void note(AMBIGUOUS_DATE);
  const seconds = readings?.find(Number.isFinite);
  if (seconds === undefined) return undefined;
  const start = new Date(Math.round(seconds * 1000));
  if (start.getUTCFullYear() > 1970 && start.getUTCFullYear() <= 9999) return start.toISOString();
  throw invalid(
    `startedAt ${quoted(startedAt)} is not a date`,
    'Write it as 2024-02-01T09:30:00Z.',
  );
}

function taskOf({ task, meta }: Draft): string | undefined {
  const named = [task, meta?.task, meta?.task_id].find(
    (name) => typeof name === 'number' || (typeof name === 'string' && !isMissing(name)),
  );
  return named === undefined ? undefined : storable(`${named}`);
}

function canonicalTurns(turns: readonly unknown[], note: (note: string) => void): unknown[] {
  refuseManyTurns(turns.length);
  return turns.map((turn) => (!isFields(turn) || isCanonical(turn) ? turn : reordered(turn, note)));
}

export function refuseManyTurns(count: number, place?: Place): void {
  if (count <= LIMITS.turns) return;
  throw invalid(
    `this dialog has more than ${counted(LIMITS.turns, 'turn')}`,
    'Check that each dialog has an id of its own.',
    place,
  );
}

/** Whether its fields are known, in order and not null. Most turns are so, and need no copy. */
function isCanonical(turn: Fields): boolean {
  let previous = -1;
  for (const field in turn) {
    const place = PLACE_OF_FIELD.get(field) ?? -1;
    if (place <= previous || turn[field] === null || field === 'tool') return false;
    previous = place;
  }
  return true;
}

function reordered(turn: Fields, note: (note: string) => void): Fields {
  for (const field in turn) {
    if (!PLACE_OF_FIELD.has(field)) note(`The turn field ${quoted(field)} was ignored`);
  }
  const ordered: Record<string, unknown> = {};
  for (const field of TURN_FIELDS) if (turn[field] != null) ordered[field] = turn[field];
  if (turn.text === null) return reordered({ ...ordered, text: '' }, note);
  if (isFields(turn.tool)) ordered.tool = withSortedKeys(turn.tool);
  return ordered;
}

function asStored<Value>(value: Value): { value: Value; json: string } {
  const json = JSON.stringify(value);
  if (!UNSTORABLE_ESCAPE.test(json)) return { value, json };
  const mended = JSON.parse(json, (_, inner) =>
    typeof inner === 'string' ? storable(inner) : inner,
  );
  return { value: mended, json: JSON.stringify(mended) };
}
