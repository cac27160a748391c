import type { Dialog } from '@dialometer/core/dialog';
import { isFields, plainName } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';

/** What logs call the id of the end user, without letter case and punctuation. */
const USER_FIELD = /(user|customer|caller|sender|visitor)(id)?$|(distinctid|safetyidentifier)$/;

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
  return isId && USER_FIELD.test(path) ? [`${value}`.trim()] : [];
}
