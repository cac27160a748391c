import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { isScaled } from '@dialometer/core/questionnaire';
import type { Scope } from '../scope/scope.ts';

/** The named question or else the target, if it is one that gets labels. */
export function scaledQuestion({ questionnaire }: Scope, id = questionnaire.target) {
  const scaled = questionnaire.questions.filter(isScaled);
  const question = scaled.find((candidate) => candidate.id === id);
  if (question) return question;
  const ids = scaled.map((candidate) => candidate.id);
  throw new DialometerError('not-found', `"${id}" is not a question with labels`, {
    remedy: advice`Give ${option('question')} ${listed(ids, 'or')}.`,
  });
}
