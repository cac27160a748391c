import { seededRandom } from '@dialometer/core/random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean } from '../mean.ts';
import { coordinatedSample, equalAllocation } from './allocation.ts';
import { binnedBy, goodnessOfFit, pValueOf } from './goodness-of-fit.ts';
import { criticalValue, differenceOf, intervalOf, wilson } from './intervals.ts';
import { domainOf, meanEstimator } from './sample-mean.ts';
import { furtherSample } from './sample-size.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const widthOf = ({ low, high }) => high - low;

/** A dialog without a value is unrated. */
function dialog(value, more = {}) {
  const ratings = value === undefined ? [] : [{ value, rater: more.rater }];
  return {
    weight: 1,
    expansion: ratings.length,
    ratings,
    otherRatings: [],
    isLost: false,
    ...more,
  };
}
const plain = (good, size, more = () => ({})) =>
  times(size, (n) => dialog(Number(n < good), more(n)));

function meansOf(...groups) {
  const predictionOf = 'predicted' in groups[0][0] ? ({ predicted }) => predicted : undefined;
  const estimate = meanEstimator(groups, { ofRating: Number, predictionOf });
  return groups.map((group) => estimate(domainOf(group)).mean);
}
const intervalFor = (dialogs) => intervalOf(meansOf(dialogs)[0]);
const gapOf = (first, second) => differenceOf(...meansOf(first, second), criticalValue());

describe('independent dialogs', () => {
  // Newcombe (1998), "Two-sided confidence intervals for the single proportion", Table II.
  test.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
  ])('%i of %i has Wilson’s interval', (good, size, low, high) => {
    expect(intervalFor(plain(good, size))).toMatchObject({
      low: expect.closeTo(low, 4),
      high: expect.closeTo(high, 4),
    });
  });

  // Newcombe (1998), "Interval estimation for the difference between independent proportions".
  test('a difference has Mee’s interval', () => {
    expect(gapOf(plain(56, 70), plain(48, 80)).value).toMatchObject({
      low: expect.closeTo(0.0533, 3),
      high: expect.closeTo(0.3377, 3),
    });
  });

  test('three bad dialogs in fifty leave room for 98%, which Wilson’s interval does not', () => {
    expect(wilson(47 / 50, 50).high).toBeLessThan(0.98);
    expect(intervalFor(plain(47, 50)).high).toBeGreaterThan(0.98);
  });

  test('ten comparisons have the tabulated critical value', () => {
    expect(criticalValue(10)).toBeCloseTo(2.8, 2);
  });

  test('strata count by their size, whatever their sampling rate', () => {
    const dialogs = [...plain(40, 40), ...plain(0, 10, () => ({ expansion: 12 }))];
    expect(intervalFor(dialogs).estimate).toBeCloseTo(0.25);
  });
});

