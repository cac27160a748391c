import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { isDstcCall } from '../dialogs/dstc.ts';
import { isBlank, valueAt } from '../input/fields.ts';
import { idOf, textFrom } from '../input/values.ts';
import { findQuestion } from './answers.ts';
import { ratingIn } from './cells.ts';
import type { RatingReader } from './rating-row.ts';

/** The caller's feedback in the label.json of a DSTC2 or DSTC3 call. */
export function dstcFeedbackReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'dstc',
    aliases: ['dstc2', 'dstc3'],
    recognises: isDstcCall,
    read(record, context) {
      const feedback = valueAt(record, 'task-information.feedback');
      const survey = valueAt(feedback, 'questionnaire');
      const answers: unknown[][] = [
        ...(Array.isArray(survey) ? survey.filter(Array.isArray) : []),
        ...['success', 'comments'].map((name) => [name, valueAt(feedback, name)]),
      ];
      const dialogId = idOf(record['session-id'], 'session-id') ?? '';
      const raterId = idOf(record['caller-id'], 'caller-id');
      return answers.flatMap(([asked, cell]) => {
        if (isBlank(cell)) return [];
        const question = findQuestion(questionnaire, textFrom(asked))?.id;
        if (question)
          return ratingIn(cell, { dialogId, raterId, question }, questionnaire, context);
        context.note(
          `No question has the id or the prompt ${quoted(asked)}, so its answers were left out`,
        );
        return [];
      });
    },
  };
}
