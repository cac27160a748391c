// The JSON exports of annotation tools. Their flat exports are ordinary tables.

import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Fields, isFields, objectsAt, valueAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS, dialogIdIn } from '../input/id-columns.ts';
import type { ReadContext } from '../input/read-files.ts';
import { numberOf, textFrom } from '../input/values.ts';
import { namedRatings, raterIn, UNRATED } from './cells.ts';
import type { RatingReader } from './rating-row.ts';

const ID = { dialog_id: [...DIALOG_ID_FIELDS, 'external_id', 'item_id', 'id'] };

export function labelStudioReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'label-studio',
    recognises: (task) =>
      isFields(task.data) && Array.isArray(task.annotations ?? task.completions),
    read(task, context) {
      const all = [...objectsAt(task, 'annotations'), ...objectsAt(task, 'completions')];
      if (all.length === 0) context.note(UNRATED);
      return all.flatMap((annotation) => {
        if (annotation.was_cancelled || annotation.skipped) {
          context.note('Tasks that a rater skipped were passed over');
          return [];
        }
        const { completed_by: rater, lead_time } = annotation;
        const about = {
          // The task's own id is Label Studio's, and might be some other dialog's number.
          dialogId: idIn({ ...(task.data as Fields), data: task.data, meta: task.meta }, context),
          raterId: raterIn(isFields(rater) ? (rater.email ?? rater.id) : rater, context),
          workSeconds: numberOf(lead_time, 'lead_time'),
        };
        const answers = objectsAt(annotation, 'result').flatMap(({ from_name, value }) => {
          // A result with a place is about a stretch of the dialog.
          if (valueAt(value, 'start') === undefined) return [[textFrom(from_name), value] as const];
          context.note('Labels of single turns or spans were left out');
          return [];
        });
        return namedRatings(answers, about, questionnaire, context);
      });
    },
  };
}

export function argillaReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'argilla',
    recognises: (record) => responsesIn(record).length > 0,
    read(record, context) {
      const responses = responsesIn(record);
      if (responses.length === 0) context.note(UNRATED);
      const fields = {
        ...record,
        ...(isFields(record.fields) && record.fields),
        ...(isFields(record.metadata) && record.metadata),
      };
      return responses.flatMap(({ name, value, user_id, status }) => {
        if (status != null && status !== 'submitted') {
          context.note('Drafts and discarded responses were left out');
          return [];
        }
        const about = { dialogId: idIn(fields, context), raterId: raterIn(user_id, context) };
        return namedRatings([[textFrom(name), value]], about, questionnaire, context);
      });
    },
  };
}

/** Flattened into three lists for each question, or as objects under the question's name. */
function responsesIn(record: Fields): Fields[] {
  const nested = isFields(record.responses) ? record.responses : record;
  return Object.entries(nested).flatMap(([field, list]): Fields[] => {
    if (!Array.isArray(list)) return [];
    if (!field.endsWith('.responses')) {
      const isResponse = (item: unknown) => isFields(item) && 'value' in item && 'user_id' in item;
      return list.filter(isResponse).map((response) => ({ ...response, name: field }));
    }
    return list.map((value, index) => ({
      name: field.slice(0, -'.responses'.length),
      value,
      user_id: valueAt(record[`${field}.users`], `${index}`),
      status: valueAt(record[`${field}.status`], `${index}`),
    }));
  });
}

/** The user_state.json of one rater. */
export function potatoReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'potato',
    recognises: (state) => isFields(state.instance_id_to_label_to_value),
    read(state, context) {
      const raterId = raterIn(state.user_id, context);
      return Object.entries(state.instance_id_to_label_to_value ?? {}).flatMap(([id, labels]) => {
        // A ticked button has the answer as its name. Any other input has it as its value.
        const answers = [labels]
          .flat()
          .filter(Array.isArray)
          .flatMap(([label, value]) => {
            if (`${value}` === 'false') return [];
            const cell = /^(true|on)$/.test(`${value}`) ? valueAt(label, 'name') : value;
            return [[textFrom(valueAt(label, 'schema')), cell] as const];
          });
        return namedRatings(answers, { dialogId: dialogIdIn(id), raterId }, questionnaire, context);
      });
    },
  };
}

function idIn(fields: Fields, { columns }: ReadContext): string {
  return dialogIdIn(columns.values(fields, ID).dialog_id);
}
