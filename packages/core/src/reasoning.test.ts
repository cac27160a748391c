import { expect, test } from 'vitest';
import { splitReasoning } from './reasoning.ts';

test.each([
  ['<think>Is `a` it?</think>\nYes.', 'Yes.', ['Is `a` it?']],
  ['Hm, `x`.</think> Yes.', 'Yes.', ['Hm, `x`.']],
  ['One. <Scratchpad>a</scratchpad> Two. <thinking>cut o', 'One. Two.', ['a', 'cut o']],
  ['<think></think>Close with `</think>`.', 'Close with `</think>`.', []],
])('separates %j', (text, speech, thoughts) => {
  expect(splitReasoning(text)).toEqual({ speech, thoughts });
});

test.each([
  'Ask it to use `<thinking>` tags. Then parse the rest.',
  'Use this:\n```xml\n<reasoning>why</reasoning>\n<answer>4</answer>\n```\n',
  'Cut at `</think>`.',
])('leaves the tags in the code of %j', (text) => {
  expect(splitReasoning(text)).toEqual({ speech: text, thoughts: [] });
});
