import type { Turn } from '@dialometer/core/dialog';
import { type Answer, NO_TURN, type Question } from '@dialometer/core/questionnaire';
import type { Random } from '@dialometer/core/random';
import { postedAnswer } from '@dialometer/crowd/form/answers';
import type { Field } from '@dialometer/crowd/form/fields';
import { secondsForSheet } from '@dialometer/pipeline/publishing/work-time';
import { clamp } from '@dialometer/stats/arithmetic';

export interface SimulatedStep {
  readonly posted: Record<string, string>;
  readonly seconds: number;
}

/** As shares of a scale's length. */
const BIAS = 0.04;
const NOISE = 0.11;

/** A careful rater reads, and is a little off. A careless one clicks anything, within seconds. */
export class SimulatedRater {
  readonly #random: Random;
  readonly #bias: number;

  constructor(
    random: Random,
    readonly careless: boolean,
  ) {
    this.#random = random;
    this.#bias = BIAS * random.normal();
  }

  /** `quality` runs from 0 to 1, and drives the answer to every question. `other` is side B's. */
  rate(
    turns: readonly Turn[],
    fields: readonly Field[],
    quality: number,
    other = quality,
  ): SimulatedStep {
    const random = this.#random;
    const posted = fields.map((field) => {
      const { question, instructed, side, replies } = field;
      if (this.careless) return postedAnswer(field, answerAt(question, random.uniform(), replies));
      const own = side === 'b' ? other : quality;
      const truth = question.type === 'preference' ? 0.5 + quality - other : own;
      const impression = truth + this.#bias + NOISE * random.normal();
      return postedAnswer(field, instructed ?? answerAt(question, impression, replies));
    });
    const seconds = this.careless
      ? 0.5 + 1.5 * random.uniform()
      : 10 + secondsForSheet({ turns, fields }) * (0.6 + 0.5 * random.uniform());
    return { posted: Object.assign({}, ...posted), seconds };
  }
}

/** The answer that lies at this point of the question's scale, from 0 to 1. */
export function answerAt(
  question: Question,
  position: number,
  replies: readonly number[] = [],
): Answer {
  const share = clamp(position, 0, 1);
  if (question.type === 'text') {
    if (!question.options) return 'A simulated comment.';
    // Only the lower half of the scale has a failure to tick.
    return question.options[Math.floor(2 * share * question.options.length)]?.value ?? '';
  }
  if (question.type === 'interval') {
    return Math.min(question.max, question.min + share * (question.max - question.min));
  }
  if (question.type === 'preference') return share > 0.55 ? 'a' : share < 0.45 ? 'b' : 'tie';
  if (question.type === 'pointer')
    return replies[Math.floor(2 * share * replies.length)] ?? NO_TURN;
  return question.options[Math.round(share * (question.options.length - 1))]?.value ?? '';
}
