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

export interface OrdinalQuestion extends BaseQuestion {
  type: 'ordinal';
  /** In rising order of value. */
  options: Option<number>[];
  goodFrom?: number;
}

export interface NominalQuestion extends BaseQuestion {
  type: 'nominal';
  options: Option[];
  /** Allowed only where every option's value is a number. */
  goodFrom?: number;
}

export interface IntervalQuestion extends BaseQuestion {
  type: 'interval';
  min: number;
  max: number;
  goodFrom?: number;
}

export interface TextQuestion extends BaseQuestion {
  type: 'text';
}

/** A question whose answers can be compared and aggregated. */
export type ScaledQuestion = OrdinalQuestion | NominalQuestion | IntervalQuestion;
export type Question = ScaledQuestion | TextQuestion;

/** Answers that cannot all be true of one dialog, by question id. */
export type Contradiction = Record<string, Answer[]>;

export interface Questionnaire {
  id: string;
  title?: string;
  instructions?: string;
  /** The id of the question that gets auto-labelled. */
  target: string;
  questions: Question[];
  contradictions?: Contradiction[];
}

export function isScaled<Q extends Question>(question: Q): question is Q & ScaledQuestion {
  return question.type !== 'text';
}

export function isValidAnswer(question: Question, answer: Answer): boolean {
  if (question.type === 'text') return typeof answer === 'string';
  if (question.type === 'interval') {
    return typeof answer === 'number' && answer >= question.min && answer <= question.max;
  }
  return question.options.some(({ value }) => value === answer);
}
