import type { Answer, Questionnaire } from '@dialometer/core/questionnaire';
import type { Assignment, Response } from '@dialometer/core/response';
import type { RuleSettings } from '@dialometer/core/rule-settings';
import { describe, expect, it } from 'vitest';
import { applyRules, ruleLimits, rulesFor } from './apply-rules.ts';
import { responseRule, type Work } from './rule.ts';

const options = [1, 2, 3, 4, 5].map((value) => ({ value, label: `${value}` }));
const questionnaire: Questionnaire = {
  id: 'calls',
  target: 'success',
  questions: ['success', 'understood'].map((id) => ({ id, prompt: id, type: 'ordinal', options })),
  contradictions: [{ success: [5], understood: [1, 2] }],
};

let nextId = 1;

type Given = Partial<Assignment> & {
  dialog?: number;
  workSeconds?: number;
  answers?: Record<string, Answer>;
};

function response({
  dialog = 1,
  workSeconds,
  answers = { success: 4 },
  ...assignment
}: Given = {}): Response {
  return {
    assignment: { id: nextId++, ...assignment },
    dialog,
    workSeconds,
    answers: new Map(Object.entries(answers)),
  };
}

const workOf = (responses: Response[], rest: Partial<Work> = {}): Work => ({
  questionnaire,
  responses,
  words: new Map(),
  gold: new Map(),
  ...rest,
});

/** For each response, the rules that fired. */
function fired(responses: Response[], rest: Partial<Work> = {}, settings: RuleSettings = {}) {
  const verdicts = applyRules(workOf(responses, rest), rulesFor(ruleLimits(settings)));
  return responses.map((each) => (verdicts.get(each) ?? []).map(({ rule }) => rule).join());
}

describe('rules on the record', () => {
  it.each<[Given, string]>([
    [{}, ''],
    [{ workSeconds: 2 }, ''],
    [{ workSeconds: 1.99 }, 'workTime'],
    [{ workSeconds: 0 }, 'workTime'],
    [{ form: { missing: 0, invalid: 0 }, checks: { shown: 2, failed: 0 } }, ''],
    [{ form: { missing: 1, invalid: 0 } }, 'incompleteForm'],
    [{ checks: { shown: 2, failed: 1 } }, 'attentionCheck'],
    [{ answers: { success: 5, understood: 2 } }, 'contradiction'],
    [{ answers: { success: 5, understood: 3 } }, ''],
    [{ answers: { success: 5 } }, ''],
    [{ approval: { rate: 0, decided: 0 } }, ''],
    [{ approval: { rate: 0.5, decided: 2 } }, ''],
    [{ approval: { rate: 5 / 7, decided: 7 } }, 'approvalRate'],
    [{ rejected: true, workSeconds: 1 }, 'workTime,rejected'],
  ])('%j gives "%s"', (given, rules) => {
    expect(fired([response(given)])).toEqual([rules]);
  });

  it.each([
    [12, 3, ''],
    [90, 6, ''],
    [110, 6, 'workTime'],
    [220, 9.9, 'workTime'],
    [220, 10, ''],
  ])(
    'scales the least time to the dialog: %i words in %d s give "%s"',
    (read, workSeconds, rule) => {
      expect(fired([response({ workSeconds })], { words: new Map([[1, read]]) })).toEqual([rule]);
    },
  );

  it('keeps a fixed minimum as a setting', () => {
    const responses = [response({ workSeconds: 6 }), response({ workSeconds: 10 })];
    expect(fired(responses, {}, { workTime: { minSeconds: 10 } })).toEqual(['workTime', '']);
  });

  it('does not drop only the long dialogs of a HIT whose time is shared', () => {
    const hit = [1, 2].map((dialog) => response({ id: 900, dialog, workSeconds: 7 }));
    const words = new Map([
      [1, 200],
      [2, 20],
    ]);
    expect(fired(hit, { words })).toEqual(['', '']);
  });

  it('follows the settings', () => {
    const responses = [response({ workSeconds: 15 }), response({ rejected: true })];
    expect(fired(responses, {}, { workTime: { minSeconds: 20 }, rejected: false })).toEqual([
      'workTime',
      '',
    ]);
  });

  it('judges reading by each dialog’s own time, or by the whole HIT where time is shared', () => {
    const words = new Map([
      [1, 600],
      [2, 20],
    ]);
    const hit = (id: number, ...times: number[]) =>
      times.map((workSeconds, at) => response({ id, dialog: at + 1, workSeconds }));
    expect(fired([...hit(901, 20, 21), ...hit(902, 20, 20)], { words })).toEqual([
      'readingSpeed',
      '',
      '',
      '',
    ]);
  });
});

