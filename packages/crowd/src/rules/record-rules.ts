// Rules that need only the record of the assignment itself.

import { groupBy, sumOf } from '@dialometer/core/collections';
import { counted, listed, percent } from '@dialometer/core/phrases';
import type { RuleLimits } from '@dialometer/core/rule-settings';
import { type Rule, responseRule } from './rule.ts';

const seconds = (value: number) => `${Math.floor(value * 10) / 10} s`;

export function workTime({ minSeconds }: RuleLimits['workTime']): Rule {
  return responseRule('workTime', ({ workSeconds }) => {
    if (workSeconds === undefined || workSeconds >= minSeconds) return undefined;
    return {
      reason: `worked ${seconds(workSeconds)}, under the minimum of ${minSeconds} s`,
      evidence: { workSeconds, minSeconds },
    };
  });
}

export function readingSpeed({ maxWordsPerMinute }: RuleLimits['readingSpeed']): Rule {
  return {
    name: 'readingSpeed',
    *check({ responses, words }) {
      // Equal times in one assignment are shares of its total, which say nothing about one dialog.
      const sittings = groupBy(
        responses.filter(({ workSeconds }) => workSeconds !== undefined),
        ({ assignment, workSeconds }) => `${assignment.id} ${workSeconds}`,
      );
      for (const sitting of sittings.values()) {
        const read = sumOf(sitting, ({ dialog }) => words.get(dialog) ?? 0);
        const workSeconds = sumOf(sitting, (response) => response.workSeconds ?? 0);
        if (read * 60 <= maxWordsPerMinute * workSeconds) continue;
        yield {
          responses: sitting,
          reason: `read ${counted(read, 'word')} in ${seconds(workSeconds)}`,
          evidence: { words: read, workSeconds, maxWordsPerMinute },
        };
      }
    },
  };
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