describe('with a model', () => {
  function population(random, share, sampled) {
    return times(600, (n) => {
      const good = Number(random.uniform() < share);
      const predicted = 0.5 + 0.3 * good + 0.2 * random.uniform();
      return dialog(n < sampled ? good : undefined, { predicted });
    });
  }

  test('its bias is corrected, and the interval is narrower and holds', () => {
    const intervals = times(200, (seed) => intervalFor(population(seededRandom(seed), 0.3, 80)));
    expect(mean(intervals.map(({ estimate }) => estimate))).toBeCloseTo(0.3, 1.7);
    expect(mean(intervals.map(({ low, high }) => +(low < 0.3 && 0.3 < high)))).toBeGreaterThan(
      0.92,
    );
    expect(mean(intervals.map(widthOf))).toBeLessThan(0.8 * widthOf(wilson(0.3, 80)));
  });

  test('it cannot raise the bound of a sample that is all good', () => {
    expect(intervalFor(population(seededRandom(1), 1, 50))).toEqual(wilson(1, 50));
  });

  test('with every dialog rated, it changes nothing', () => {
    const dialogs = population(seededRandom(1), 0.3, 600);
    const share = mean(dialogs.map(({ ratings }) => ratings[0].value));
    expect(intervalFor(dialogs).low).toBeCloseTo(wilson(share, 600).low, 9);
  });

  test('any sample gives ordered bounds', () => {
    const unit = fc.double({ min: 0, max: 1, noNaN: true });
    const code = fc.option(fc.nat(3), { nil: undefined });
    const more = fc.record({ predicted: unit, user: code, task: code, rater: code });
    const dialogs = fc.array(fc.tuple(unit, more), { minLength: 1, maxLength: 30 });
    const property = fc.property(dialogs, dialogs, (...samples) => {
      const groups = samples.map((sample) => sample.map((each) => dialog(...each)));
      const gap = gapOf(...groups);
      for (const { estimate, low, high } of [
        intervalFor(groups[0]),
        ...(gap.defined ? [gap.value] : []),
      ]) {
        expect(low).toBeLessThanOrEqual(estimate + 1e-9);
        expect(high).toBeGreaterThanOrEqual(estimate - 1e-9);
        expect(high).toBeGreaterThan(low);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('users and tasks', () => {
  test('a user’s identical dialogs count as one', () => {
    const repeated = plain(300, 1000, (n) => ({ user: Math.floor(n / 5) }));
    expect(widthOf(intervalFor(repeated)) / widthOf(wilson(0.3, 200))).toBeCloseTo(1, 1);
  });

  test('shared tasks give the paired interval, which rests on the pairs that disagree', () => {
    const first = times(1000, (task) => dialog(Number(task < 500), { task }));
    const second = times(1000, (task) => dialog(Number(task >= 60 && task < 540), { task }));
    const wald = 2 * criticalValue() * Math.sqrt((0.1 - 0.02 ** 2) / 1000);
    expect(widthOf(gapOf(first, second).value) / wald).toBeCloseTo(1, 1);
  });
});

describe('raters', () => {
  const by = (rater, good, size) => plain(good, size, () => ({ rater }));

  test('one rater, or the same mix of raters, changes nothing', () => {
    const unknown = gapOf(plain(50, 100), plain(40, 100)).value;
    expect(gapOf(by(1, 50, 100), by(1, 40, 100)).value.low).toBeCloseTo(unknown.low, 6);
    const mixed = gapOf([...by(1, 35, 50), ...by(2, 15, 50)], [...by(1, 30, 50), ...by(2, 10, 50)]);
    expect(mixed.value.low).toBeCloseTo(unknown.low, 6);
  });

  test('an uneven mix of a harsh and a lenient rater is evened out', () => {
    const { value } = gapOf(
      [...by(1, 280, 400), ...by(2, 30, 100)],
      [...by(1, 70, 100), ...by(2, 120, 400)],
    );
    expect(value.estimate).toBeCloseTo(0, 2);
  });

  test('systems with different raters are not compared, unless both had a crowd', () => {
    expect(gapOf(by(1, 70, 100), by(2, 30, 100)).defined).toBe(false);
    const crowd = (good, first) => plain(good, 100, (n) => ({ rater: first + (n % 20) }));
    expect(gapOf(crowd(70, 0), crowd(30, 20)).value.low).toBeGreaterThan(0.2);
  });
});

describe('the test of a random sample', () => {
  const dialogs = times(1000, (n) => ({ n, user: Math.floor(n / 8) }));
  const pOf = (sample) =>
    pValueOf(
      goodnessOfFit(
        binnedBy(dialogs, sample.length, ({ n }) => n),
        (each) => sample.includes(each),
      ),
    );

  test('has the tabulated tail', () => {
    expect(pValueOf({ statistic: 21.666, degreesOfFreedom: 9 })).toBeCloseTo(0.01, 3);
  });

  test('passes whole users drawn at random, and fails one half', () => {
    const ps = times(40, (seed) => {
      const users = seededRandom(seed).sample(times(125, Number), 25);
      return pOf(dialogs.filter(({ user }) => users.includes(user)));
    });
    expect(Math.min(...ps)).toBeGreaterThan(0.001);
    expect(pOf(seededRandom(1).sample(dialogs.slice(0, 500), 100))).toBeLessThan(1e-6);
  });
});

describe('drawing and planning', () => {
  test('gives what a small system cannot take to the others', () => {
    expect(equalAllocation([100, 3, 100], 24)).toEqual([10, 3, 11]);
  });

  test('a few broad tasks are all drawn from, and equally in each system', () => {
    const pool = (system) => [
      { drawn: 0, items: times(300, (n) => ({ system, task: `t${n % 3}` })) },
    ];
    const sets = coordinatedSample([pool('a'), pool('b')], 60, seededRandom(1));
    expect(new Set(sets.map(([{ task }]) => task)).size).toBe(3);
    for (const [first, second] of sets) expect(first.task).toBe(second.task);
  });

  test('asks for the smallest sample that gives the width, or for more than there is', () => {
    const size = furtherSample([{ dialogs: 5000, sampled: 0, undrawn: 5000 }], 0.1);
    expect(widthOf(wilson(0.5, size))).toBeLessThanOrEqual(0.1);
    expect(widthOf(wilson(0.5, size - 1))).toBeGreaterThan(0.1);
    expect(furtherSample([{ dialogs: 100, sampled: 0, undrawn: 100 }], 0.1)).toBe(101);
  });
});
