// What a log says about a dialog, in whatever format: its user, start, task, success and ratings.

import type { Dialog } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { type Fields, isBlank, isFields, plainName } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { without } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { dateOf } from '../input/times.ts';
import { idOf, isMissing, textFrom } from '../input/values.ts';
import { mergedMeta } from './meta.ts';
import type { DialogReader, Draft } from './piece.ts';

const ROLES = {
  dialog_id: [],
  system: [],
  user: [],
  started_at: [],
  task: [],
  task_success: [],
  'rating.NAME': [],
  rater_id: [],
  'score.NAME': [],
};
const FEEDBACK = /^(rating\.|score\.|rater_id$)/;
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
  const [user, ...others] = new Set(named.reverse().map((id) => idOf(id, 'user') as string));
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
      const ids = [value].flat().filter((id) => textFrom(id).length < 200);
      Object.assign(draft, userFields([...ids, ...(draft.otherUsers ?? []), draft.user]));
    }
    const rank = START_FIELDS.indexOf(plain);
    if (rank >= 0 && rank < (start?.rank ?? Infinity)) start = { rank, value };
  }
  if (start) draft.startedAt ??= dateOf([start.value].flat()[0], note);
}

/** The reader, with the roles that a mapping can fill in every format. */
export function withMappedRoles(reader: DialogReader): DialogReader {
  return {
    name: reader.name,
    aliases: reader.aliases,
    vocabularies: [...(reader.vocabularies ?? []), ROLES],
    recognises: (record, context) => reader.recognises(record, context),
    read(record, context) {
      if (!context.columns.isMapped) return reader.read(record, context);
      const pieces = [...reader.read(record, context)];
      for (const { draft } of pieces) fillMapped(draft, record, context);
      return pieces;
    },
  };
}

function fillMapped(draft: Draft, record: Fields, { columns, note }: ReadContext): void {
  const mapped = (role: string) => columns.mapped(record, role);
  draft.id = idOf(mapped('dialog_id'), 'dialog_id') ?? draft.id;
  draft.system = idOf(mapped('system'), 'system') ?? draft.system;
  Object.assign(draft, userFields([...(draft.otherUsers ?? []), draft.user, mapped('user')]));
  draft.task = textFrom(mapped('task')).trim() || draft.task;
  const [start, success] = [mapped('started_at'), mapped('task_success')];
  draft.startedAt = dateOf(start, note) ?? draft.startedAt;
  if (!isMissing(success))
    draft.taskSuccess = successOf(/^[01](\.0+)?$/.test(`${success}`) ? Number(success) : success);

  const feedback = Object.entries(columns.mapping).filter(([role]) => FEEDBACK.test(role));
  const raters = mapped('rater_id');
  for (const [role] of feedback) {
    const [, kind, name = ''] = /^(\w+)\.(.*)/s.exec(role) ?? [];
    const values = [mapped(role)].flat();
    if (kind === 'score' && values.length > 1)
      throw invalid(`${role} has several values`, 'Map a path that leads to one.');
    for (const [index, value] of values.entries()) {
      if (kind && isBlank(value)) note(`Records without a value for ${role} have none`);
      else if (kind === 'score')
        draft.scores = [
          ...(draft.scores ?? []).filter((score) => score.name !== name),
          { name, value },
        ];
      else if (kind === 'rating') {
        const raterId = idOf(Array.isArray(raters) ? raters[index] : raters, 'rater_id');
        draft.ratings = [...(draft.ratings ?? []), { question: name, value, raterId }];
      }
    }
  }
  const paths = feedback.map(([, path]) => path);
  if (!draft.meta) return;
  if (paths.length > 0) draft.unmappedMeta = draft.meta;
  draft.meta = mergedMeta(without(draft.meta, paths));
}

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
