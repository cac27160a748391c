import schema from '../../../schemas/questionnaire.schema.json' with { type: 'json' };
import type { Place } from './error.ts';
import { invalid } from './error.ts';
import { isValidAnswer, type Question, type Questionnaire } from './questionnaire.ts';
import { scaleOf } from './scale.ts';
import { schemaCheck } from './schema.ts';

const remedy = 'Correct the questionnaire. docs/questionnaires.md describes each field.';
const checkShape = schemaCheck<Questionnaire & { $schema?: string }>(schema, remedy);

/** Checks the shape and what a schema cannot, and puts ordinal options in rising order. */
export function checkQuestionnaire(value: unknown, place?: Place): Questionnaire {
  const { $schema: _, ...questionnaire } = checkShape(value, place);
  const [problem] = problemsOf(questionnaire);
  if (problem) throw invalid(problem, remedy, place);
  const questions = questionnaire.questions.map((question) =>
    question.type === 'ordinal'
      ? { ...question, options: question.options.toSorted((a, b) => a.value - b.value) }
      : question,
  );
  return { ...questionnaire, questions };
}

function* problemsOf({ target, questions, contradictions = [] }: Questionnaire) {
  const byId = (id: string) => questions.find((question) => question.id === id);
  const targeted = byId(target);
  if (!targeted) yield `target "${target}" is not the id of a question`;
  else if (targeted.type === 'text') yield `target "${target}" is a text question`;

  for (const [index, question] of questions.entries()) {
    // Imports match a column to a question whatever its letter case.
    const first = questions.findIndex(({ id }) => id.toLowerCase() === question.id.toLowerCase());
    if (first < index) yield `questions[${index}].id "${question.id}" is used twice`;
    for (const problem of scaleProblemsOf(question)) yield `questions[${index}].${problem}`;
  }

  for (const [index, contradiction] of contradictions.entries()) {
    for (const [id, answers] of Object.entries(contradiction)) {
      const question = byId(id);
      if (!question) yield `contradictions[${index}].${id} is not the id of a question`;
      else if (!answers.every((answer) => isValidAnswer(question, answer))) {
        yield `contradictions[${index}].${id} lists an answer that the question does not offer`;
      }
    }
  }
}

function* scaleProblemsOf(question: Question) {
  if (question.type === 'text') return;
  if (question.type === 'interval') {
    if (question.min >= question.max) yield 'max must be above min';
  } else if (
    new Set(question.options.map(({ value }) => `${value}`)).size < question.options.length
  ) {
    yield 'options has the same value twice';
  }
  if (question.goodFrom === undefined) return;
  const scale = scaleOf(question);
  if (!scale) yield 'goodFrom needs options whose values are numbers';
  else if (!isValidAnswer(question, question.goodFrom)) yield 'goodFrom is not on the scale';
  else if (question.goodFrom === scale.min) yield 'goodFrom is the lowest value, so nothing is bad';
}
