import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import { ratingTable } from '@dialometer/stats/agreement/rating-table';

/** The answers to one question, and for each rating in the table the response that it is from. */
export function responseTable(question: ScaledQuestion, responses: readonly Response[]) {
  const rows = [];
  for (const response of responses) {
    const value = response.answers.get(question.id);
    if (value === undefined) continue;
    rows.push({ dialog: response.dialog, rater: response.assignment.rater, value, response });
  }
  const table = ratingTable(question, rows);
  const inOrder: Response[] = [];
  for (const row of table.row) inOrder.push((rows[row] as { response: Response }).response);
  return { table, responses: inOrder };
}
