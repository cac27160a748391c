import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { describe, expect, it } from 'vitest';
import { agreementOf } from './agreement.ts';
import { krippendorffAlpha, reliabilityOfMean } from './coefficients.ts';
import { keepRatings, ratingTable } from './rating-table.ts';

const question: ScaledQuestion = {
  id: 'q',
  prompt: 'How good?',
  type: 'ordinal',
  options: [1, 2, 3, 4, 5].map((value) => ({ value, label: `${value}` })),
};

/** A line for each rater and a character for each dialog, with "." for no rating. */
function tableOf(...lines: string[]) {
  const rows = lines.flatMap((line, rater) =>
    [...line].flatMap((cell, dialog) =>
      cell === '.' ? [] : { dialog, rater, value: Number(cell) },
    ),
  );
  return ratingTable(question, rows);
}

describe("Krippendorff's own example", () => {
  const table = tableOf('123321412...', '1233224125.3', '.3332342251.', '12332441251.');
  const { alphaAt, alpha, pairableDialogs } = agreementOf(table);

  it('gives the published alphas, from the dialogs with two or more ratings', () => {
    expect(pairableDialogs).toBe(11);
    expect(valueOrNull(alphaAt.nominal)?.estimate).toBeCloseTo(904 / 1216, 12);
    expect(valueOrNull(alphaAt.ordinal)?.estimate).toBeCloseTo(0.8154, 4);
    expect(valueOrNull(alphaAt.interval)?.estimate).toBeCloseTo(0.8491, 4);
    expect(alpha).toEqual(alphaAt.ordinal);
  });

  it('names the most disputed dialog', () => {
    expect(agreementOf(table).disputed[0]).toEqual({ dialog: 5, answers: [1, 2, 3, 4] });
  });

  it('gives the same figures whether ratings are dropped or were never there', () => {
    const fewer = agreementOf(keepRatings(table, (at) => table.rater[at] !== 1));
    const never = agreementOf(tableOf('123321412...', '.3332342251.', '12332441251.'));
    for (const name of ['alpha', 'raw', 'fleissKappa', 'gwetAc2', 'reliability'] as const) {
      expect(valueOrNull(fewer[name])?.low).toBeCloseTo(valueOrNull(never[name])!.low, 12);
    }
  });
});

describe('awkward data', () => {
  it('has no alpha where all answers are the same, but has raw agreement', () => {
    const { alpha, fleissKappa, raw } = agreementOf(tableOf('444', '444'));
    expect(alpha).toEqual({ defined: false, reason: expect.stringContaining('no variation') });
    expect(fleissKappa.defined).toBe(false);
    expect(valueOrNull(raw)?.estimate).toBe(1);
  });

  it('has no alpha for raters with no dialog in common', () => {
    expect(agreementOf(tableOf('12..', '..34'))).toMatchObject({
      alpha: { defined: false, reason: expect.stringContaining('not computable') },
      pairableDialogs: 0,
      learnable: 'unknown',
    });
  });

  it('has no figure at all without ratings', () => {
    expect(JSON.stringify(agreementOf(tableOf()))).not.toMatch(/null|"defined":true/);
  });

  it('keeps an alpha of 0 for one disagreement in 22 ratings, beside what explains it', () => {
    const { alpha, raw, answers } = agreementOf(tableOf('33333333333', '33333333331'));
    expect(valueOrNull(alpha)?.estimate).toBeCloseTo(0, 12);
    expect(valueOrNull(raw)?.estimate).toBeCloseTo(10 / 11, 12);
    expect(answers[2]?.share).toBeCloseTo(21 / 22, 12);
  });

  it('does not clamp a negative alpha', () => {
    expect(valueOrNull(krippendorffAlpha(tableOf('12', '21')))?.estimate).toBeCloseTo(-0.5, 12);
  });

  it('is not sure of perfect agreement on a few dialogs', () => {
    expect(valueOrNull(krippendorffAlpha(tableOf('12345', '12345')))?.low).toBeLessThan(0.5);
  });

  it('counts each rating of an unknown rater, and pairs none of them', () => {
    const rows = [1, 1, 2, 2].map((value) => ({ dialog: value, value }));
    expect(agreementOf(ratingTable(question, rows))).toMatchObject({
      alpha: { value: { estimate: 1 } },
      pairs: [],
    });
  });
});

it.each([20, 200])('covers the true alpha about 19 times in 20 with %i dialogs', (dialogs) => {
  const random = seededRandom(dialogs);
  const slider: ScaledQuestion = { id: 'q', prompt: '', type: 'interval', min: -9, max: 9 };
  const trials = 400;
  let covered = 0;
  for (let trial = 0; trial < trials; trial++) {
    // Dialogs and noise vary alike, so alpha is one half.
    const rows = Array.from({ length: dialogs }, () => random.normal()).flatMap((truth, dialog) =>
      [0, 1, 2].map(() => ({ dialog, value: truth + random.normal() })),
    );
    const { low, high } = valueOrNull(krippendorffAlpha(ratingTable(slider, rows)))!;
    if (low <= 0.5 && 0.5 <= high) covered++;
  }
  expect(covered / trials).toBeGreaterThan(0.92);
  expect(covered / trials).toBeLessThan(0.99);
});

it('calls agreement learnable, or too low, only where its interval leaves no doubt', () => {
  const learnable = (times: number, ...lines: string[]) =>
    agreementOf(tableOf(...lines.map((line) => line.repeat(times)))).learnable;
  expect(learnable(1, '124', '125')).toBe('doubtful');
  expect(learnable(20, '124', '125')).toBe('yes');
  expect(learnable(100, '1155', '1515')).toBe('no');
});

it('steps reliability up by the Spearman-Brown formula', () => {
  expect(reliabilityOfMean({ estimate: 0.5, low: -0.6, high: 1 }, 3)).toEqual({
    estimate: 0.75,
    low: 0,
    high: 1,
  });
});
