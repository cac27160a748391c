import type { AggregatorName } from '@dialometer/core/aggregator-names';
import { groupBy, sumOf } from '@dialometer/core/collections';
import {
  type Answer,
  isScaled,
  type Question,
  type ScaledQuestion,
  subjectOf,
  WINNERS,
} from '@dialometer/core/questionnaire';
import type { RatedItem, Response } from '@dialometer/core/response';
import { responseTable } from '@dialometer/crowd/rules/response-table';
import { type AggregatedDialog, aggregate } from '@dialometer/stats/aggregation/aggregate';
import { raterQualities } from '@dialometer/stats/aggregation/rater-quality';
import { type Agreement, agreementOf } from '@dialometer/stats/agreement/agreement';
import { type Id, keepRatings } from '@dialometer/stats/agreement/rating-table';
import { answerColumns } from '@dialometer/store/answer-columns';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import type { LabelBasis } from '@dialometer/store/tables/validation';
import type { ValidationRows } from '@dialometer/store/validation/validations';

export interface QuestionInput {
  readonly question: StoredQuestion;
  readonly responses: readonly Response[];
  readonly isUsed: (response: Response) => boolean;
  readonly gold: ReadonlyMap<number, Answer> | undefined;
  readonly settled: ReadonlyMap<number, Answer> | undefined;
  readonly aggregator: AggregatorName;
}

/** Where it counts dialogs, it counts the rated items: turns or pairs, for questions about those. */
export interface ItemAgreement<Key extends Id> extends Agreement<Key, Key> {
  readonly disputed: readonly (RatedItem<Key> & { answers: Answer[] })[];
}

type Aggregated = AggregatedDialog<number>;

export interface LabelledQuestion {
  readonly question: Question;
  /** The question on the scale that agreement is measured on. */
  readonly scaled: ScaledQuestion;
  readonly agreement: ItemAgreement<number>;
  readonly items: readonly Aggregated[];
  readonly labels: ValidationRows['humanLabels'];
  readonly raters: ValidationRows['raterQualities'];
}

export function isValidated(question: Question): boolean {
  return isScaled(question) || question.type === 'preference' || question.type === 'pointer';
}

export function labelQuestion(input: QuestionInput): LabelledQuestion {
  const { question, gold, settled } = input;
  const [questionId, subject] = [question.rowId, subjectOf(question)];
  const { table: all, responses, itemOf } = responseTable(question, input.responses);
  const used = keepRatings(all, (at) => input.isUsed(responses[at] as Response));
  const independent = subject === 'pair' ? withoutSecondOrders(used) : used;
  const known = new Map([...(gold ?? []), ...(settled ?? [])]);
  const basisOf = (dialog: number) =>
    settled?.has(dialog) ? 'settled' : gold?.has(dialog) ? 'gold' : 'ratings';

  // Turn 4 of one dialog has nothing to do with turn 4 of another, so no model of errors applies.
  const aggregator = question.type === 'pointer' ? 'majority' : input.aggregator;
  const items = aggregate(independent, { aggregator, known });
  const ofDialogs =
    subject === 'dialog' ? items : subject === 'turn' ? byDialog(items, itemOf) : [];
  const labels = ofDialogs.map((one) => labelRow(one, questionId, basisOf(one.dialog)));
  const raters = raterQualities(all, independent).map(({ rater, ...record }) => ({
    questionId,
    raterId: rater,
    ...record,
  }));

  const found = agreementOf(independent);
  const asGiven = (answer: Answer) => (subject === 'pair' && WINNERS[Number(answer)]) || answer;
  const agreement = {
    ...found,
    answers: found.answers.map(({ value, share }) => ({ value: asGiven(value), share })),
    disputed: found.disputed.map(({ dialog, answers }) => ({
      ...itemOf(dialog),
      answers: answers.map(asGiven),
    })),
  };
  return { question, scaled: all.question, agreement, items, labels, raters };
}

function labelRow(
  { dialog, ratings, label, unsure }: Aggregated,
  questionId: number,
  basis: LabelBasis,
) {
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
    basis,
    distribution,
    standardError,
    certainty,
    tied,
    unsure,
  };
}

const rounded = (probability: number) => Math.round(probability * 1e6) / 1e6;

/** A rater who saw a pair in both orders must not be found to agree with themselves. */
function withoutSecondOrders(table: ReturnType<typeof responseTable>['table']) {
  const { start, rater, raters } = table;
  let item = 0;
  return keepRatings(table, (at) => {
    while (at >= (start[item + 1] as number)) item++;
    const isUnknownRater = rater[at] === raters.length;
    return isUnknownRater || rater.indexOf(rater[at] as number, start[item]) === at;
  });
}

/** A dialog has the label of its median turn, and the mean of its turns' expected ratings. */
function byDialog(turns: readonly Aggregated[], itemOf: (item: number) => RatedItem): Aggregated[] {
  const expectedOf = ({ label }: Aggregated) => label.expected as number;
  const numeric = turns.filter(({ label }) => label.expected !== undefined);
  return Array.from(
    groupBy(numeric, ({ dialog }) => itemOf(dialog).dialog),
    ([dialog, own]) => {
      own.sort((a, b) => expectedOf(a) - expectedOf(b));
      const median = own[Math.floor((own.length - 1) / 2)] as Aggregated;
      return {
        dialog,
        ratings: sumOf(own, ({ ratings }) => ratings),
        label: {
          ...median.label,
          expected: sumOf(own, expectedOf) / own.length,
          standardError: undefined,
        },
        unsure: median.unsure,
      };
    },
  );
}
