import {
  type Answer,
  isScaled,
  NO_TURN,
  type Question,
  tickedOptions,
} from '@dialometer/core/questionnaire';
import { oriented, scaleOf } from '@dialometer/core/scale';

/** An option's label, or else the answer itself. */
export function answerText(question: Question, answer: Answer): string {
  if (question.type === 'text' && question.options) {
    return tickedOptions(question, answer)
      .map(({ label }) => label)
      .join('; ');
  }
  if (question.type === 'pointer') return answer === NO_TURN ? 'no turn' : `turn ${answer}`;
  const options = ('options' in question && question.options) || [];
  const label = options.find(({ value }) => value === answer)?.label;
  return label ?? (typeof answer === 'number' ? `${Number(answer.toFixed(2))}` : answer);
}

/** What makes a dialog good, as in "“agree” or better". Undefined where nothing does. */
export function goodMeans(question: Question): string | undefined {
  if (question.type === 'pointer') return 'that nothing went wrong';
  const scale = scaleOf(question);
  const lastGood = isScaled(question) ? (question.goodUpTo ?? question.goodFrom) : undefined;
  if (!scale || lastGood === undefined) return undefined;
  if (question.type === 'interval')
    return `${lastGood} or ${scale.lowerIsBetter ? 'less' : 'more'}`;
  const isBest = oriented(lastGood, scale) === scale.max;
  return `“${answerText(question, lastGood)}”${isBest ? '' : ' or better'}`;
}
