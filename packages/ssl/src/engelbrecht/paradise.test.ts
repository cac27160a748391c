import { expect, it } from 'vitest';
import { fitParadise } from './paradise.ts';

/** The columns are task success, turns, words in a system turn, canned share and failed parses. */
const examples = Array.from({ length: 30 }, (_, i) => {
  const [turns, words] = [4 + (i % 7), 5 + ((i * i) % 11)];
  const rating = 4 - 0.3 * turns + 0.1 * words + ((i * 5) % 4) / 2;
  const values = Float32Array.of(Number.NaN, turns, words, 1, 2 * turns);
  return { values, system: 'a', rating, good: rating > 3 };
});

it("matches statsmodels' OLS on standardised columns", () => {
  const { terms, rSquared, adjustedRSquared } = fitParadise(examples);
  expect([rSquared, adjustedRSquared]).toEqual([
    expect.closeTo(0.57769, 4),
    expect.closeTo(0.5464, 4),
  ]);
  expect(terms).toMatchObject([
    {
      parameter: 'turns',
      coefficient: expect.closeTo(-0.67234, 4),
      standardError: expect.closeTo(0.12532, 4),
      p: expect.closeTo(0.0000114, 6),
    },
    {
      parameter: 'words_per_system_turn',
      coefficient: expect.closeTo(0.39944, 4),
      standardError: expect.closeTo(0.12532, 4),
      p: expect.closeTo(0.0036109, 6),
    },
  ]);
});

it('says why it left a parameter out', () => {
  expect(fitParadise(examples).leftOut.slice(0, 3)).toEqual([
    { parameter: 'task_success', reason: 'not in the log' },
    { parameter: 'canned_share', reason: 'never varies' },
    { parameter: 'parsing_failed', reason: 'follows from others' },
  ]);
  expect(fitParadise(examples.slice(0, 9)).leftOut[1]).toEqual({
    parameter: 'words_per_system_turn',
    reason: 'too few labels',
  });
});
