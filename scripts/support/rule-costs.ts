// The default rules on real crowd sets: what they cost in accuracy, and which spammers they catch.

import { groupBy } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import type { Response } from '@dialometer/core/response';
import { responseTable } from '@dialometer/crowd/rules/response-table';
import { aggregate } from '@dialometer/stats/aggregation/aggregate';
import { keepRatings } from '@dialometer/stats/agreement/rating-table';
import { accuracyOn, type CrowdSet } from './crowd-sets.ts';
import { defaultVerdicts } from './spam-trials.ts';

function applyDefaultRules({ name, question }: CrowdSet, rows: CrowdSet['rows']) {
  const responses: Response[] = rows.map(({ dialog, rater, value }, id) => ({
    assignment: { id, rater },
    dialog,
    answers: new Map([[question.id, value]]),
  }));
  const questionnaire = { id: name, target: question.id, questions: [question] };
  return { responses, verdicts: defaultVerdicts(questionnaire, responses) };
}

/** The default aggregator's accuracy on all ratings, and on those that the rules keep. */
export function accuracyCost(set: CrowdSet) {
  const { responses, verdicts } = applyDefaultRules(set, set.rows);
  const { table, responses: sources } = responseTable(set.question, responses);
  const accuracyOf = (ratings: typeof table) =>
    accuracyOn(set, new Map(aggregate(ratings).map(({ dialog, label }) => [dialog, label.value])));
  return {
    before: accuracyOf(table),
    after: accuracyOf(keepRatings(table, (at) => !verdicts.has(sources[at]!))),
  };
}

/**
 * The share of simulated spammers that the rules catch among a set's real raters. Each trial adds
 * one of each kind, who rates as many random items as the set's median rater, and at least 30.
 */
export function addedSpammersCaught(set: CrowdSet, trials: number): number {
  const byDialog = [...groupBy(set.rows, ({ dialog }) => dialog)];
  const values = [...new Set(set.rows.map(({ value }) => value))].sort((a, b) => a - b);
  const loads = [...groupBy(set.rows, ({ rater }) => rater).values()].map(({ length }) => length);
  const load = Math.max(30, loads.sort((a, b) => a - b)[loads.length >> 1]!);
  let [added, caught] = [0, 0];
  for (let seed = 1; seed <= trials; seed++) {
    const random = seededRandom(seed);
    const favourite = random.pick(values);
    const kinds = [
      () => random.pick(values),
      () => favourite,
      () => random.pick(set.rows).value,
      (real: CrowdSet['rows']) => values.at(-1 - values.indexOf(random.pick(real).value))!,
    ];
    const spam = kinds.flatMap((answer, kind) =>
      random
        .sample(byDialog, load)
        .map(([dialog, real]) => ({ dialog, rater: -1 - kind, value: answer(real) })),
    );
    const { responses, verdicts } = applyDefaultRules(set, [...spam, ...set.rows]);
    added += kinds.length;
    caught += kinds.filter((_, kind) => verdicts.has(responses[kind * load]!)).length;
  }
  return caught / added;
}
