import type { AggregatorName } from '@dialometer/core/aggregator-names';
import type { Answer } from '@dialometer/core/questionnaire';
import { type Id, type RatingTable, ratingsOf } from '../agreement/rating-table.ts';
import { automatic } from './automatic.ts';
import { type Aggregator, beliefIn } from './belief.ts';
import { dawidSkene } from './dawid-skene.ts';
import { type Label, labeller } from './labels.ts';
import { majority, mean, median, votes } from './plain.ts';

export interface AggregationOptions<Dialog> {
  readonly aggregator?: AggregatorName;
  /** True answers. They become these dialogs' labels, and show what each rater is worth. */
  readonly known?: ReadonlyMap<Dialog, Answer>;
}

export interface AggregatedDialog<Dialog> {
  readonly dialog: Dialog;
  readonly ratings: number;
  readonly label: Label;
  /** More ratings could well change the label. */
  readonly unsure: boolean;
}

const SURE = 0.8;

/** Where a method does not suit the question, the nearest one that does takes its place. */
const aggregators: Record<AggregatorName, Record<RatingTable['question']['type'], Aggregator>> = {
  auto: { nominal: automatic, ordinal: automatic, interval: automatic },
  majority: { nominal: majority, ordinal: majority, interval: median },
  mean: { nominal: votes, ordinal: mean, interval: mean },
  median: { nominal: majority, ordinal: median, interval: median },
  'dawid-skene': { nominal: dawidSkene, ordinal: dawidSkene, interval: automatic },
};

/** A label for each dialog that has ratings or a known answer. */
export function aggregate<Dialog extends Id>(
  table: RatingTable<Dialog>,
  { aggregator = 'auto', known = new Map() }: AggregationOptions<Dialog> = {},
): AggregatedDialog<Dialog>[] {
  const knownByIndex = new Map<number, Answer>();
  table.dialogs.forEach((dialog, index) => {
    if (known.has(dialog)) knownByIndex.set(index, known.get(dialog)!);
  });
  const beliefs = aggregators[aggregator][table.question.type](table, knownByIndex);
  const labelOf = labeller(table);

  const withKnownAnswer = (dialog: Dialog, ratings: number) => {
    const answer = known.get(dialog)!;
    const belief =
      table.question.type === 'interval'
        ? { expected: Number(answer) }
        : beliefIn(
            table.levels.map((level) => Number(level === answer)),
            table,
          );
    return { dialog, ratings, label: labelOf(belief), unsure: false };
  };

  const unrated = new Set(known.keys());
  const results: AggregatedDialog<Dialog>[] = [];
  table.dialogs.forEach((dialog, index) => {
    const ratings = ratingsOf(table, index);
    if (unrated.delete(dialog)) results.push(withKnownAnswer(dialog, ratings));
    else if (ratings > 0) {
      const label = labelOf(beliefs(index));
      results.push({
        dialog,
        ratings,
        label,
        unsure: ratings < 2 || (label.certainty ?? 1) < SURE,
      });
    }
  });
  return results.concat([...unrated].map((dialog) => withKnownAnswer(dialog, 0)));
}
