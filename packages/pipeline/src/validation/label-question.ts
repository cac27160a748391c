import type { AggregatorName } from '@dialometer/core/aggregator-names';
import type { Answer, ScaledQuestion } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import { responseTable } from '@dialometer/crowd/rules/response-table';
import { aggregate } from '@dialometer/stats/aggregation/aggregate';
import { raterQualities } from '@dialometer/stats/aggregation/rater-quality';
import { type Agreement, agreementOf } from '@dialometer/stats/agreement/agreement';
import { keepRatings } from '@dialometer/stats/agreement/rating-table';
import { answerColumns } from '@dialometer/store/answer-columns';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import type { ValidationRows } from '@dialometer/store/validation/validations';

export interface QuestionInput {
  readonly question: StoredQuestion & ScaledQuestion;
  readonly responses: readonly Response[];
  readonly isUsed: (response: Response) => boolean;
  readonly gold: ReadonlyMap<number, Answer> | undefined;
  readonly settled: ReadonlyMap<number, Answer> | undefined;
  readonly aggregator: AggregatorName;
}

export interface LabelledQuestion {
  readonly question: ScaledQuestion;
  readonly agreement: Agreement<number, number>;
  readonly labels: ValidationRows['humanLabels'];
  readonly raters: ValidationRows['raterQualities'];
}

export function labelQuestion(input: QuestionInput): LabelledQuestion {
  const { question, gold, settled, aggregator } = input;
  const questionId = question.rowId;
  const { table: all, responses } = responseTable(question, input.responses);
  const used = keepRatings(all, (at) => input.isUsed(responses[at] as Response));
  const known = new Map([...(gold ?? []), ...(settled ?? [])]);
  const basisOf = (dialog: number) =>
    settled?.has(dialog) ? 'settled' : gold?.has(dialog) ? 'gold' : 'ratings';

  const labels = aggregate(used, { aggregator, known }).map(
    ({ dialog, ratings, label, unsure }) => {
      const { value, text } = answerColumns(label.value);
      const { expected, good, pGood, standardError, certainty, tied } = label;
      const distribution = label.distribution && JSON.stringify(label.distribution.map(rounded));
      return {
        dialogId: dialog,
        questionId,
        value,
        text,
        expected,
        good,
        pGood,
        ratings,
        basis: basisOf(dialog),
        distribution,
        standardError,
        certainty,
        tied,
        unsure,
      } as const;
    },
  );
  const raters = raterQualities(all, used).map(({ rater, ...record }) => ({
    questionId,
    raterId: rater,
    ...record,
  }));
  return { question, agreement: agreementOf(used), labels, raters };
}

const rounded = (probability: number) => Math.round(probability * 1e6) / 1e6;
