import { advice, inWords, option, step } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { expect, test } from 'vitest';
import { describeFailure } from './failure.ts';
import { terminalWording } from './wording.ts';

test('an error keeps its next step as data, which the library and the terminal each word', () => {
  const next = step('publishHits', { systems: ["it's"], sample: 50, unsure: false });
  const error = invalid(advice`${option('budgetCents', 150)} is low`, advice`Run ${next}.`);
  expect(error.advice.remedy.steps).toEqual([next]);
  expect(error.message).toBe('`budgetCents: 150` is low');
  expect(error.remedy).toContain('Run `publishHits({"systems"');
  expect(
    describeFailure(
      error,
      terminalWording('status', () => ['--workspace', 'a b']),
    ),
  ).toBe(
    "Error: --budget 1.50 is low\nRun `dialometer hits:publish --system 'it'\\''s' --sample 50 --workspace 'a b'`.",
  );
});

test.each([
  [step('importRatings', { handPicked: true }), '`dialometer ratings:import FILE --hand-picked`'],
  [step('removeRatings', { importId: 3 }), '`dialometer ratings:remove 3`'],
  [option('map', { dialog_id: 'Call', text: 'Words' }), '--map dialog_id=Call,text=Words'],
  [option('raters'), '--rater'],
])('%j at the terminal', (part, expected) => {
  expect(inWords(advice`${part}`, terminalWording('hits:review'))).toBe(expected);
});
