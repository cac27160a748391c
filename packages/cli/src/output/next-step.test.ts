import { nextStep } from '@dialometer/pipeline/status/next-step';
import { expect, test } from 'vitest';
import { argumentsOf } from './wording.ts';

const system = (name, rated) => ({ system: name, dialogs: 500, rated });
const batch = {
  batch: 2,
  platform: 'prolific',
  state: 'open',
  places: 30,
  finished: 30,
  unpaid: 0,
  paid: true,
};
const done = {
  corpus: 'calls',
  dialogs: 1000,
  systems: [system('v1', 50), system('v2', 50)],
  questionnaire: { id: 'mine', version: 1, target: 'success' },
  ratings: 300,
  batches: [],
  learnable: true,
  undersampled: [],
  validation: { stale: false },
  model: { stale: false, newDialogs: 0 },
};

test.each([
  [
    { ratings: 0, validation: null, model: null, systems: [system('v1', 0)] },
    'hits:publish --sample 100',
  ],
  [{ batches: [{ ...batch, paid: false, finished: 3 }] }, 'serve'],
  [{ batches: [{ ...batch, finished: 3 }] }, 'hits:status --batch 2'],
  [{ validation: null }, 'labels:validate'],
  [{ validation: { stale: true } }, 'labels:validate'],
  [{ batches: [{ ...batch, unpaid: 4 }] }, 'hits:review --batch 2'],
  [{ model: null }, 'ssl:autolabel'],
  [{ model: { stale: true } }, 'ssl:autolabel'],
  [{ model: null, learnable: false }, 'report --out report.html'],
  [
    { systems: [...done.systems, system('v3', 0)], undersampled: ['v3'] },
    'hits:publish --system v3 --sample 50',
  ],
  [{ model: null, systems: [system('v1', 500)] }, 'report --out report.html'],
  [{}, 'report --out report.html'],
])('after %j comes %s', (change, command) => {
  expect(argumentsOf(nextStep({ ...done, ...change }, {})).join(' ')).toBe(command);
});

test('the command names the corpus and the questionnaire where there are several', () => {
  const command = argumentsOf(
    nextStep({ ...done, model: null }, { corpus: true, questionnaire: true }),
  );
  expect(command).toEqual(['ssl:autolabel', '--corpus', 'calls', '--questionnaire', 'mine']);
});
