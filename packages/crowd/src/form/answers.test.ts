import type { Question } from '@dialometer/core/questionnaire';
import { describe, expect, it } from 'vitest';
import { MAX_TEXT_LENGTH, readAnswers } from './answers.ts';
import { fieldsOf } from './fields.ts';

const options = [1, 2, 3].map((value) => ({ value, label: `level ${value}` }));
const questions: Question[] = [
  { id: 'quality', prompt: 'Quality?', type: 'ordinal', options },
  {
    id: 'cause',
    prompt: 'Cause?',
    type: 'nominal',
    options: ['1', 'other'].map((value) => ({ value, label: value })),
  },
  { id: 'share', prompt: 'Share?', type: 'interval', min: 0, max: 1 },
  { id: 'note', prompt: 'Note?', type: 'text' },
];
const plain = fieldsOf(questions, { dialogId: 71, position: 1, attentionCheck: false });

describe('readAnswers', () => {
  it('gives each answer the type of its question', () => {
    const posted = { d2q1: '3', d2q2: '1', d2q3: '0', d2q4: ' two\r\nlines\0 ', d1q1: '1' };
    const { answers, problems, check } = readAnswers(plain, posted);
    expect(answers.map(({ answer }) => answer)).toEqual([3, '1', 0, 'two\nlines\uFFFD']);
    expect([problems.size, check]).toEqual([0, undefined]);
  });

  it('tells missing answers from invalid ones, and lets a text question stay empty', () => {
    const { answers, problems } = readAnswers(plain, { d2q1: '1|2', d2q3: '1.5' });
    expect(answers).toEqual([]);
    expect(Object.fromEntries(problems)).toEqual({
      d2q1: 'invalid',
      d2q2: 'missing',
      d2q3: 'invalid',
    });
  });

  it.each([
    ['7,5', 7.5],
    ['７．５', 7.5],
    ['0,125', 0.125],
    ['1,250', undefined],
    ['0x10', undefined],
    ['7,5,1', undefined],
  ])('reads the number %s as %s', (text, number) => {
    const question = { id: 'cost', prompt: 'Cost?', type: 'interval', min: 0, max: 5000 } as const;
    expect(readAnswers([{ name: 'q', question }], { q: text }).answers[0]?.answer).toBe(number);
  });

  it('does not cut a long text short', () => {
    const { problems } = readAnswers(plain, { d2q4: 'x'.repeat(MAX_TEXT_LENGTH + 1) });
    expect(problems.get('d2q4')).toBe('invalid');
  });
});

describe('an attention check', () => {
  const checked = (dialogId: number) =>
    fieldsOf(questions, { dialogId, position: 0, attentionCheck: true });
  const checkOf = (dialogId: number) => checked(dialogId).find((field) => field.instructed)!;

  it('has a name like any other field, and varies in place and answer', () => {
    expect(checked(5).map(({ name }) => name)).toEqual(['d1q1', 'd1q2', 'd1q3', 'd1q4', 'd1q5']);
    const checks = Array.from({ length: 40 }, (_, dialogId) => checkOf(dialogId));
    expect(new Set(checks.map(({ name }) => name)).size).toBe(4);
    expect(new Set(checks.map(({ instructed }) => instructed)).size).toBe(3);
  });

  it('is passed only by the answer that it names, and is no rating', () => {
    const { name, question, instructed } = checkOf(5);
    expect(question.prompt).toContain(`“level ${instructed}”`);
    const readings = [`${instructed}`, `${((instructed as number) % 3) + 1}`, undefined].map(
      (answer) => readAnswers(checked(5), { [name]: answer }),
    );
    expect(readings.map(({ check }) => check)).toEqual(['passed', 'failed', 'failed']);
    expect(readings.flatMap(({ answers }) => answers)).toEqual([]);
  });
});
