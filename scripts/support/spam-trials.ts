import { groupBy } from '@dialometer/core/collections';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import { applyRules, ruleLimits, rulesFor } from '@dialometer/crowd/rules/apply-rules';
import { type CrowdOptions, simulatedRatings } from './simulated-ratings.ts';

const JUDGED_FROM_DIALOGS = 10;

/** With no work times and no gold, so that only the answers count. */
export function defaultVerdicts(questionnaire: Questionnaire, responses: readonly Response[]) {
  const work = { questionnaire, responses, words: new Map(), gold: new Map() };
  return applyRules(work, rulesFor(ruleLimits()));
}

/** The share of spammers with ten or more dialogs that the default rules catch, and their cost. */
export function spamTrials(options: CrowdOptions, trials: number) {
  const counts = { spammers: 0, caught: 0, honest: 0, lost: 0 };
  for (let seed = 1; seed <= trials; seed++) {
    const { questionnaire, responses, spammers } = simulatedRatings(seed, options);
    const verdicts = defaultVerdicts(questionnaire, responses);
    for (const [rater, own] of groupBy(responses, ({ assignment }) => assignment.rater!)) {
      const excluded = own.filter((response) => verdicts.has(response)).length;
      if (!spammers.has(rater)) {
        counts.honest += own.length;
        counts.lost += excluded;
      } else if (own.length >= JUDGED_FROM_DIALOGS) {
        counts.spammers++;
        if (excluded === own.length) counts.caught++;
      }
    }
  }
  return {
    caught: counts.spammers > 0 ? counts.caught / counts.spammers : undefined,
    honestExcluded: counts.lost / counts.honest,
  };
}
