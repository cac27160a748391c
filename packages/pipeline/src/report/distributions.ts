import { sumOf } from '@dialometer/core/collections';
import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import { isScaled } from '@dialometer/core/questionnaire';
import { isGood, scaleOf } from '@dialometer/core/scale';
import type { AnswerCount } from '@dialometer/store/report/answer-counts';
import { answerCounts } from '@dialometer/store/report/answer-counts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface AnswerDistribution {
  readonly question: ScaledQuestion;
  readonly ratings: number;
  /** The options, or equal stretches of the scale. `good` is null where it does not apply. */
  readonly bins: readonly { label: string; ratings: number; good: boolean | null }[];
}

/** Of the used ratings, for the questions that have any. The target question comes first. */
export async function distributionsOf(
  { db }: Workspace,
  scope: Scope,
): Promise<AnswerDistribution[]> {
  const { target, questions } = scope.questionnaire;
  const scaled = questions
    .filter(isScaled)
    .sort((a, b) => Number(b.id === target) - Number(a.id === target));
  const counts = await answerCounts(
    db,
    scope.corpus.id,
    scaled.map(({ rowId }) => rowId),
  );
  return scaled.flatMap((question) => {
    const own = counts.filter(({ questionId }) => questionId === question.rowId);
    return own.length === 0 ? [] : { question, ratings: total(own), bins: binsOf(question, own) };
  });
}

const STRETCHES = 5;

function binsOf(
  question: ScaledQuestion,
  counts: readonly AnswerCount[],
): AnswerDistribution['bins'] {
  if (question.type !== 'interval') {
    const { threshold, lowerIsBetter } = scaleOf(question) ?? {};
    return question.options.map(({ value, label }) => ({
      label,
      ratings: total(counts.filter(({ answer }) => answer === value)),
      good: threshold === undefined ? null : isGood(Number(value), threshold, lowerIsBetter),
    }));
  }
  const { min, max } = question;
  const edge = (bin: number) => Number((min + ((max - min) * bin) / STRETCHES).toPrecision(4));
  const binOf = (value: number) =>
    Math.min(STRETCHES - 1, Math.floor(((value - min) * STRETCHES) / (max - min)));
  return Array.from({ length: STRETCHES }, (_, bin) => ({
    label: `${edge(bin)} to ${edge(bin + 1)}`,
    ratings: total(counts.filter(({ answer }) => binOf(Number(answer)) === bin)),
    good: null,
  }));
}

const total = (counts: readonly AnswerCount[]) => sumOf(counts, ({ ratings }) => ratings);
