import type { AggregatorName } from '@dialometer/core/aggregator-names';
import { sumOf } from '@dialometer/core/collections';
import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import { valueOrNull } from '@dialometer/core/statistic';
import type { Verdict } from '@dialometer/crowd/rules/judge';
import type { Agreement } from '@dialometer/stats/agreement/agreement';
import type { Database } from '@dialometer/store/database';
import { externalIds } from '@dialometer/store/validation/names';
import type { LabelledQuestion } from './label-question.ts';

/** What a validation found. It is stored as the result of its run. */
export interface ValidationSummary {
  readonly corpus: string;
  readonly questionnaire: string;
  readonly target: string;
  readonly aggregator: AggregatorName;
  readonly ratings: { readonly total: number; readonly used: number; readonly excluded: number };
  /** The rules that fired. A rating can fall under several. */
  readonly rules: readonly { rule: string; ratings: number; raters: number }[];
  /** Every question but the text ones. */
  readonly questions: readonly QuestionSummary[];
  /** The question with the highest alpha, which makes the best target. */
  readonly mostAgreed: string | null;
}

export interface QuestionSummary {
  readonly id: string;
  readonly type: ScaledQuestion['type'];
  /** At the question's own level. `agreement.alpha` has its interval, or why it is undefined. */
  readonly alpha: number | null;
  readonly labels: { total: number; good: number | null; unsure: number; tied: number };
  /** Among the used ratings. Dialogs and raters go by the user's own ids. */
  readonly agreement: Agreement<string, string>;
}

export function countRatings(
  responses: readonly Response[],
  verdicts: ReadonlyMap<Response, readonly Verdict[]>,
): Pick<ValidationSummary, 'ratings' | 'rules'> {
  const total = sumOf(responses, ({ answers }) => answers.size);
  const excluded = sumOf(verdicts.keys(), ({ answers }) => answers.size);
  const byRule = new Map<string, { ratings: number; raters: Set<number> }>();
  for (const [{ answers, assignment }, found] of verdicts) {
    for (const { rule } of found) {
      const counts = byRule.get(rule) ?? { ratings: 0, raters: new Set() };
      counts.ratings += answers.size;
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

export async function summariseQuestion(
  db: Database,
  { question, agreement, labels }: LabelledQuestion,
): Promise<QuestionSummary> {
  const { disputed, pairs } = agreement;
  const dialogs = await externalIds(
    db,
    'dialogs',
    disputed.map(({ dialog }) => dialog),
  );
  const raters = await externalIds(
    db,
    'raters',
    pairs.flatMap((pair) => pair.raters),
  );
  const count = (flag: 'good' | 'unsure' | 'tied') => labels.filter((label) => label[flag]).length;
  return {
    id: question.id,
    type: question.type,
    alpha: valueOrNull(agreement.alpha)?.estimate ?? null,
    labels: {
      total: labels.length,
      good: question.goodFrom === undefined ? null : count('good'),
      unsure: count('unsure'),
      tied: count('tied'),
    },
    agreement: {
      ...agreement,
      disputed: disputed.map((entry) => ({ ...entry, dialog: dialogs.get(entry.dialog) ?? '' })),
      pairs: pairs.map(({ raters: [a, b], ...rest }) => ({
        raters: [raters.get(a) ?? '', raters.get(b) ?? ''],
        ...rest,
      })),
    },
  };
}

export function mostAgreed(questions: readonly QuestionSummary[]): string | null {
  const measured = questions.filter(({ alpha }) => alpha !== null);
  return measured.toSorted((a, b) => Number(b.alpha) - Number(a.alpha))[0]?.id ?? null;
}
