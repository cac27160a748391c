import { AGGREGATOR_NAMES } from '@dialometer/core/aggregator-names';
import { type Answer, isValidAnswer, type ScaledQuestion } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { isGood, scaleOf } from '@dialometer/core/scale';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keepRatings, type RatingRow, ratingTable } from '../agreement/rating-table.ts';
import { type AggregationOptions, aggregate } from './aggregate.ts';
import { raterQualities } from './rater-quality.ts';

const optionsOf = <Value extends Answer>(...values: Value[]) =>
  values.map((value) => ({ value, label: `${value}` }));
const base = { id: 'q', prompt: 'How good?' };
const stars: ScaledQuestion = {
  ...base,
  type: 'ordinal',
  options: optionsOf(1, 2, 3, 4, 5),
  goodFrom: 4,
};
const yesNo: ScaledQuestion = { ...base, type: 'ordinal', options: optionsOf(0, 1), goodFrom: 1 };
const topic: ScaledQuestion = {
  ...base,
  type: 'nominal',
  options: optionsOf('bus', 'fare', 'map'),
};
const slider: ScaledQuestion = { ...base, type: 'interval', min: 0, max: 100, goodFrom: 50 };

const labelsOf = (
  question: ScaledQuestion,
  rows: RatingRow<number>[],
  options?: AggregationOptions<number>,
) => aggregate(ratingTable(question, rows), options).map(({ label }) => label);

const anonymous = (...dialogs: Answer[][]) =>
  dialogs.flatMap((values, dialog) => values.map((value) => ({ dialog, value })));

describe('with nothing to weigh', () => {
  it('takes the plain mean of unknown raters, and is good from the midpoint', () => {
    expect(labelsOf(stars, anonymous([3, 4], [4, 4, 1], [5, 5, 1]))).toMatchObject([
      { expected: 3.5, value: 4, good: true, tied: true },
      { expected: 3, value: 3, good: false, tied: false },
      { expected: 11 / 3, value: 4, good: true, tied: false },
    ]);
  });

  it.each([stars, slider])(
    'keeps a single rating on a $type scale, even a harsh rater’s',
    (question) => {
      const shared = [...Array(20).keys()].flatMap((dialog) =>
        [2, 4, 4].map((value, rater) => ({ dialog, rater, value })),
      );
      const found = aggregate(
        ratingTable(question, [{ dialog: 99, rater: 0, value: 3 }, ...shared]),
      );
      expect(found[0]).toMatchObject({
        ratings: 1,
        unsure: true,
        label: { value: 3, expected: 3 },
      });
    },
  );

  it('gives the majority, the mean or the median when asked', () => {
    const valueBy = (aggregator: 'majority' | 'mean' | 'median') =>
      labelsOf(stars, anonymous([1, 1, 2, 4, 5]), { aggregator })[0]?.value;
    expect([valueBy('majority'), valueBy('median'), valueBy('mean')]).toEqual([1, 2, 3]);
  });

  it('flags a tie, and breaks it the same way in any order of rows', () => {
    const rows = anonymous(['bus', 'map'], ['map'], ['fare', 'fare', 'bus'], ['map']);
    for (const order of [rows, rows.toReversed()]) {
      const found = aggregate(ratingTable(topic, order), { aggregator: 'majority' });
      expect(found.filter(({ label }) => label.tied)).toMatchObject([
        { dialog: 0, label: { value: 'map' }, unsure: true },
      ]);
    }
  });
});

