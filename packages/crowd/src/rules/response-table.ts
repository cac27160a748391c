import {
  type Answer,
  isScaled,
  NO_TURN,
  type Question,
  type ScaledQuestion,
  subjectOf,
  WINNERS,
} from '@dialometer/core/questionnaire';
import type { RatedItem, Response } from '@dialometer/core/response';
import { ratingTable } from '@dialometer/stats/agreement/rating-table';

interface Row {
  readonly dialog: number;
  readonly rater: number | undefined;
  readonly value: Answer;
  readonly response: Response;
}

/**
 * The answers to one question, and for each rating in the table the response that it is from. The
 * table's `dialogs` are the rated items, and `itemOf` says which turn or pair a number stands for.
 */
export function responseTable(question: Question, responses: readonly Response[]) {
  const subject = subjectOf(question);
  const rows: Row[] = [];
  const items: RatedItem[] = [];
  const numbers = new Map<string, number>();
  function numberOf(item: RatedItem): number {
    const key = `${item.dialog} ${item.turn ?? item.otherDialog}`;
    if (!numbers.has(key)) numbers.set(key, items.push(item) - 1);
    return numbers.get(key) as number;
  }

  for (const response of responses) {
    const { dialog, otherDialog } = response;
    const { rater } = response.assignment;
    for (const [turn, value] of response.turnAnswers?.get(question.id) ?? []) {
      rows.push({ dialog: numberOf({ dialog, turn }), rater, value, response });
    }
    const value = response.answers.get(question.id);
    if (value === undefined) continue;
    if (subject === 'pair') {
      // Both orders of a pair are one item, in the order that came first. Sorted by system, the
      // pairs would all look alike, and a rater who always picks A would not stand out.
      const reversed = numbers.get(`${otherDialog} ${dialog}`);
      const level = (WINNERS as readonly Answer[]).indexOf(value);
      const turned = reversed === undefined ? level : WINNERS.length - 1 - level;
      const pair = reversed ?? numberOf({ dialog, otherDialog });
      rows.push({ dialog: pair, rater, value: turned, response });
    } else rows.push({ dialog, rater, value, response });
  }

  const table = ratingTable(asScaled(question, rows), rows);
  return {
    table,
    responses: Array.from(table.row, (row) => (rows[row] as Row).response),
    itemOf: (dialog: number): RatedItem => items[dialog] ?? { dialog },
  };
}

/** A preference is ordinal, with the tie in the middle. The turns that raters point at have no order. */
function asScaled(question: Question, rows: readonly Row[]): ScaledQuestion {
  if (isScaled(question)) return question;
  const { id, prompt, type } = question;
  if (type === 'preference') {
    return {
      id,
      prompt,
      type: 'ordinal',
      options: WINNERS.map((label, value) => ({ value, label })),
    };
  }
  const turns = new Set([NO_TURN, 1, ...rows.map(({ value }) => value)]);
  return {
    id,
    prompt,
    type: 'nominal',
    options: Array.from(turns, (value) => ({ value, label: `${value}` })),
  };
}
