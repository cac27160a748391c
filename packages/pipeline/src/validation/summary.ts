import type { AggregatorName } from '@dialometer/core/aggregator-names';
import { sumOf } from '@dialometer/core/collections';
import { type ScaledQuestion, type Subject, subjectOf } from '@dialometer/core/questionnaire';
import { type Response, ratingCount } from '@dialometer/core/response';
import { valueOrNull } from '@dialometer/core/statistic';
import type { Verdict } from '@dialometer/crowd/rules/apply-rules';
import type { Id } from '@dialometer/stats/agreement/rating-table';
import type { Database } from '@dialometer/store/database';
import { externalIds } from '@dialometer/store/validation/names';
import type { ItemAgreement, LabelledQuestion } from './label-question.ts';

/**
 * What a validation found. Its run stores it with row ids, so that no id of a dialog or a rater
 * outlives their removal.
 */
export interface ValidationSummary<Key extends Id = string> {
  readonly corpus: string;
  readonly questionnaire: string;
  readonly target: string;
  readonly aggregator: AggregatorName;
  readonly ratings: { readonly total: number; readonly used: number; readonly excluded: number };
  /** The rules that fired. A rating can fall under several. */
  readonly rules: readonly { rule: string; ratings: number; raters: number }[];
  /** Every question but the text ones. */
  readonly questions: readonly QuestionSummary<Key>[];
  /** The question with the highest alpha, which makes the best target. */
  readonly mostAgreed: string | null;
}

export interface QuestionSummary<Key extends Id = string> {
  readonly id: string;
  /** The level of measurement. */
  readonly type: ScaledQuestion['type'];
  /** Present where the labels and the agreement are of turns or pairs. */
  readonly about?: Exclude<Subject, 'dialog'>;
  /** At the question's own level. `agreement.alpha` has its interval, or why it is undefined. */
  readonly alpha: number | null;
  readonly labels: { total: number; good: number | null; unsure: number; tied: number };
  /** Among the used ratings. */
  readonly agreement: ItemAgreement<Key>;
}

export function countRatings(
  responses: readonly Response[],
  verdicts: ReadonlyMap<Response, readonly Verdict[]>,
): Pick<ValidationSummary, 'ratings' | 'rules'> {
  const total = sumOf(responses, ratingCount);
  const excluded = sumOf(verdicts.keys(), ratingCount);
  const byRule = new Map<string, { ratings: number; raters: Set<number> }>();
  for (const [response, found] of verdicts) {
    const { assignment } = response;
    for (const { rule } of found) {
      const counts = byRule.get(rule) ?? { ratings: 0, raters: new Set() };
      counts.ratings += ratingCount(response);
      // Each unknown rater is a different one.
      counts.raters.add(assignment.rater ?? -assignment.id);
      byRule.set(rule, counts);
    }
  }
  const rules = [...byRule]
    .map(([rule, { ratings, raters }]) => ({ rule, ratings, raters: raters.size }))
    .sort((a, b) => b.ratings - a.ratings);
  return { ratings: { total, used: total - excluded, excluded }, rules };
}

export function summariseQuestion({
  question,
  scaled,
  agreement,
  items,
}: LabelledQuestion): QuestionSummary<number> {
  const about = subjectOf(question);
  const labels = items.map(({ label: { good, tied }, unsure }) => ({ good, tied, unsure }));
  const count = (flag: 'good' | 'unsure' | 'tied') => labels.filter((label) => label[flag]).length;
  return {
    id: question.id,
    type: scaled.type,
    ...(about !== 'dialog' && { about }),
    alpha: valueOrNull(agreement.alpha)?.estimate ?? null,
    labels: {
      total: labels.length,
      good: (scaled.goodFrom ?? scaled.goodUpTo) === undefined ? null : count('good'),
      unsure: count('unsure'),
      tied: count('tied'),
    },
    agreement,
  };
}

/** Leaves out the dialogs and raters that have been removed. */
export async function withExternalIds(
  db: Database,
  summary: ValidationSummary<number>,
): Promise<ValidationSummary> {
  const agreements = summary.questions.map(({ agreement }) => agreement);
  const dialogIds = agreements.flatMap(({ disputed }) =>
    disputed.flatMap(({ dialog, otherDialog = dialog }) => [dialog, otherDialog]),
  );
  const raterIds = agreements.flatMap(({ pairs }) => pairs.flatMap(({ raters }) => raters));
  const dialogs = await externalIds(db, 'dialogs', dialogIds);
  const raters = await externalIds(db, 'raters', raterIds);

  const questions = summary.questions.map(({ agreement, ...question }) => {
    const disputed = agreement.disputed.flatMap(({ otherDialog: otherId, ...entry }) => {
      const dialog = dialogs.get(entry.dialog);
      if (!dialog) return [];
      if (otherId === undefined) return { ...entry, dialog };
      const otherDialog = dialogs.get(otherId);
      return otherDialog ? { ...entry, dialog, otherDialog } : [];
    });
    const pairs = agreement.pairs.flatMap((pair) => {
      const [first, second] = pair.raters.map((rater) => raters.get(rater));
      return first && second ? { ...pair, raters: [first, second] as const } : [];
    });
    return { ...question, agreement: { ...agreement, disputed, pairs } };
  });
  return { ...summary, questions };
}

export function mostAgreed(questions: readonly QuestionSummary<Id>[]): string | null {
  const measured = questions.filter(({ alpha }) => alpha !== null);
  return measured.toSorted((a, b) => Number(b.alpha) - Number(a.alpha))[0]?.id ?? null;
}
