import type { Answer } from './questionnaire.ts';

/** The row id of a dialog, or those of a pair's sides A and B. */
export type JudgedItem = number | readonly [number, number];

/** Why a dialog that the judge was asked about lacks an answer. */
export const MISSING_OUTCOMES = ['refused', 'overlong', 'invalid'] as const;

export type Outcome = 'answered' | (typeof MISSING_OUTCOMES)[number];

export interface JudgeAnswer {
  readonly answer: Answer;
  readonly reason: string;
  /** Both only where the endpoint gave the probabilities of the options. */
  readonly expected?: number;
  readonly probabilities?: Readonly<Record<string, number>>;
}

/** What an LLM judge made of one dialog. */
export interface Judgement {
  readonly outcome: Outcome;
  /** The valid ones, by the question's id. */
  readonly answers: Readonly<Record<string, JudgeAnswer>>;
}
