// Rules that test a rater on all their work, and exclude all of it.

import { groupBy } from '@dialometer/core/collections';
import { counted } from '@dialometer/core/phrases';
import { type Answer, isScaled, type ScaledQuestion } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import type { RuleLimits } from '@dialometer/core/rule-settings';
import { findSpammers } from '@dialometer/stats/aggregation/spammers';
import { sum } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { responseTable } from './response-table.ts';
import type { Rule, Work } from './rule.ts';

export function goldAccuracy({ minAccuracy, minDialogs }: RuleLimits['goldAccuracy']): Rule {
  return {
    name: 'goldAccuracy',
    *check(work) {
      if (work.gold.size === 0) return;
      for (const responses of byRater(work).values()) {
        const marks = responses.flatMap((response) => goldMark(response, work) ?? []);
        const right = sum(marks);
        // One miss is forgiven: with few gold dialogs, honest raters would fail by bad luck.
        if (marks.length < minDialogs || right >= minAccuracy * Math.max(1, marks.length - 1))
          continue;
        yield {
          responses,
          reason: `got ${Number(right.toFixed(1))} of ${counted(marks.length, 'gold dialog')} right`,
          evidence: { right, goldDialogs: marks.length, minAccuracy },
        };
      }
    },
  };
}

/** The share of the dialog's gold answers that the response got right, if it has any. */
function goldMark({ dialog, answers }: Response, { questionnaire, gold }: Work) {
  const marks = questionnaire.questions.filter(isScaled).flatMap((question) => {
    const [given, truth] = [answers.get(question.id), gold.get(question.id)?.get(dialog)];
    return given === undefined || truth === undefined ? [] : Number(isNear(question, given, truth));
  });
  return marks.length > 0 ? mean(marks) : undefined;
}

/** Within a quarter of an ordered scale, which is one step on a scale of five. */
function isNear(question: ScaledQuestion, given: Answer, truth: Answer): boolean {
  if (question.type === 'nominal') return given === truth;
  if (question.type === 'interval') {
    return Math.abs(Number(given) - Number(truth)) <= (question.max - question.min) / 4;
  }
  const step = (answer: Answer) => question.options.findIndex(({ value }) => value === answer);
  return Math.abs(step(given) - step(truth)) <= (question.options.length - 1) / 4;
}

export function sameAnswer({ minDialogs }: RuleLimits['sameAnswer']): Rule {
  return {
    name: 'sameAnswer',
    *check(work, isUsed) {
      for (const { responses, constant, evidence } of suspectsIn(work, isUsed)) {
        if (!constant || responses.length < minDialogs) continue;
        const reason = `gave the same answer to ${counted(responses.length, 'dialog')} that others tell apart`;
        yield { responses, reason, evidence };
      }
    },
  };
}

export function uninformative({ minDialogs }: RuleLimits['uninformative']): Rule {
  return {
    name: 'uninformative',
    *check(work, isUsed) {
      for (const { responses, constant, evidence } of suspectsIn(work, isUsed)) {
        if (constant || responses.length < minDialogs || provenByGold(responses, work)) continue;
        const reason = `answers to ${counted(responses.length, 'dialog')} do not follow what others saw in them`;
        yield { responses, reason, evidence };
      }
    },
  };
}

/** 4 of 4, 7 of 8, 10 of 12: where a guess is right half the time, luck gives under one in ten. */
const GOLD_PROOF = { dialogs: 4, dialogsPerMiss: 4 };

/** The user's own answers outrank a lay majority. */
function provenByGold(responses: readonly Response[], work: Work): boolean {
  const marks = responses.flatMap((response) => goldMark(response, work) ?? []);
  const misses = marks.length - sum(marks);
  return marks.length >= GOLD_PROOF.dialogs + GOLD_PROOF.dialogsPerMiss * misses;
}

/** Both rules above share one fit. */
const suspects = new WeakMap<Work, ReturnType<typeof findSuspects>>();

function suspectsIn(work: Work, isUsed: (response: Response) => boolean) {
  const found = suspects.get(work) ?? findSuspects(work, isUsed);
  suspects.set(work, found);
  return found;
}

function findSuspects(work: Work, isUsed: (response: Response) => boolean) {
  const questions = work.questionnaire.questions.filter(
    (question) => isScaled(question) || question.type === 'preference',
  );
  const chances = findSpammers(
    questions.map((question) => {
      const { table, responses } = responseTable(question, work.responses);
      return {
        table,
        trusted: new Uint8Array(responses.map((response) => Number(isUsed(response)))),
      };
    }),
  );
  return [...byRater(work)].flatMap(([rater, responses]) => {
    const chance = chances.get(rater);
    if (chance === undefined) return [];
    const constant = questions.every(({ id }) => {
      const given = new Set(
        responses.flatMap(({ answers, turnAnswers }) => [
          answers.get(id),
          ...(turnAnswers?.get(id)?.values() ?? []),
        ]),
      );
      given.delete(undefined);
      return given.size <= 1;
    });
    return {
      responses,
      constant,
      evidence: { dialogs: responses.length, chanceOfNoSignal: Number(chance.toFixed(4)) },
    };
  });
}

/** Each known rater's responses. */
export function byRater({ responses }: Work): Map<number, Response[]> {
  const groups = groupBy(responses, ({ assignment }) => assignment.rater);
  groups.delete(undefined);
  return groups as Map<number, Response[]>;
}
