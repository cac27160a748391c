import { expect, test } from 'vitest';
import { builtInQuestionnaire, DEFAULT_QUESTIONNAIRE } from './built-in-questionnaires.ts';
import { checkQuestionnaire } from './check-questionnaire.ts';

const options = (...values) => values.map((value) => ({ value, label: `${value}` }));
const scale = { id: 'q', prompt: '?', type: 'ordinal', options: options(1, 2, 3), goodFrom: 3 };
const asking = (...questions) => ({ id: 'mine', target: 'q', questions });

test.each([
  [{ id: 'mine', questions: [scale] }, 'target is missing'],
  [{ ...asking(scale), target: 'other' }, 'target "other" is not the id of a question'],
  [asking({ id: 'q', prompt: '?', type: 'text' }), 'target "q" is a text question'],
  [asking({ ...scale, type: 'likert' }), 'questions[0].type must be one of ordinal, nominal'],
  [asking({ ...scale, goodfrom: 2 }), 'questions[0].goodfrom is not a known field'],
  [
    asking({ ...scale, options: options('a', 'b') }),
    'questions[0].options[0].value must be number',
  ],
  [
    asking({ ...scale, options: options(1, 3, 3) }),
    'questions[0].options has the same value twice',
  ],
  [asking({ ...scale, goodFrom: 2.5 }), 'questions[0].goodFrom is not on the scale'],
  [asking({ ...scale, goodFrom: 1 }), 'questions[0].goodFrom is the lowest value'],
  [asking(scale, { ...scale, id: 'Q' }), 'questions[1].id "Q" is used twice'],
  [
    asking({ id: 'q', prompt: '?', type: 'interval', min: 1, max: 1 }),
    'questions[0].max must be above',
  ],
  [{ ...asking(scale), contradictions: [{ q: [1], r: [1] }] }, 'contradictions[0].r is not the id'],
])('a faulty questionnaire is refused with its file and field (%#)', (questionnaire, cause) => {
  expect(() => checkQuestionnaire(questionnaire, { file: 'mine.json' })).toThrow(
    `mine.json: ${cause}`,
  );
});

test('ordinal options are put in rising order', () => {
  const { questions } = checkQuestionnaire(asking({ ...scale, options: options(3, 1, 2) }));
  expect(questions[0].options).toEqual(options(1, 2, 3));
});

test('the default has five questions, and its target counts as good from 4', () => {
  const { questions, target } = builtInQuestionnaire(DEFAULT_QUESTIONNAIRE);
  expect(questions).toHaveLength(5);
  expect(questions.find(({ id }) => id === target)).toMatchObject({ goodFrom: 4 });
  expect(builtInQuestionnaire('overall-quality').questions).toHaveLength(1);
});