describe('with known raters', () => {
  function accuracy(
    question: ScaledQuestion,
    rows: RatingRow<number>[],
    truth: Answer[],
    options = {},
  ) {
    const found = aggregate(ratingTable(question, rows), options);
    return found.filter(({ dialog, label }) => label.value === truth[dialog]).length / found.length;
  }

  /** Each rater knows the answer with their own probability, and otherwise guesses. */
  function guessingCrowd(values: Answer[], skills: number[], ratersPerDialog: number) {
    const random = seededRandom(1);
    const truth = Array.from({ length: 600 }, () => random.pick(values));
    const rows = truth.flatMap((right, dialog) =>
      random.sample([...skills.keys()], ratersPerDialog).map((rater) => ({
        dialog,
        rater,
        value: random.uniform() < skills[rater]! ? right : random.pick(values),
      })),
    );
    return { truth, rows };
  }

  it.each([
    [topic, ['bus', 'fare', 'map']],
    [yesNo, [0, 1]],
    [stars, [1, 2, 3, 4, 5]],
  ])('beats the majority where raters differ in skill (%#)', (question, values) => {
    const { rows, truth } = guessingCrowd(values, [0.9, 0.9, 0.7, 0.1, 0.1, 0.1, 0], 5);
    expect(accuracy(question, rows, truth)).toBeGreaterThan(
      accuracy(question, rows, truth, { aggregator: 'majority' }) + 0.05,
    );
  });

  it('does no harm where each rater has about two ratings', () => {
    const { rows, truth } = guessingCrowd(['bus', 'fare', 'map'], Array(1500).fill(0.6), 5);
    expect(accuracy(topic, rows, truth)).toBeGreaterThan(
      accuracy(topic, rows, truth, { aggregator: 'majority' }) - 0.015,
    );
  });

  it('takes out the leniency of raters on a slider', () => {
    const random = seededRandom(2);
    const leniency = [-15, -10, 0, 10, 15];
    const truth = Array.from({ length: 200 }, () => 30 + 40 * random.uniform());
    const rows = truth.flatMap((place, dialog) =>
      random
        .sample([...leniency.keys()], 2)
        .map((rater) => ({ dialog, rater, value: place + leniency[rater]! + 2 * random.normal() })),
    );
    const error = (aggregator: 'auto' | 'mean') =>
      labelsOf(slider, rows, { aggregator }).reduce(
        (sum, { expected }, at) => sum + Math.abs(expected! - truth[at]!),
        0,
      );
    expect(error('auto')).toBeLessThan(error('mean') / 2);
  });

  it.each([stars, yesNo])(
    'keeps apart two systems that different raters rated (%#)',
    (question) => {
      const random = seededRandom(3);
      const rows = [...Array(1000).keys()].flatMap((dialog) => {
        const place = (dialog < 500 ? 3.2 : 4.3) + 0.8 * random.normal();
        return random.sample([...Array(10).keys()], 3).map((rater) => {
          const seen = Math.max(1, Math.min(5, Math.round(place + 0.6 * random.normal())));
          return {
            dialog,
            rater: dialog < 500 ? rater : rater + 10,
            value: question === stars ? seen : Number(seen >= 4),
          };
        });
      });
      const lead = (aggregator: 'auto' | 'mean') =>
        labelsOf(question, rows, { aggregator }).reduce(
          (sum, { good }, at) => sum + Number(good) * (at < 500 ? -1 : 1),
          0,
        );
      expect(lead('auto')).toBeGreaterThan(0.9 * lead('mean'));
    },
  );

  it.each([stars, slider])('never overrules unanimous raters on a $type scale', (question) => {
    const harsh = [...Array(30).keys()].flatMap((dialog) =>
      [1, 1, 4, 4, 4].map((value, rater) => ({ dialog, rater, value: value + (dialog % 2) })),
    );
    const unanimous = [0, 1].map((rater) => ({ dialog: 99, rater, value: 2 }));
    expect(labelsOf(question, [...unanimous, ...harsh])[0]).toMatchObject({
      value: 2,
      good: false,
    });
  });

  it('learns from known answers that the minority is right', () => {
    const truth = Array.from({ length: 60 }, (_, dialog) => dialog % 2);
    const rows = truth.flatMap((right, dialog) =>
      [right, 1 - right, 1 - right].map((value, rater) => ({ dialog, rater, value })),
    );
    expect(accuracy(yesNo, rows, truth)).toBe(0);
    expect(
      accuracy(yesNo, rows, truth, { known: new Map([...truth.entries()].slice(0, 40)) }),
    ).toBe(1);
  });

  it('labels as if excluded ratings had never been given', () => {
    const { rows } = guessingCrowd([0, 1], [0.8, 0.8, 0.6, 0], 2);
    const isKept = ({ rater, dialog }: (typeof rows)[number]) => rater !== 3 && dialog % 5 > 0;
    const all = ratingTable(yesNo, rows);
    const kept = aggregate(keepRatings(all, (at) => isKept(rows[all.row[at]!]!)));
    const never = aggregate(ratingTable(yesNo, rows.filter(isKept)));
    expect(kept.map(({ label }) => label.value)).toEqual(never.map(({ label }) => label.value));
  });

  it('counts votes where there are too many raters and options to model', () => {
    const many: ScaledQuestion = { ...topic, options: optionsOf(...Array(1000).keys()) };
    const rows = [...Array(100).keys()].map((at) => ({
      dialog: at % 5,
      rater: Math.floor(at / 5),
      value: at % 5,
    }));
    expect(labelsOf(many, rows).map(({ value }) => value)).toEqual([0, 1, 2, 3, 4]);
    expect(() => labelsOf(many, rows, { aggregator: 'dawid-skene' })).toThrow('too many raters');
  });

  it('ranks raters by their agreement with the others', () => {
    const table = ratingTable(topic, guessingCrowd(['bus', 'fare', 'map'], [1, 1, 0.5, 0], 4).rows);
    const used = keepRatings(table, (at) => table.raters[table.rater[at]!]! < 2);
    const found = raterQualities(table, used).toSorted((a, b) => a.rater - b.rater);
    [1, 1, 0.5, 0].forEach((skill, rater) => {
      expect(found[rater]?.quality).toBeCloseTo(skill, 1);
    });
    expect(found[3]).toMatchObject({ ratings: 600, used: 0 });
  });
});

it('always gives a label on the scale whose parts agree with each other', () => {
  const rating = fc.record({ dialog: fc.nat(6), rater: fc.option(fc.nat(3)), choice: fc.nat(100) });
  const property = fc.property(
    fc.constantFrom(stars, yesNo, topic, slider),
    fc.constantFrom(...AGGREGATOR_NAMES),
    fc.array(rating, { maxLength: 40 }),
    (question, aggregator, ratings) => {
      const rows = ratings.map(({ choice, ...row }) => ({
        ...row,
        value:
          'options' in question
            ? question.options[choice % question.options.length]!.value
            : choice,
      }));
      const threshold = scaleOf(question)?.threshold;
      for (const { value, expected, good, pGood, distribution } of labelsOf(question, rows, {
        aggregator,
      })) {
        expect(isValidAnswer(question, value)).toBe(true);
        if (distribution) expect(distribution.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
        if (threshold === undefined) continue;
        expect([
          isGood(expected!, threshold),
          isGood(Number(value), threshold),
          pGood! >= 0.5,
        ]).toEqual([good, good, good]);
        expect(pGood! >= 0 && pGood! <= 1).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
});
