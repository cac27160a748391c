// Ways to rate two systems that are in truth equal. A real corpus stands for live traffic: its
// dialogs, users or tasks are drawn with replacement.

import { groupBy } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';
import { mean } from '@dialometer/stats/mean';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { times } from './bench.ts';
import type { TrialDialog } from './score-trials.ts';

/** A real dialog, with each rating as 1 for good and 0 for bad. */
export interface Source {
  readonly user: string | undefined;
  readonly task: string | undefined;
  readonly turns: number;
  readonly answers: readonly number[];
}

export interface Scenario {
  readonly name: string;
  readonly data: string;
  readonly truth: number;
  trial(random: Random): TrialDialog[];
}

const SYSTEMS = ['a', 'b'];
const shareOf = (corpus: readonly Source[]) => mean(corpus.map(({ answers }) => mean(answers)));
const rated = (answers: readonly number[]) => answers.map((value) => ({ value }));

/** A simulated model that sees some of the truth, and thinks too well of everything. */
const predicted = (good: number, random: Random) => normalCdf(good + random.normal(), 0, 1.2);

/** `count` dialogs of each system, of which `sample` are drawn, and given to `rate`. */
function sampled(
  random: Random,
  [count, sample]: [number, number],
  next: () => Source,
  rate: (source: Source, system: string) => Partial<TrialDialog> = () => ({}),
): TrialDialog[] {
  return SYSTEMS.flatMap((system) =>
    random.shuffle(
      times(count, (index) => {
        const source = next();
        const isDrawn = index < sample;
        const pGood = predicted(mean(source.answers), random);
        const own = isDrawn ? { ratings: rated(source.answers), ...rate(source, system) } : {};
        return { system, turns: source.turns, pGood, isDrawn, ratings: [], ...own };
      }),
    ),
  );
}

export function realScenarios(corpora: (name: string) => readonly Source[]): Scenario[] {
  const on = (
    data: string,
    name: string,
    trial: (corpus: readonly Source[], random: Random) => TrialDialog[],
  ) => {
    const corpus = corpora(data);
    return { name, data, truth: shareOf(corpus), trial: (random: Random) => trial(corpus, random) };
  };
  const clusters = (corpus: readonly Source[], way: 'user' | 'task') => [
    ...groupBy(corpus, (source) => source[way]).values(),
  ];
  const whole = (system: string, cluster: Partial<TrialDialog>) => (source: Source) => ({
    system,
    ...cluster,
    isDrawn: true,
    ratings: rated(source.answers),
  });
  const complaints = (leftOut: boolean) => (corpus: readonly Source[], random: Random) =>
    SYSTEMS.flatMap((system) => {
      const all = times(600, () => random.pick(corpus));
      const picks = new Set(
        [...all.keys()].filter(
          (at) => system === 'a' && !all[at]!.answers[0] && random.uniform() < 0.6,
        ),
      );
      const drawn = new Set(
        random.sample(
          [...all.keys()].filter((at) => !(leftOut && picks.has(at))),
          100,
        ),
      );
      return all.map(({ answers, turns }, at): TrialDialog => {
        const [wasPicked, isDrawn] = [picks.has(at), drawn.has(at)];
        const kind = wasPicked ? 'picked' : 'used';
        const ratings = wasPicked || isDrawn ? [{ value: answers[0]!, kind } as const] : [];
        return {
          system,
          turns,
          pGood: predicted(answers[0]!, random),
          ratings,
          isDrawn,
          wasPicked,
        };
      });
    });

  return [
    ...[2, 3].map((raters) =>
      on('dstc9', `1 rater a dialog against ${raters}`, (corpus, random) =>
        sampled(
          random,
          [500, 100],
          () => random.pick(corpus),
          ({ answers }, system) => ({
            ratings: rated(random.sample(answers, system === 'a' ? 1 : raters)),
          }),
        ),
      ),
    ),
    on('chat-eval', '25 users for each system', (corpus, random) => {
      const users = clusters(corpus, 'user');
      return SYSTEMS.flatMap((system) =>
        times(25, (at) => random.pick(users).map(whole(system, { user: system + at }))).flat(),
      );
    }),
    on('chat-eval', '25 users who meet both systems', (corpus, random) => {
      const users = clusters(corpus, 'user');
      return times(25, (at) =>
        random.pick(users).map((source) => whole(random.pick(SYSTEMS), { user: `${at}` })(source)),
      ).flat();
    }),
    on('tau-airline', '50 shared tasks, 2 trials each', (corpus, random) => {
      const tasks = clusters(corpus, 'task');
      return times(50, (at) =>
        random
          .shuffle(random.pick(tasks))
          .map((source, trial) => whole(SYSTEMS[trial % 2]!, { task: `${at}` })(source)),
      ).flat();
    }),
    on('tau-airline', '25 tasks for each system, 4 trials each', (corpus, random) => {
      const tasks = clusters(corpus, 'task');
      return SYSTEMS.flatMap((system) =>
        times(25, (at) => random.pick(tasks).map(whole(system, { task: system + at }))).flat(),
      );
    }),
    on('crs-arena', 'All 50 dialogs of each rated', (corpus, random) =>
      sampled(random, [50, 50], () => random.pick(corpus)),
    ),
    on('dstc2', 'Complaints first, then a sample of all', complaints(false)),
    on('dstc2', 'Complaints first, then a sample of the rest', complaints(true)),
    on('dstc2', 'One system’s short failures excluded as too fast', (corpus, random) =>
      sampled(
        random,
        [500, 100],
        () => random.pick(corpus),
        ({ answers, turns }, system) => {
          const kind = system === 'a' && !answers[0] && turns < 30 ? 'excluded' : 'used';
          return { ratings: [{ value: answers[0]!, kind }] };
        },
      ),
    ),
  ];
}

