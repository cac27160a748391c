import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import {
  type Answer,
  isValidAnswer,
  NO_TURN,
  type Option,
  type Question,
  type Questionnaire,
  tickedAnswer,
} from '@dialometer/core/questionnaire';
import { isBlank, isFields, plainName } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { isMissing, type NumberStyle, numberIn, storable, textFrom } from '../input/values.ts';

/** By its id or, as survey tools name their columns, by its prompt. */
export function findQuestion({ questions }: Questionnaire, name: string): Question | undefined {
  const exact = questions.find(({ id }) => id === name);
  if (exact) return exact;
  const plain = plainName(name);
  return (
    questions.find(({ id }) => plainName(id) === plain) ??
    questions.find(({ prompt }) => plainName(prompt) === plain)
  );
}

export function questionNamed(questionnaire: Questionnaire, name: string): Question {
  const question = findQuestion(questionnaire, name);
  if (question) return question;
  const ids = questionnaire.questions.map(({ id }) => quoted(id));
  throw invalid(
    `questionnaire "${questionnaire.id}" has no question ${quoted(name)}`,
    advice`Its questions are ${listed(ids)}; ${option('questionnaire')} names another.`,
  );
}

/** The answer that a cell stands for. Undefined where the question was not answered. */
export function answerTo(
  question: Question,
  given: unknown,
  style?: NumberStyle,
): Answer | undefined {
  if (question.type === 'text' && question.options) {
    return ticksIn(question.id, question.options, given);
  }
  const isOwnText = question.type === 'text' || isValidAnswer(question, given as Answer);
  const cell = unwrapped(isOwnText ? given : parseIfJson(given));
  if (isBlank(cell)) return undefined;
  if (question.type === 'text') return storable(textFrom(cell));
  if (isValidAnswer(question, cell as Answer)) return cell as Answer;
  const answer = possibleAnswers(question, textFrom(cell).trim(), style).find(
    (reading) => reading !== undefined && isValidAnswer(question, reading),
  );
  if (answer !== undefined || isMissing(cell)) return answer;
  throw invalid(
    `${quoted(cell)} is off the scale of question "${question.id}"`,
    advice`Give ${answersOffered(question)}. Ratings on another scale need their own questionnaire, as with ${option('questionnaire', 'pass-fail')}.`,
  );
}

/** A list of options by value or label, or one text with semicolons, bars or commas between them. */
function ticksIn(id: string, options: Option<string>[], given: unknown): Answer | undefined {
  const single = { id, prompt: '', type: 'nominal', options } as const;
  const named = (text: string) =>
    options.find(({ value }) => possibleAnswers(single, text.trim()).includes(value));
  const split = (text: string, separator: RegExp) => (named(text) ? [text] : text.split(separator));
  const ticked = [unwrapped(parseIfJson(given))]
    .flat()
    .filter((cell) => !isBlank(cell))
    .flatMap((cell) => split(textFrom(cell), /[;|\n]/))
    .flatMap((text) => split(text, /,/))
    .map((text) => {
      if (named(text) || isBlank(text) || isMissing(text)) return named(text);
      const values = listed(options.map(({ value }) => quoted(value)));
      const remedy = `Give any of ${values}, or their labels, with semicolons between them.`;
      throw invalid(`${quoted(text.trim())} is not an option of question "${id}"`, remedy);
    });
  return tickedAnswer(options.filter((one) => ticked.includes(one)));
}

function answersOffered(question: Exclude<Question, { type: 'text' }>): string {
  if (question.type === 'interval') return `a number from ${question.min} to ${question.max}`;
  if (question.type === 'pointer') return `the number of a turn, or ${NO_TURN} for none`;
  if (question.type === 'preference') return '"a", "b" or "tie"';
  const values = question.options.map(({ value }) => quoted(value));
  return `${listed(values, 'or')}, or an option's label`;
}

/** No numbers: 1 is the first dialog in some files, and the second in others. */
const WINNER_SPELLINGS = {
  a: /^((dialog|model)[ _]?)?a$|^(left|first)$/i,
  b: /^((dialog|model)[ _]?)?b$|^(right|second)$/i,
  tie: /^(tie( \(bothbad\))?|draw|equal|same)$/i,
};

/** For the values 0 and 1. */
const YES_NO = [
  ['false', 'no'],
  ['true', 'yes'],
];

/** Annotation tools wrap an answer, as in [{"rating": 4}] and {"choices": ["good"]}. */
function unwrapped(cell: unknown): unknown {
  if (Array.isArray(cell)) return cell.length > 1 ? cell : unwrapped(cell[0]);
  if (!isFields(cell)) return cell;
  const wrapper = ['rating', 'number', 'choices', 'text', 'value'].find((name) => name in cell);
  return wrapper ? unwrapped(cell[wrapper]) : cell;
}

/** A column may name a question besides a rater or a dialog, as "overall_ann" and "d7 overall" do. */
export function splitColumn(column: string, { questions }: Questionnaire) {
  for (const { 0: gap, index } of column.matchAll(/[\s_.:-]+/g)) {
    const [before, after] = [column.slice(0, index), column.slice(index + gap.length)];
    for (const { id } of questions) {
      if (plainName(id) === plainName(before)) return { question: id, rest: after };
      if (plainName(id) === plainName(after)) return { question: id, rest: before };
    }
  }
  return { rest: column };
}

/** Likeliest first: a value, a label, then forms such as "4 - good" and TRUE for 1. */
function possibleAnswers(question: Question, text: string, style?: NumberStyle) {
  const number = numberIn(text, style);
  if (question.type === 'pointer' && /^none$/i.test(text)) return [NO_TURN];
  if (question.type === 'preference') {
    return [Object.entries(WINNER_SPELLINGS).find(([, spelling]) => spelling.test(text))?.[0]];
  }
  if (question.type !== 'ordinal' && question.type !== 'nominal') return [number];
  if (number !== undefined && isValidAnswer(question, number)) return [number];
  const sole = (spellingsOf: (option: Option) => Answer[]) => {
    const fitting = question.options.filter((one) =>
      spellingsOf(one).map(spelling).includes(spelling(text)),
    );
    return fitting.length === 1 ? fitting[0]?.value : undefined;
  };
  const isYesNo = question.options.length === 2 && isValidAnswer(question, 0);
  return [
    text,
    sole(({ value }) => [value]),
    sole(({ label }) => [label]),
    sole(({ value, label }) => [
      `${value} - ${label}`,
      `${value} ${label}`,
      `${value}: ${label}`,
      `${value} (${label})`,
      `${label} (${value})`,
    ]),
    number === undefined ? undefined : `${number}`,
    isYesNo ? YES_NO.findIndex((words) => words.includes(spelling(text))) : undefined,
  ];
}

function spelling(name: Answer): string {
  return `${name}`
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .trim();
}
