// Qualtrics writes one response in each row, under rows with each column's wording and import id.

import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Fields, isBlank, plainName } from '../input/fields.ts';
import { dialogIdIn } from '../input/id-columns.ts';
import type { ReadContext, Reader } from '../input/read-files.ts';
import { idOf, numberOf, textFrom } from '../input/values.ts';
import { findQuestion, splitColumn } from './answers.ts';
import {
  ABOUT,
  assumedQuestion,
  EMPTY_ANSWERS,
  namedRatings,
  questionOfColumn,
  raterIn,
  ratingIn,
} from './cells.ts';
import type { PossibleRatings, RatingRow } from './rating-row.ts';

const COLUMNS = {
  dialog_id: ABOUT.dialog_id,
  rater_id: [...ABOUT.rater_id, 'recipient_email', 'external_reference'],
  work_seconds: ['duration (in seconds)'],
  response_id: [],
  start_date: [],
  status: [],
  distribution_channel: [],
};
const OWN_COLUMN =
  /^(enddate|ipaddress|progress|finished|recordeddate|recipient\w+|externalreference|location\w+|userlanguage)$/;

/** What a numeric export has in "Status" for previews, tests and spam. */
const TEST_OR_SPAM_CODE = /^(1|2|8|9|12|17)$/;

/** Also any other survey with a column for each dialog, if the user says so. */
export function qualtricsReader(questionnaire: Questionnaire): Reader<RatingRow | PossibleRatings> {
  const wordings = new Map<string, Fields>();
  return {
    name: 'qualtrics',
    aliases: ['dialogs'],
    vocabularies: [COLUMNS],
    recognises(record, { columns }) {
      if (!Object.keys(record).some((name) => plainName(name) === 'responseid')) return false;
      const { start_date, response_id } = columns.values(record, COLUMNS);
      return start_date !== undefined || /^(R_|Response ID$)/i.test(textFrom(response_id));
    },
    read(record, context) {
      const cells = context.columns.values(record, COLUMNS);
      const responseId = idOf(cells.response_id, 'ResponseId');
      const { file } = context.place;
      if (responseId?.includes('"ImportId"')) return [];
      if (responseId && !wordings.has(file)) {
        // The wording is in the survey's language, and a response's id is not.
        const isWording = !responseId.startsWith('R_') && !/\d/.test(responseId);
        wordings.set(file, isWording ? record : {});
        if (isWording) return [];
      }
      const kind = `${cells.status} ${cells.distribution_channel}`;
      if (/preview|test|spam/i.test(kind) || TEST_OR_SPAM_CODE.test(textFrom(cells.status))) {
        context.note('Previews, tests and spam were left out');
        return [];
      }
      const answers = context.columns
        .match(record, COLUMNS)
        .others.filter((column) => !OWN_COLUMN.test(plainName(column)) && !isBlank(record[column]))
        .map((column) => ({
          column,
          cell: record[column],
          wording: textFrom(wordings.get(file)?.[column]),
        }));
      const raterId = raterIn(cells.rater_id, context);
      if (!('dialog_id' in cells))
        return answers.map((answer) =>
          ofDialogColumn(answer, raterId ?? responseId, questionnaire, context),
        );
      if (answers.length === 0) {
        context.note(EMPTY_ANSWERS);
        return [];
      }
      const about = {
        dialogId: dialogIdIn(cells.dialog_id),
        raterId,
        workSeconds: numberOf(cells.work_seconds, 'work_seconds', context),
        assignment: { key: raterId || !responseId ? undefined : `qualtrics:${responseId}` },
      };
      const named = answers.map(({ column, cell, wording }) => {
        const byName = questionOfColumn(column, questionnaire, context);
        return [byName ?? findQuestion(questionnaire, wording)?.id ?? column, cell] as const;
      });
      return namedRatings(named, about, questionnaire, context);
    },
  };
}

/** A column such as "d7" or "d7_overall". Others, such as "age", look no different. */
function ofDialogColumn(
  { column, cell, wording }: { column: string; cell: unknown; wording: string },
  raterId: string | undefined,
  questionnaire: Questionnaire,
  context: ReadContext,
): PossibleRatings {
  const { question, rest: dialogId } = splitColumn(column, questionnaire);
  return {
    column,
    dialogId,
    ratings() {
      const asked =
        question ??
        findQuestion(questionnaire, wording)?.id ??
        assumedQuestion(questionnaire, context);
      return ratingIn(cell, { dialogId, raterId, question: asked }, questionnaire, context);
    },
  };
}
