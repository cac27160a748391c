import type { Localised } from './page-texts.ts';

/** A number on ordinal and interval questions, a string on text ones, either on nominal ones. */
export type Answer = number | string;

export interface Option<Value extends Answer = Answer> {
  value: Value;
  label: string;
}

interface BaseQuestion {
  id: string;
  prompt: string;
}

/** Which answers count as good. One of the two at most. */
export interface GoodRange {
  goodFrom?: number;
  /** Where lower is better. */
  goodUpTo?: number;
}

interface ScaleQuestion extends BaseQuestion, GoodRange {
  /** It is asked of each reply, and not of the dialog as a whole. */
  about?: 'turn';
}

export interface OrdinalQuestion extends ScaleQuestion {
  type: 'ordinal';
  /** In rising order of value. */
  options: Option<number>[];
}

/** It can have a range of good answers only where every option's value is a number. */
export interface NominalQuestion extends ScaleQuestion {
  type: 'nominal';
  options: Option[];
}

export interface IntervalQuestion extends ScaleQuestion {
  type: 'interval';
  min: number;
  max: number;
  /** What the ends of the scale mean. */
  minLabel?: string;
  maxLabel?: string;
}

export interface TextQuestion extends BaseQuestion {
  type: 'text';
  /** With these, raters tick any number of boxes, and the answer lists the values that they chose. */
  options?: Option<string>[];
}

const TICK_SEPARATOR = '; ';

/** In the order of the options, so that the same choice is always the same answer. */
export function tickedAnswer(ticked: readonly Option<string>[]): string | undefined {
  return ticked.map(({ value }) => value).join(TICK_SEPARATOR) || undefined;
}

export function tickedOptions({ options = [] }: TextQuestion, answer: Answer): Option<string>[] {
  const values = `${answer}`.split(TICK_SEPARATOR);
  return options.filter(({ value }) => values.includes(value));
}

/** Its answer is the number of the reply where things went wrong, or `NO_TURN`. */
export interface PointerQuestion extends BaseQuestion {
  type: 'pointer';
}

export const NO_TURN = 0;

/** Which of two dialogs is better. Its answer is one of `WINNERS`. */
export interface PreferenceQuestion extends BaseQuestion {
  type: 'preference';
}

/** From worst to best for the first dialog. */
export const WINNERS = ['b', 'tie', 'a'] as const;

/** A question whose answers can be compared and aggregated. */
export type ScaledQuestion = OrdinalQuestion | NominalQuestion | IntervalQuestion;
export type Question = ScaledQuestion | TextQuestion | PointerQuestion | PreferenceQuestion;

/** Answers that cannot all be true of one dialog, by question id. */
export type Contradiction = Record<string, Answer[]>;

export interface Questionnaire extends Localised {
  id: string;
  title?: string;
  instructions?: string;
  /** Markdown that raters have beside every dialog, such as a policy. */
  reference?: string;
  showInstructionTurns?: boolean;
  /** The id of the question that gets auto-labelled. */
  target: string;
  questions: Question[];
  contradictions?: Contradiction[];
}

export function isScaled<Q extends Question>(question: Q): question is Q & ScaledQuestion {
  return ['ordinal', 'nominal', 'interval'].includes(question.type);
}

/** What one answer is about. */
export type Subject = 'dialog' | 'turn' | 'pair';

export function subjectOf(question: Question): Subject {
  if (question.type === 'preference') return 'pair';
  return (isScaled(question) && question.about) || 'dialog';
}

/** Nothing but a comment is asked about a dialog on its own. */
export function onlyCompares(questions: readonly Question[]): boolean {
  return questions.every(({ type }) => type === 'preference' || type === 'text');
}

/** Only these have known answers and models. */
export function ratesDialogs<Q extends Question>(question: Q): question is Q & ScaledQuestion {
  return isScaled(question) && subjectOf(question) === 'dialog';
}

export function isValidAnswer(question: Question, answer: Answer): boolean {
  if (question.type === 'text') {
    if (!question.options) return typeof answer === 'string';
    return answer === tickedAnswer(tickedOptions(question, answer));
  }
  if (question.type === 'pointer') return Number.isInteger(answer) && Number(answer) >= NO_TURN;
  if (question.type === 'preference') return WINNERS.some((winner) => winner === answer);
  if (question.type === 'interval') {
    return typeof answer === 'number' && answer >= question.min && answer <= question.max;
  }
  return question.options.some(({ value }) => value === answer);
}