/** A rater calls a dialog good where its quality, their leniency and some noise add up to over 0. */
function withRaters(
  name: string,
  truth: number,
  ratersOf: (
    random: Random,
  ) => (system: string, index: number) => [rater: number, leniency: number][],
): Scenario {
  const trial = (random: Random) => {
    const ratersFor = ratersOf(random);
    return SYSTEMS.flatMap((system) =>
      times(150, (index) => {
        const quality = 0.8 * random.normal();
        const ratings = ratersFor(system, index).map(([rater, leniency]) => ({
          rater,
          value: Number(quality + leniency + 0.6 * random.normal() > 0),
        }));
        return { system, ratings, isDrawn: true };
      }),
    );
  };
  return { name, data: 'simulated', truth, trial };
}

const [LENIENT, HARSH]: [[number, number], [number, number]] = [
  [1, 0.5],
  [2, -0.5],
];

const crowd = (random: Random, size: number, first = 0) =>
  times(size, (at): [number, number] => [first + at, 0.5 * random.normal()]);

export const simulatedScenarios: Scenario[] = [
  withRaters('A harsh rater for one system, 40 shared dialogs', 0.5, () => (system, index) => {
    if (index < 20) return [LENIENT, HARSH];
    return [system === 'a' ? LENIENT : HARSH];
  }),
  withRaters(
    'A harsh rater for 80% of one system and 20% of the other',
    0.5,
    () => (system, index) => [(index % 5 === 0) === (system === 'a') ? HARSH : LENIENT],
  ),
  withRaters('A crowd of 30, 2 raters a dialog', 0.5, (random) => {
    const raters = crowd(random, 30);
    return () => random.sample(raters, 2);
  }),
  withRaters('Another crowd of 15 for each system', 0.5, (random) => {
    const crowds = { a: crowd(random, 15), b: crowd(random, 15, 15) };
    return (system, index) => [crowds[system as 'a' | 'b'][index % 15]!];
  }),
  ...[0.02, 0.98].flatMap((truth) =>
    [50, 150].map((labels) => ({
      name: `${truth * 100}% good, ${labels} labels`,
      data: 'simulated',
      truth,
      trial: (random: Random) =>
        sampled(random, [500, labels], () => ({
          user: undefined,
          task: undefined,
          turns: 0,
          answers: [Number(random.uniform() < truth)],
        })),
    })),
  ),
];
