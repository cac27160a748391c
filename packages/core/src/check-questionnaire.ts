import schema from '../../../schemas/questionnaire.schema.json' with { type: 'json' };
import { invalid, type Place } from './error.ts';
import { localisationProblems } from './page-texts.ts';
import {
  isScaled,
  isValidAnswer,
  type Question,
  type Questionnaire,
  subjectOf,
} from './questionnaire.ts';
import { scaleOf } from './scale.ts';
import { runsAgainstWording } from './scale-direction.ts';
import { schemaCheck } from './schema.ts';

const remedy = 'Correct the questionnaire. docs/questionnaires.md describes each field.';
const checkShape = schemaCheck<Questionnaire & { $schema?: string }>(schema, remedy);

/** Checks the shape and what a schema cannot, and puts ordinal options in rising order. */
export function checkQuestionnaire(value: unknown, place?: Place): Questionnaire {
  const { $schema: _, ...questionnaire } = checkShape(value, place);
  const [problem] = [...problemsOf(questionnaire), ...localisationProblems(questionnaire)];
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
  else if (!isScaled(targeted) && targeted.type !== 'preference') {
    yield `target "${target}" is a ${targeted.type} question`;
  }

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
      else if (subjectOf(question) !== 'dialog') {
        yield `contradictions[${index}].${id} is not about the dialog as a whole`;
      } else if (!answers.every((answer) => isValidAnswer(question, answer))) {
        yield `contradictions[${index}].${id} lists an answer that the question does not offer`;
      }
    }
  }
}

function* scaleProblemsOf(question: Question) {
  if (question.type === 'pointer' || question.type === 'preference') return;
  if (question.type === 'interval') {
    if (question.min >= question.max) yield 'max must be above min';
  } else {
    const values = (question.options ?? []).map(({ value }) => `${value}`);
    if (new Set(values).size < values.length) yield 'options has the same value twice';
  }
  if (question.type === 'text') return;
  const { goodFrom, goodUpTo } = question;
  const lastGood = goodUpTo ?? goodFrom;
  const field = goodUpTo === undefined ? 'goodFrom' : 'goodUpTo';
  const scale = scaleOf(question);
  if (goodFrom !== undefined && goodUpTo !== undefined) yield 'goodUpTo cannot go with goodFrom';
  if (lastGood !== undefined) {
    if (!scale) yield `${field} needs options whose values are numbers`;
    else if (!isValidAnswer(question, lastGood)) yield `${field} is not on the scale`;
    else if (goodFrom === scale.min) yield 'goodFrom is the lowest value, so nothing is bad';
    else if (goodUpTo === scale.max) yield 'goodUpTo is the highest value, so nothing is bad';
  }
  const isOrdered = question.type !== 'nominal' || lastGood !== undefined;
  if (scale && isOrdered && runsAgainstWording(question, scale)) {
    yield scale.lowerIsBetter
      ? `goodUpTo makes lower better, but ${scale.max} is worded as the best answer: give goodFrom instead`
      : `goodUpTo is needed${goodFrom === undefined ? '' : ' in place of goodFrom'}, because ${scale.min} is worded as the best answer`;
  }
}
