import type { Answer, Question } from '@dialometer/core/questionnaire';

/** An option's label, or else the answer itself. */
export function answerText(question: Question, answer: Answer): string {
  const options = 'options' in question ? question.options : [];
  const label = options.find(({ value }) => value === answer)?.label;
  return label ?? (typeof answer === 'number' ? `${Number(answer.toFixed(2))}` : answer);
}

/** What makes a dialog good, as in "“agree” or better". Undefined without `goodFrom`. */
export function goodMeans(question: Question): string | undefined {
  if (question.type === 'text' || question.goodFrom === undefined) return undefined;
  const { goodFrom } = question;
  if (question.type === 'interval') return `${goodFrom} or more`;
  const isTop = question.options.every(({ value }) => Number(value) <= goodFrom);
  return `“${answerText(question, goodFrom)}”${isTop ? '' : ' or better'}`;
}
