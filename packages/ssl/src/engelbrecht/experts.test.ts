import { seededRandom } from '@dialometer/core/random';
import { silentReporter } from '@dialometer/core/reporter';
import { normalised } from '@dialometer/stats/arithmetic';
import { describe, expect, it } from 'vitest';
import { expertsExperiment } from './experiment.ts';
import { fitLevelExpert, predictLevels } from './expert.ts';
import { fuse } from './fusion.ts';
import { type Case, predictHeldOut, sourceFolds, userFolds } from './hold-out.ts';
import { defaultCuts } from './levels.ts';

const near = (values: readonly number[], digits = 3) =>
  values.map((value) => expect.closeTo(value, digits));
const row = (values: number[], tokens: number[] = []) => ({
  values: Float32Array.from(values),
  tokens: Uint32Array.from(tokens),
});

it.each([
  [{ min: 1, max: 5, levels: [1, 2, 3, 4, 5], threshold: 3.5 }, [2.5, 3.5]],
  [{ min: 0, max: 1, levels: [0, 1], threshold: 0.5 }, [0.25, 0.5]],
  [{ min: 0, max: 100, threshold: 60 }, [30, 60]],
])('cuts %o at %o', (scale, cuts) => {
  expect(defaultCuts(scale)).toEqual(cuts);
});

describe('experts', () => {
  it("matches scikit-learn's GaussianNB, given the blended dialog as sample weights", () => {
    const known = [
      [0, 9],
      [2, 7],
      [3, 8],
      [5, 5],
      [8, 1],
      [10, 3],
      [9, 0],
    ];
    const levels = [1, 1, 2, 2, 3, 3, 3];
    const expert = fitLevelExpert(
      'naive-bayes',
      known.map((values, i) => ({ ...row(values), level: levels[i]! })),
    );
    expect(predictLevels(expert, [row([4, 6])])).toEqual([near([0.3618, 0.5261, 0.1121])]);
  });

  it('multiplies the prior by the chance of each step of a Markov chain', () => {
    const walks = (count: number, level: number, tokens: number[]) =>
      Array.from({ length: count }, () => ({ ...row([], tokens), level }));
    const expert = fitLevelExpert('markov-chain', [
      ...walks(30, 1, [0, 1, 1]),
      ...walks(10, 3, [0, 2]),
    ]);
    // Overall, three steps in four go from 0 to 1. Each level borrows ten such steps. From 1 to 1 is
    // all but certain at every level.
    const joint = [(31 * (30 + 7.5)) / 40, (1 * 7.5) / 10, (11 * 7.5) / 20];
    expect(predictLevels(expert, [row([], [0, 1, 1])])).toEqual([near(normalised(joint), 2)]);
  });
});

describe('fusion', () => {
  const opinions = [
    [0.5, 0.25, 0.25],
    [0.4, 0.3, 0.3],
    [0, 0.1, 0.9],
  ];

  it('takes the mean of the summed distributions, without dividing by 3 again', () => {
    expect(fuse(opinions, 'equal').level).toBeCloseTo((1.75 + 1.9 + 2.9) / 3, 12);
  });

  it('weighs each expert by the inverse of its entropy', () => {
    const weights = normalised([1 / 1.03972, 1 / 1.0889, 1 / 0.32508]);
    const expected = weights[0]! * 1.75 + weights[1]! * 1.9 + weights[2]! * 2.9;
    expect(fuse(opinions, 'entropy').level).toBeCloseTo(expected, 4);
  });

  it('follows the experts who share the most frequent mode', () => {
    expect(fuse(opinions, 'mode').level).toBe(1);
    expect(fuse(opinions, 'mode-mean').level).toBeCloseTo((1.75 + 1.9) / 2, 12);
  });

  it('breaks a tie of modes by probability', () => {
    expect(fuse(opinions.slice(1), 'mode').level).toBe(3);
  });
});

describe('the experiment', () => {
  /** A higher value means a better dialog in source a, and a worse one in source b. */
  const cases: Case[] = Array.from({ length: 120 }, (_, i) => {
    const [level, source] = [1 + (i % 3), i < 60 ? 'a' : 'b'];
    const user = i % 10 === 0 ? undefined : `user-${i % 7}`;
    return { ...row([source === 'a' ? level : 4 - level]), level, source, user };
  });

  it("keeps all of a user's dialogs in one fold, across sources", () => {
    const folds = userFolds(cases, seededRandom(1));
    expect(new Set(folds.flat()).size).toBe(120);
    expect(folds.map((fold) => new Set(fold.map(({ user }) => user)).size)).toEqual(
      new Array(7 + 10).fill(1),
    );
  });

  it('still makes folds when one user made every dialog', () => {
    expect(
      userFolds(
        cases.map((one) => ({ ...one, user: 'tester' })),
        seededRandom(1),
      ),
    ).toHaveLength(10);
  });

  it('lets no held-out level reach an expert', () => {
    const opinionsOnA = (all: Case[]) =>
      predictHeldOut(sourceFolds(all), '', silentReporter)
        .slice(0, 60)
        .map(({ opinions }) => opinions);
    const changed = cases.map((one) => (one.source === 'a' ? { ...one, level: 1 } : one));
    expect(opinionsOnA(changed)).toEqual(opinionsOnA(cases));
  });

  it('shows that experts fail on a source that is unlike their own', () => {
    const { leaveUserOut, leaveSourceOut } = expertsExperiment(cases, 1);
    const pooled = leaveSourceOut.find(
      (one) => one.kinds === 'naive-bayes' && one.experts === 'pooled',
    );
    expect(pooled!.r).toBeLessThan(-0.95);
    expect(leaveUserOut[0]).toMatchObject({ experts: 'none', r: null, mae: expect.closeTo(2 / 3) });
    expect(leaveUserOut).toHaveLength(2 * 12 + 10);
  });
});
