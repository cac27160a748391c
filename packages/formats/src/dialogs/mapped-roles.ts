// The roles that a mapping can fill in every format of log.

import { invalid } from '@dialometer/core/error';
import { type Fields, isBlank } from '../input/fields.ts';
import { without } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { dateOf } from '../input/times.ts';
import { idOf, isMissing, textFrom } from '../input/values.ts';
import { successOf, userFields } from './about.ts';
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

export function withMappedRoles(reader: DialogReader): DialogReader {
  return {
    name: reader.name,
    aliases: reader.aliases,
    vocabularies: [...(reader.vocabularies ?? []), ROLES],
    recognises: (record, context) => reader.recognises(record, context),
    read(record, context) {
      if (!context.columns.isMapped) return reader.read(record, context);
      const pieces = [...reader.read(record, context)];
      for (const { draft } of pieces) {
        fillFields(draft, record, context);
        fillRatingsAndScores(draft, record, context);
      }
      return pieces;
    },
  };
}

function fillFields(draft: Draft, record: Fields, { columns, note }: ReadContext): void {
  const mapped = (role: string) => columns.mapped(record, role);
  draft.id = idOf(mapped('dialog_id'), 'dialog_id') ?? draft.id;
  draft.system = idOf(mapped('system'), 'system') ?? draft.system;
  Object.assign(draft, userFields([...(draft.otherUsers ?? []), draft.user, mapped('user')]));
  draft.task = textFrom(mapped('task')).trim() || draft.task;
  draft.startedAt = dateOf(mapped('started_at'), note) ?? draft.startedAt;
  const success = mapped('task_success');
  if (isMissing(success)) return;
  // The user has said that this is the success, so "1" in a cell is no grade.
  draft.taskSuccess = successOf(/^[01](\.0+)?$/.test(`${success}`) ? Number(success) : success);
}

/** Takes their fields out of the metadata too. */
function fillRatingsAndScores(draft: Draft, record: Fields, { columns, note }: ReadContext): void {
  const raters = columns.mapped(record, 'rater_id');
  const paths = columns.mapping.rater_id === undefined ? [] : [columns.mapping.rater_id];
  for (const [role, path] of Object.entries(columns.mapping)) {
    const [, kind, name = ''] = /^(rating|score)\.(.*)/s.exec(role) ?? [];
    if (!kind) continue;
    paths.push(path);
    const values = [columns.mapped(record, role)].flat();
    if (kind === 'score' && values.length > 1)
      throw invalid(`${role} has several values`, 'Map a path that leads to one.');
    for (const [index, value] of values.entries()) {
      if (isBlank(value)) note(`Records without a value for ${role} have none`);
      else if (kind === 'score') {
        const others = draft.scores?.filter((score) => score.name !== name) ?? [];
        draft.scores = [...others, { name, value }];
      } else {
        const raterId = idOf(Array.isArray(raters) ? raters[index] : raters, 'rater_id');
        draft.ratings = [...(draft.ratings ?? []), { question: name, value, raterId }];
      }
    }
  }
  if (!draft.meta) return;
  if (paths.length > 0) draft.unmappedMeta = draft.meta;
  draft.meta = mergedMeta(without(draft.meta, paths));
}
