// Rules that need only the record of the assignment itself.

import { append, groupBy, sumOf } from '@dialometer/core/collections';
import { counted, listed, percent } from '@dialometer/core/phrases';
import { type Response, ratingCount } from '@dialometer/core/response';
import type { RuleLimits } from '@dialometer/core/rule-settings';
import { sum } from '@dialometer/stats/arithmetic';
import { byRater } from './rater-rules.ts';
import { type Rule, responseRule, type Work } from './rule.ts';

const seconds = (value: number) => `${Math.floor(value * 10) / 10} s`;

/**
 * The least time that a dialog takes: a moment to answer, and its words at a skimming pace, up to
 * the fixed minimum of Li et al. Failed calls are short, so a fixed minimum would drop
 * their honest ratings and flatter the system that fails most.
 */
const LEAST_TIME = { secondsToAnswer: 2, wordsPerSecond: 25, atMostSeconds: 10 };

export function workTime({ minSeconds: fixed }: RuleLimits['workTime']): Rule {
  const { secondsToAnswer, wordsPerSecond, atMostSeconds } = LEAST_TIME;
  const leastFor = (words: number) =>
    Math.min(atMostSeconds, secondsToAnswer + words / wordsPerSecond);
  return {
    name: 'workTime',
    *check(work) {
      for (const { responses, words, workSeconds } of timedTogether(work)) {
        const minSeconds = fixed ?? Math.round((10 * sumOf(words, leastFor)) / words.length) / 10;
        if (workSeconds >= minSeconds) continue;
        yield {
          responses,
          reason: `worked ${seconds(workSeconds)}, under the minimum of ${minSeconds} s`,
          evidence: { workSeconds, minSeconds },
        };
      }
    },
  };
}

export function readingSpeed({ maxWordsPerMinute }: RuleLimits['readingSpeed']): Rule {
  return {
    name: 'readingSpeed',
    *check(work) {
      for (const timed of timedTogether(work)) {
        const words = sum(timed.words);
        const workSeconds = timed.workSeconds * timed.responses.length;
        if (words * 60 <= maxWordsPerMinute * workSeconds) continue;
        yield {
          responses: timed.responses,
          reason: `read ${counted(words, 'word')} in ${seconds(workSeconds)}`,
          evidence: { words, workSeconds, maxWordsPerMinute },
        };
      }
    },
  };
}

/** Equal times in one assignment are shares of its total, which say nothing about one dialog. */
function* timedTogether(work: Work) {
  const wordsOf = (dialog?: number) => (dialog === undefined ? 0 : (work.words.get(dialog) ?? 0));
  const groups = groupBy(
    work.responses.filter(({ workSeconds }) => workSeconds !== undefined),
    ({ assignment, workSeconds }) => `${assignment.id} ${workSeconds}`,
  );
  for (const responses of groups.values()) {
    const words = responses.map(
      ({ dialog, otherDialog }) => wordsOf(dialog) + wordsOf(otherDialog),
    );
    yield { responses, words, workSeconds: responses[0]?.workSeconds ?? 0 };
  }
}

export function incompleteForm(): Rule {
  return responseRule('incompleteForm', ({ assignment: { form } }) => {
    if (!form || form.missing + form.invalid === 0) return undefined;
    // An invalid answer leaves no rating, so it is among the missing ones.
    const unusable = Math.max(form.missing, form.invalid);
    return { reason: `left ${counted(unusable, 'answer')} missing or invalid`, evidence: form };
  });
}

export function attentionCheck({ maxFailed }: RuleLimits['attentionCheck']): Rule {
  return responseRule('attentionCheck', ({ assignment: { checks } }) => {
    if (!checks || checks.failed <= maxFailed) return undefined;
    return {
      reason: `failed ${checks.failed} of ${counted(checks.shown, 'attention check')}`,
      evidence: { ...checks, maxFailed },
    };
  });
}

export function contradiction(): Rule {
  return responseRule('contradiction', ({ answers }, { questionnaire }) => {
    const matched = questionnaire.contradictions?.find((clash) =>
      Object.entries(clash).every(([id, values]) =>
        values.some((value) => value === answers.get(id)),
      ),
    );
    if (!matched) return undefined;
    const given = Object.keys(matched).map((id) => [id, answers.get(id)] as const);
    return {
      reason: `${listed(given.map(([id, answer]) => `${id} = ${answer}`))} contradict each other`,
      evidence: { answers: Object.fromEntries(given) },
    };
  });
}

export function approvalRate({ minRate, minDecided }: RuleLimits['approvalRate']): Rule {
  return responseRule('approvalRate', ({ assignment: { approval } }) => {
    if (!approval || approval.rate >= minRate) return undefined;
    if (approval.decided !== undefined && approval.decided < minDecided) return undefined;
    return {
      reason: `has an approval rate of ${percent(approval.rate)}, under ${percent(minRate)}`,
      evidence: { ...approval, minRate },
    };
  });
}

export function rejected(): Rule {
  return responseRule('rejected', ({ assignment }) =>
    assignment.rejected
      ? { reason: 'was rejected on the platform', evidence: { platformStatus: 'rejected' } }
      : undefined,
  );
}

/** A rater counts once on an item. Of their used responses, the first with the most ratings stays. */
export const repeat: Rule = {
  name: 'repeat',
  *check(work, isUsed) {
    const { questions } = work.questionnaire;
    const preferences = questions.filter(({ type }) => type === 'preference').map(({ id }) => id);
    for (const responses of byRater(work).values()) {
      const kept = new Map<number, Response[]>();
      const fullestFirst = responses.filter(isUsed).sort((a, b) => ratingCount(b) - ratingCount(a));
      for (const response of fullestFirst) {
        const first = kept
          .get(response.dialog)
          ?.find((one) => shareAnItem(response, one, preferences));
        if (!first) append(kept, response.dialog, response);
        else {
          const reason = 'rated this dialog in another assignment too';
          yield {
            responses: [response],
            reason,
            evidence: { usedAssignment: first.assignment.id },
          };
        }
      }
    }
  },
};

/** Whether two responses to one dialog answer the same question about the same item. */
function shareAnItem(a: Response, b: Response, preferences: readonly string[]): boolean {
  const isSamePair = a.otherDialog === b.otherDialog;
  const isInBoth = (id: string) => b.answers.has(id) && (isSamePair || !preferences.includes(id));
  if ([...a.answers.keys()].some(isInBoth)) return true;
  return [...(a.turnAnswers ?? [])].some(([id, turns]) =>
    [...turns.keys()].some((turn) => b.turnAnswers?.get(id)?.has(turn)),
  );
}
