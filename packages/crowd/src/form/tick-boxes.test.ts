import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { expect, it } from 'vitest';
import { postedAnswer, readAnswers } from './answers.ts';
import { questions } from './questions.ts';

const field = { name: 'q', question: builtInQuestionnaire('agent')!.questions.at(-1)! };

it('reads ticked boxes as one answer, shows them again, and takes none as no answer', () => {
  const posted = { qo7: 'on', qo2: 'on' };
  expect(readAnswers([field], posted).answers[0]?.answer).toBe('false; loop');
  expect(postedAnswer(field, 'false; loop')).toEqual(posted);
  expect(`${questions([field], {}, { posted })}`.match(/\w+(?=" checked)/g)).toEqual([
    'qo2',
    'qo7',
  ]);
  expect(readAnswers([field], { q: 'typed' })).toMatchObject({ answers: [], problems: new Map() });
});
