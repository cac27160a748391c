// Preferences in a table: two dialogs and the winner in each row.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { dialogIdIn } from '../input/id-columns.ts';
import { idOf, textFrom } from '../input/values.ts';
import { ABOUT, aboutRow, noteIgnored, ratingIn } from './cells.ts';
import type { RatingReader } from './rating-row.ts';

const { dialog_id: _, other_dialog_id: __, turn: ___, ...ABOUT_WORK } = ABOUT;

const PAIRS = {
  dialog_a: ['dialogue_a', 'conversation_a', 'dialog_id_a', 'dialog_a_id', 'id_a'],
  dialog_b: ['dialogue_b', 'conversation_b', 'dialog_id_b', 'dialog_b_id', 'id_b'],
  winner: ['preference', 'preferred', 'choice'],
  question: ['question_id', 'criterion', 'dimension'],
  ...ABOUT_WORK,
};

export function preferenceReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'preferences',
    vocabularies: [PAIRS],
    recognises(record, { columns }) {
      const { names } = columns.match(record, PAIRS);
      return 'dialog_a' in names && 'dialog_b' in names && 'winner' in names;
    },
    read(record, context) {
      const { names, others } = context.columns.match(record, PAIRS);
      noteIgnored(others, context);
      const cells = context.columns.values(record, PAIRS);
      const about = {
        ...aboutRow(record, context, 0, { ...cells, dialog_id: cells.dialog_a }),
        otherDialogId: dialogIdIn(cells.dialog_b),
        question: names.question ? textFrom(cells.question) : soleQuestion(questionnaire),
      };
      // Some files name the winning dialog, and not its side.
      const sides = new Map([
        [about.otherDialogId, 'b'],
        [about.dialogId, 'a'],
      ]);
      const named = idOf(cells.winner, 'winner') ?? '';
      const winner = /^[ab]$/i.test(named) ? undefined : sides.get(named);
      return ratingIn(winner ?? cells.winner, about, questionnaire, context);
    },
  };
}

function soleQuestion({ id, target, questions }: Questionnaire): string {
  const ids = questions.filter(({ type }) => type === 'preference').map(({ id }) => id);
  const [first, second] = ids;
  if (ids.includes(target)) return target;
  if (first !== undefined && second === undefined) return first;
  throw first === undefined
    ? invalid(
        `these are preferences, and questionnaire "${id}" has no question for them`,
        advice`Give a ${option('questionnaire')} that has a question of the type "preference".`,
      )
    : invalid(
        `questionnaire "${id}" has several preference questions`,
        advice`Name one, as in ${option('question', first)}.`,
      );
}
