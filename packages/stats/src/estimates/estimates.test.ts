import { sumOf } from '@dialometer/core/collections';
import { type Random, seededRandom } from '@dialometer/core/random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean } from '../mean.ts';
import { equalAllocation } from './allocation.ts';
import { commonRateOf } from './common-rate.ts';
import { criticalValue, differenceOf, intervalOf, wilson } from './measurement.ts';
import type { Cell, Unit } from './sample.ts';
import { furtherSample } from './sample-size.ts';
import { borrowStrength } from './shrinkage.ts';
import { measure, surveyOf } from './survey.ts';

const HUGE = 1e12;

const unit = (value: number | undefined, rest: Partial<Unit> = {}): Unit => ({
  weight: 1,
  predicted: 0,
  value,
  drawn: true,
  pickedBefore: false,
  ...rest,
});

const units = (good: number, count: number, rest?: Partial<Unit>) =>
  Array.from({ length: count }, (_, index) => unit(Number(index < good), rest));

function cell(stratum: string, dialogs: number, units: Unit[], predicted = 0): Cell {
  return { stratum, dialogs, weight: dialogs, predicted, units };
}

const measured = (...cells: Cell[]) => measure(surveyOf(cells), cells)!;
const plain = (good: number, count: number) => measured(cell('a', HUGE, units(good, count)));

describe('without a model', () => {
  // Newcombe 1998, "Two-sided confidence intervals for the single proportion", Table II.
  test.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [1, 29, 0.0061, 0.1718],
  ])('%i of %i has the published Wilson interval', (good, count, low, high) => {
    expect(intervalOf(plain(good, count))).toEqual({
      estimate: expect.closeTo(good / count, 9),
      low: expect.closeTo(low, 4),
      high: expect.closeTo(high, 4),
    });
  });

  // Newcombe 1998, "Interval estimation for the difference between independent proportions".
  test.each([
    [56, 70, 48, 80, 0.0533, 0.3377],
    [9, 10, 3, 10, 0.1821, 0.837],
    [0, 10, 0, 20, -0.1611, 0.2775],
  ])("%i/%i minus %i/%i is close to Mee's published interval", (a, m, b, n, low, high) => {
    expect(differenceOf(plain(a, m), plain(b, n), criticalValue())).toMatchObject({
      low: expect.closeTo(low, 2),
      high: expect.closeTo(high, 2),
    });
  });

  test('a sample that is all good allows for all dialogs being good', () => {
    for (let count = 1; count < 40; count++) {
      expect(intervalOf(measured(cell('a', 79, units(count, count))))).toMatchObject({
        estimate: 1,
        high: 1,
      });
    }
  });

  test('ten comparisons have the tabulated critical value', () => {
    expect(criticalValue(10)).toBeCloseTo(2.8, 2);
  });

  test('strata count by their size, whatever their sampling rate and response', () => {
    const unrated = [unit(undefined), unit(undefined)];
    const { estimate } = measured(
      cell('a', 900, [...units(9, 10), ...unrated]),
      cell('b', 100, units(5, 50)),
    );
    expect(estimate).toBeCloseTo(0.9 * 0.9 + 0.1 * 0.1);
  });

  test('a stratum without a rating could be anything', () => {
    const { low, high } = intervalOf(
      measured(cell('a', HUGE, units(500, 1000)), cell('b', HUGE, [unit(undefined)])),
    );
    expect([low, high]).toEqual([expect.closeTo(0.235, 2), expect.closeTo(0.765, 2)]);
  });

  test('dialogs that were picked before do not swamp an unfinished batch', () => {
    const picked = units(0, 30, { pickedBefore: true });
    const waiting = Array.from({ length: 63 }, () => unit(undefined));
    expect(measured(cell('a', 1000, [...picked, ...waiting]))).toBeUndefined();
    expect(measured(cell('a', 1000, [...picked, ...waiting, ...units(7, 7)])).estimate).toBeCloseTo(
      0.7,
    );
  });
});

