// What a log says about a dialog, in whatever format: its user, its start and its success.

import type { Dialog } from '@dialometer/core/dialog';
import { isFields, plainName } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { dateOf } from '../input/times.ts';
import { idOf, isMissing, textFrom } from '../input/values.ts';
import type { Draft } from './piece.ts';

/** A longer value in such a field is something else, such as what the user said. */
const LONGEST_USER_ID = 200;
const USER_FIELDS = new Set(['user', 'userid', 'enduserid', 'safetyidentifier']);
const START_FIELDS = [
  'startedat',
  'starttime',
  'starttimestamp',
  'createdat',
  'createtime',
  'created',
  'timestamp',
  'datetime',
  'date',
];

/** The last id is the user's, as after logging in. Erasing the user finds the others too. */
export function userFields(ids: readonly unknown[]): Pick<Draft, 'user' | 'otherUsers'> {
  const named = ids.filter((id) => /string|number/.test(typeof id) && !isMissing(id));
  const [user, ...others] = new Set(named.reverse().flatMap((id) => idOf(id, 'user') ?? []));
  return others.length > 0 ? { user, otherUsers: others } : { user };
}

/** Undefined for a grade between the two, or for "unknown". A quoted "1" may be the worst grade. */
export function successOf(value: unknown): boolean | undefined {
  if (value === 1 || value === 0) return value === 1;
  const word = textFrom(value).trim();
  if (/^(true|yes|success(ful)?|pass(ed)?)$/i.test(word)) return true;
  return /^(false|no|fail(ure|ed)?)$/i.test(word) ? false : undefined;
}

/** Fills in the user and the start from fields that became metadata. */
export function fillFromMeta(draft: Draft, note: ReadContext['note']): void {
  let start: { rank: number; value: unknown } | undefined;
  for (const [name, value] of Object.entries(draft.meta ?? {})) {
    const plain = plainName(name);
    if (USER_FIELDS.has(plain)) {
      const ids = [value].flat().filter((id) => textFrom(id).length < LONGEST_USER_ID);
      Object.assign(draft, userFields([...ids, ...(draft.otherUsers ?? []), draft.user]));
    }
    const rank = START_FIELDS.indexOf(plain);
    if (rank >= 0 && rank < (start?.rank ?? Infinity)) start = { rank, value };
  }
  if (start) draft.startedAt ??= dateOf([start.value].flat()[0], note);
}

/** Wider than `USER_FIELDS`, since an erasure must find every id, and not only the likeliest. */
const ANY_USER_FIELD = /(user|customer|caller|sender|visitor)(id)?$|(distinctid|safetyidentifier)$/;

/** Every id that a dialog gives its end user: in `user`, or at any depth of its metadata. */
export function usersOf({ user, meta }: Pick<Dialog, 'user' | 'meta'>): string[] {
  return [...(user === undefined ? [] : [user]), ...idsIn(meta, '')];
}

function idsIn(cell: unknown, path: string): string[] {
  const value = parseIfJson(cell);
  if (Array.isArray(value)) return value.flatMap((item) => idsIn(item, path));
  if (isFields(value))
    return Object.entries(value).flatMap(([name, inner]) => idsIn(inner, path + plainName(name)));
  const isId = typeof value === 'string' || typeof value === 'number';
  return isId && ANY_USER_FIELD.test(path) ? [`${value}`.trim()] : [];
}