describe('rules on the rater', () => {
  const gold = new Map([
    ['success', new Map([1, 5, 1, 5].map((answer, dialog) => [dialog, answer]))],
  ]);
  const rate = (rater: number, ...answers: number[]) =>
    answers.map((success, dialog) => response({ rater, dialog, answers: { success } }));

  it.each([
    [[2, 4, 2, 4, 3], ''],
    [[3, 3, 1, 5, 3], ''],
    [[3, 3, 3, 5, 3], 'goldAccuracy'],
    [[5, 1], ''],
  ])('on gold, %j gives "%s"', (answers, rule) => {
    expect(new Set(fired(rate(1, ...answers), { gold }))).toEqual(new Set([rule]));
  });

  const crowd = (answers: number[]) => [1, 2, 3].flatMap((rater) => rate(rater, ...answers));

  it('excludes one answer throughout where others tell the dialogs apart', () => {
    const honest = crowd([1, 5, 2, 4, 3, 5, 1, 2, 4, 5]);
    expect(fired([...rate(9, ...Array(10).fill(5)), ...honest])).toEqual([
      ...Array(10).fill('sameAnswer'),
      ...honest.map(() => ''),
    ]);
  });

  it('keeps one answer throughout where the dialogs deserve it, or nobody else saw them', () => {
    const topMarks = rate(9, ...Array(20).fill(5));
    const skewed = crowd([...Array(18).fill(5), 4, 5, 1, 2]);
    expect(fired([...topMarks, ...skewed]).join('')).toBe('');
    expect(fired(topMarks).join('')).toBe('');
  });

  it('keeps a rater whose gold answers are right against three lay raters', () => {
    const truth = Array.from({ length: 30 }, (_, dialog) => [1, 5, 2, 4, 5][dialog % 5]);
    const responses = [...rate(9, ...truth), ...crowd(truth.map((_, at) => [5, 4, 1, 2][at % 4]))];
    // Only the expert saw the gold dialogs, so the lay raters pass.
    const tested = truth
      .slice(0, 10)
      .map((success, at) => response({ rater: 9, dialog: 100 + at, answers: { success } }));
    const known = new Map(tested.map(({ dialog }, at) => [dialog, truth[at]]));
    const all = [...tested, ...responses];
    expect(fired(all)[0]).toBe('uninformative');
    expect(fired(all, { gold: new Map([['success', known]]) }).join('')).toBe('');
  });

  it('gives a rater one voice on a dialog: their first that passes', () => {
    const tries = [1, 30, 40].map((workSeconds) => response({ rater: 1, workSeconds }));
    expect(fired([...tries, response(), response()])).toEqual(['workTime', '', 'repeat', '', '']);
  });
});

it('runs a rule of the user’s own, and lets overrides outrank every rule', () => {
  const noFives = responseRule('noFives', ({ answers }) =>
    answers.get('success') === 5 ? { reason: 'gave a five', evidence: { answer: 5 } } : undefined,
  );
  const [five, fast, fine] = [
    response({ answers: { success: 5 } }),
    response({ workSeconds: 1 }),
    response(),
  ];
  const verdicts = applyRules(
    workOf([five, fast, fine]),
    rulesFor(ruleLimits(), [noFives]),
    new Map([
      [fast, { decision: 'use' }],
      [fine, { decision: 'exclude', note: 'a colleague' }],
    ]),
  );
  expect(verdicts.get(five)).toEqual([
    { rule: 'noFives', reason: 'gave a five', evidence: { answer: 5 } },
  ]);
  expect(verdicts.has(fast)).toBe(false);
  expect(verdicts.get(fine)).toMatchObject([{ rule: 'override', reason: 'a colleague' }]);
});