describe('with a model', () => {
  type Model = (chance: number, random: Random) => number;

  /** 1,500 samples of 60 from two strata that differ in size and quality. */
  function simulate(model: Model) {
    const random = seededRandom(7);
    const strata = [3000, 1000].map((size, index) =>
      Array.from({ length: size }, () => {
        const chance = 1 / (1 + Math.exp(index - 1 + 3 * random.normal()));
        return unit(Number(random.uniform() < chance), { predicted: model(chance, random) });
      }),
    );
    const truth = mean(strata.flat().map(({ value }) => value!));
    const predicted = strata.map((all) => mean(all.map((each) => each.predicted)));
    const intervals = Array.from({ length: 1500 }, () => {
      const drawn = (all: Unit[]) => Array.from({ length: 30 }, () => random.pick(all));
      const cells = strata.map((all, at) => cell(`${at}`, all.length, drawn(all), predicted[at]));
      return intervalOf(measured(...cells));
    });
    return {
      coverage: mean(intervals.map(({ low, high }) => Number(low <= truth && truth <= high))),
      width: mean(intervals.map(({ low, high }) => high - low)),
      bias: mean(intervals.map(({ estimate }) => estimate - truth)),
    };
  }

  const humansAlone = simulate(() => 0);

  test.each<[string, Model, number]>([
    ['calibrated', (chance) => chance, 0.8],
    ['far too kind', (chance) => 0.4 + 0.6 * chance, 0.85],
    ['pure noise', (_, random) => random.below(2), 1.01],
    ['the wrong way round', (chance) => 1 - chance, 1.01],
  ])('that is %s, intervals hold', (_, model, widthRatio) => {
    const { coverage, width, bias } = simulate(model);
    expect(coverage).toBeGreaterThan(0.925);
    expect(Math.abs(bias)).toBeLessThan(0.01);
    expect(width / humansAlone.width).toBeLessThan(widthRatio);
  });

  test('any sample gives ordered bounds that the known labels allow', () => {
    const share = fc.double({ min: 0, max: 1, noNaN: true });
    const dialog = fc.record({
      weight: fc.integer({ min: 1, max: 9 }),
      predicted: share,
      value: fc.option(fc.oneof(fc.constantFrom(0, 1), share), { nil: undefined }),
      drawn: fc.boolean(),
      pickedBefore: fc.boolean(),
    });
    const property = fc.property(
      fc.array(fc.array(dialog, { minLength: 1 }), { minLength: 1 }),
      (strata) => {
        const cells = strata.map((all, at) => ({
          ...cell(`${at % 3}`, all.length, all, mean(all.map(({ predicted }) => predicted))),
          weight: sumOf(all, ({ weight }) => weight),
        }));
        const survey = surveyOf(cells);
        for (const part of borrowStrength(
          [cells, ...cells.map((one) => [one])].map((some) => measure(survey, some)),
        )) {
          if (!part) continue;
          const { low, estimate, high } = intervalOf(part);
          expect(
            part.least <= low && low <= estimate && estimate <= high && high <= part.most,
          ).toBe(true);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('one rate for all strata', () => {
  const rateOf = (...split: number[]) =>
    commonRateOf(split.map((sampled) => ({ dialogs: 1000, sampled })));

  test('is accepted only where chance explains the split', () => {
    expect(rateOf(3, 0, 5, 2, 4, 1)).toBe(15 / 6000);
    // Pearson's statistic is 6.00 and 7.35, and the tabulated limit is 6.63.
    expect([rateOf(18, 6), rateOf(18, 5)]).toEqual([0.012, undefined]);
    expect(rateOf(0, ...Array(10).fill(15))).toBeUndefined();
    expect(rateOf(2, 0)).toBeUndefined();
  });

  test('is left aside where every stratum has labels enough for its own', () => {
    expect(rateOf(20, 10)).toBeUndefined();
  });

  test('30 labels among 11 strata that differ give intervals that hold, as narrow as Wilson’s', () => {
    const random = seededRandom(3);
    const shares = Array.from({ length: 11 }, (_, at) => 0.3 + 0.04 * at);
    const intervals = Array.from({ length: 1000 }, () => {
      const drawn = shares.map((): Unit[] => []);
      for (let count = 0; count < 30; count++) {
        const at = random.below(11);
        drawn[at]!.push(unit(Number(random.uniform() < shares[at]!)));
      }
      const commonRate = rateOf(...drawn.map(({ length }) => length));
      const cells = drawn.map((own, at) => ({ ...cell(`${at}`, 1000, own), commonRate }));
      return intervalOf(measured(...cells));
    });
    const { low, high } = wilson(0.5, 30);
    expect(
      mean(intervals.map((each) => Number(each.low < 0.5 && 0.5 < each.high))),
    ).toBeGreaterThan(0.93);
    expect(mean(intervals.map((each) => each.high - each.low))).toBeLessThan(high - low);
  });

  test('gives a stratum without a label no measurement of its own', () => {
    const cells = [units(2, 3), units(1, 2), []].map((own, at) => ({
      ...cell(`${at}`, 1000, own),
      commonRate: 5 / 3000,
    }));
    expect(measure(surveyOf(cells), cells)).toMatchObject({ coverage: 1 });
    expect(measure(surveyOf(cells), cells.slice(2))).toBeUndefined();
  });
});

describe('borrowing strength', () => {
  const others = [plain(5, 10), plain(6, 10), plain(5, 10), plain(4, 10)];

  test('moves the estimate of a small sample, and leaves its interval', () => {
    const improved = intervalOf(borrowStrength([plain(3, 3), ...others])[0]!);
    expect(improved.estimate).toBeLessThan(0.8);
    expect(improved.low).toBe(intervalOf(plain(3, 3)).low);
  });

  test('leaves a well-measured outlier where it is', () => {
    expect(borrowStrength([plain(180, 200), ...others])[0]!.estimate).toBeCloseTo(0.9, 1.7);
  });
});

describe('planning', () => {
  const fresh = (dialogs: number) => [{ dialogs, sampled: 0, undrawn: dialogs }];

  test('asks for the smallest sample that gives the width', () => {
    const needed = furtherSample(fresh(1e9), 0.1);
    const widthAt = (size: number) => 2 * (wilson(0.5, size).high - 0.5);
    expect([widthAt(needed) <= 0.1, widthAt(needed - 1) <= 0.1]).toEqual([true, false]);
    // Krejcie and Morgan (1970) give 278 for the normal interval.
    expect(furtherSample(fresh(1000), 0.1)).toBe(276);
  });

  test('says when the undrawn dialogs are too few', () => {
    expect(furtherSample([{ dialogs: 100, sampled: 5, undrawn: 10 }], 0.1)).toBe(11);
  });

  test('gives what a small system cannot take to the others', () => {
    expect(equalAllocation([500, 3, 40], 30)).toEqual([14, 3, 13]);
    expect(equalAllocation([2, 0, 3], 30)).toEqual([2, 0, 3]);
  });
});
