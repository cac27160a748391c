import {
  type Answer,
  isValidAnswer,
  NO_TURN,
  type Question,
  tickedAnswer,
  tickedOptions,
  WINNERS,
} from '@dialometer/core/questionnaire';
import type { Field } from './fields.ts';

/** What a browser or a platform sent, by field name. */
export type Posted = Readonly<Record<string, string | undefined>>;

export const MAX_TEXT_LENGTH = 2000;
/** With a decimal point or a decimal comma. */
export const DECIMAL = /^[+-]?(\d+[.,]?|\d*[.,]\d+)$/;

export interface FormAnswers<Asked extends Question = Question> {
  /** The valid answers to the questionnaire's own questions. */
  readonly answers: (Pick<Field, 'side' | 'turn'> & { question: Asked; answer: Answer })[];
  /** By field name. A text question may be left empty. */
  readonly problems: Map<string, 'missing' | 'invalid'>;
  readonly check: 'passed' | 'failed' | undefined;
  readonly checkAnswer: Answer | undefined;
}

export function readAnswers<Asked extends Question>(
  fields: readonly Field<Asked>[],
  posted: Posted,
): FormAnswers<Asked> {
  const answers: FormAnswers<Asked>['answers'] = [];
  const problems: FormAnswers['problems'] = new Map();
  let check: FormAnswers['check'];
  let checkAnswer: Answer | undefined;
  for (const field of fields) {
    const text = postedText(field, posted);
    const answer = text === '' ? undefined : parseAnswer(field, text);
    if (field.instructed !== undefined) {
      check = answer === field.instructed ? 'passed' : 'failed';
      checkAnswer = answer;
    } else if (answer !== undefined) {
      answers.push({ question: field.question, side: field.side, turn: field.turn, answer });
    }

    if (answer !== undefined) continue;
    if (text !== '') problems.set(field.name, 'invalid');
    else if (field.question.type !== 'text') problems.set(field.name, 'missing');
  }
  return { answers, problems, check, checkAnswer };
}

/** Each box has a field of its own, since not every platform passes on a name that repeats. */
export const boxName = (name: string, at: number) => `${name}o${at + 1}`;

function postedText({ name, question }: Field, posted: Posted): string {
  if (question.type !== 'text' || !question.options) return normalised(posted[name] ?? '');
  return tickedAnswer(question.options.filter((_, at) => posted[boxName(name, at)])) ?? '';
}

/** What a browser sends for this answer. */
export function postedAnswer({ name, question }: Field, answer: Answer | undefined): Posted {
  if (question.type !== 'text' || !question.options) return { [name]: answer?.toString() };
  const ticked = tickedOptions(question, answer ?? '');
  return Object.fromEntries(
    question.options.flatMap((box, at) =>
      ticked.includes(box) ? [[boxName(name, at), 'on']] : [],
    ),
  );
}

function parseAnswer({ question, replies = [] }: Field, text: string): Answer | undefined {
  if (question.type === 'text') return text.length <= MAX_TEXT_LENGTH ? text : undefined;
  if (question.type === 'interval') return parseNumber(question, text.normalize('NFKC'));
  if (question.type === 'preference') return WINNERS.find((winner) => winner === text);
  if (question.type === 'pointer') return [NO_TURN, ...replies].find((turn) => `${turn}` === text);
  return question.options.find(({ value }) => normalised(`${value}`) === text)?.value;
}

function parseNumber(question: Question, text: string): number | undefined {
  const number = Number(text.replace(',', '.'));
  // "1,250" is one and a quarter to some raters, and over a thousand to others.
  const isAmbiguous =
    /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text) && isValidAnswer(question, number * 1000);
  return DECIMAL.test(text) && !isAmbiguous && isValidAnswer(question, number) ? number : undefined;
}

/** Browsers post line ends as CRLF. PostgreSQL stores neither NUL nor half a surrogate pair. */
function normalised(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/[\0\p{Cs}]/gu, '\uFFFD')
    .trim();
}
