import { expect, test } from 'vitest';
import { dialogsOf } from './population.ts';
import { scoreQuestion, scoreUnasked } from './score-question.ts';
import { stratify } from './strata.ts';

const systems = ['v10', 'v2', 'v2', 'a', 'v10', 'v2'];
const blank = systems.map(() => null);
const population = {
  ids: [...systems.keys()],
  systems,
  users: blank,
  tasks: blank,
  starts: blank,
  turns: systems.map(() => 2),
  meta: new Map(),
};
const options = [0, 1].map((value) => ({ value, label: `${value}` }));
const target = { id: 'target', prompt: 'Good?', type: 'ordinal', options, goodFrom: 1 };

test.each([
  { type: 'ordinal', options, goodFrom: 1 },
  { type: 'ordinal', options, about: 'turn' },
  { type: 'pointer' },
  { type: 'preference' },
])('a question that nobody was asked has the scores of unrated dialogs: %j', (kind) => {
  const predictions = { ids: [], pGood: [], ratings: [] };
  const dialogs = dialogsOf(population)({ ratings: [], drawn: [], predictions });
  stratify(dialogs, [], population);
  const question = { id: 'other', prompt: 'Good?', ...kind };
  expect(scoreUnasked(question, scoreQuestion(target, dialogs))).toEqual(
    scoreQuestion(question, dialogs),
  );
});
