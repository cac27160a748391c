import { expect, test } from 'vitest';
import { checkQuestionnaire } from './check-questionnaire.ts';

const check = (question) =>
  checkQuestionnaire({ id: 'q', target: 'a', questions: [{ id: 'a', prompt: '?', ...question }] });
const ordinal = (...labels) => ({
  type: 'ordinal',
  options: labels.map((label, at) => ({ value: at + 1, label })),
});

test.each([
  ordinal('Excellent', 'Fair', 'Very poor'),
  ordinal('sehr gut', 'befriedigend', 'mangelhaft'),
  ordinal('Very satisfied', 'Neutral', 'Not at all satisfied'),
  { type: 'interval', min: 1, max: 3, prompt: 'Grade the call (1 = best, 3 = worst)' },
])('a scale whose best answer is the lowest needs goodUpTo: %#', (question) => {
  expect(() => check({ ...question, goodFrom: 3 })).toThrow('goodUpTo is needed in place of');
  expect(() => check(question)).toThrow('1 is worded as the best answer');
  expect(check({ ...question, goodUpTo: 1 }).questions[0].goodUpTo).toBe(1);
});

test('goodUpTo is refused where the highest answer is the best', () => {
  expect(() => check({ ...ordinal('Bad', 'Good'), goodUpTo: 1 })).toThrow('give goodFrom instead');
});

test('agreement can be either end, as a statement can be praise or blame', () => {
  const question = ordinal('Strongly agree', 'Neutral', 'Strongly disagree');
  expect(check({ ...question, goodFrom: 3 }).questions[0].goodFrom).toBe(3);
  expect(() => check({ ...question, goodFrom: 3, goodUpTo: 1 })).toThrow('cannot go with');
});
