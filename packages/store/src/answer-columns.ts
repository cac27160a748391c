import type { Answer } from '@dialometer/core/questionnaire';

/** A numeric answer is stored in `value`, any other in `text`. */
export function answerColumns(answer: Answer): { value: number | null; text: string | null } {
  return typeof answer === 'number' ? { value: answer, text: null } : { value: null, text: answer };
}
