import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { expect, it } from 'vitest';
import { answerTo } from './answers.ts';

const wrong = builtInQuestionnaire('agent')!.questions.at(-1)!;

it.each([
  'loop; tool',
  'Tool|LOOP',
  'A tool failed,It went in circles',
  '{"choices": ["tool", "loop"]}',
  '["tool", "loop", "tool"]',
])('reads a multiple choice from %j', (cell) => {
  expect(answerTo(wrong, cell)).toBe('loop; tool');
});

it('takes an empty cell as nothing ticked, and refuses what is no option', () => {
  for (const cell of ['', null, [], 'NA']) expect(answerTo(wrong, cell)).toBeUndefined();
  expect(() => answerTo(wrong, 'loop; slow')).toThrow('"slow" is not an option');
});
