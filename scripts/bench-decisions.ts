// How many ratings does a decision take, and how soon is a drop seen? Real dialogs are drawn with
// replacement. Their predictions are out of fold, from a model trained on 150 labels.
//
//   pnpm tsx scripts/bench-decisions.ts DATA_FOLDER [--trials 1000] [--only rounds,alerts] [--no-model]

import { parseArgs } from 'node:util';
import { groupBy } from '@dialometer/core/collections';
import { percent } from '@dialometer/core/phrases';
import { type Random, seededRandom } from '@dialometer/core/random';
import type { ScoredDialog } from '@dialometer/pipeline/scores/population';
import { alertsOf } from '@dialometer/pipeline/scores/trend';
import { evidenceOfDrop, THRESHOLD } from '@dialometer/stats/estimates/change-points';
import { differenceOf } from '@dialometer/stats/estimates/intervals';
import { domainOf, meanEstimator, seriesOf } from '@dialometer/stats/estimates/sample-mean';
import { plannedLooks } from '@dialometer/stats/estimates/sequential';
import { mean } from '@dialometer/stats/mean';
import { dataFolderIn, printTable, rateOf, times } from './support/bench.ts';
import { loadCorpora } from './support/rated-corpus.ts';
import { predictorOf } from './support/score-trials.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trials: { type: 'string', default: '1000' },
    only: { type: 'string', default: 'rounds,alerts' },
    'no-model': { type: 'boolean', default: false },
  },
});
const dataFolder = dataFolderIn(positionals);
const seeds = times(Number(options.trials), Number);

const corpora = loadCorpora(dataFolder)
  .filter(({ name }) => ['chat-eval', 'crs-arena', 'ieval'].includes(name))
  .map((corpus) => {
    const pGood = predictorOf(corpus)(seededRandom(1).sample([...corpus.dialogs.keys()], 150));
    const dialogs = corpus.dialogs.map(({ dialog, label }, at) => ({
      system: dialog.system,
      good: Number(label.good),
      pGood: options['no-model'] ? undefined : pGood[at],
    }));
    return { name: corpus.name, dialogs };
  });

type Source = (typeof corpora)[number]['dialogs'][number];

function dialogOf({ good, pGood }: Source, isRated: boolean): ScoredDialog {
  return {
    id: 0,
    index: 0,
    system: '',
    user: undefined,
    task: undefined,
    weight: 1,
    pGood,
    predictedRating: pGood,
    ratings: isRated ? [{ rater: undefined, value: good }] : [],
    otherRatings: [],
    isLost: false,
    isPicked: false,
    draw: undefined,
    drawnBy: isRated ? 'us' : null,
    expansion: Number(isRated),
    reach: 'sampled',
  };
}

const OUTCOME = {
  ofRating: Number,
  predictionOf: options['no-model'] ? undefined : ({ pGood }: ScoredDialog) => pGood!,
};
const shareOf = (dialogs: readonly Source[]) => mean(dialogs.map(({ good }) => good));

/** A fixed plan takes so many dialogs of each system to see a gap of 10 points 4 times in 5. */
const LOOKS = plannedLooks(393);
const LOGGED = 1000;

/** 1 where the first system wins, -1 where the second does, and otherwise 0. */
function decide(systems: readonly (readonly Source[])[], random: Random) {
  const logs = systems.map((own) => times(LOGGED, () => random.pick(own)));
  for (const { size, criticalValue } of LOOKS) {
    const groups = logs.map((log) => log.map((source, at) => dialogOf(source, at < size)));
    const estimate = meanEstimator(groups, OUTCOME);
    const [first, second] = groups.map((group) => estimate(domainOf(group))!.mean);
    const gap = differenceOf(first!, second!, criticalValue);
    const winner = gap.defined ? Number(gap.value.low > 0) - Number(gap.value.high < 0) : 0;
    if (winner !== 0) return { winner, size };
  }
  return { winner: 0, size: LOOKS.at(-1)!.size };
}

function rounds(): void {
  const own = corpora.map(({ name, dialogs }) => {
    const systems = [...groupBy(dialogs, ({ system }) => system).values()].filter(
      ({ length }) => length >= 40,
    );
    const pairs = systems.flatMap((a) =>
      systems.filter((b) => shareOf(a) - shareOf(b) >= 0.1).map((b) => [a, b]),
    );
    return { name, pairs, equal: systems.map((system) => [system, system]) };
  });
  const all = {
    name: 'all',
    pairs: own.flatMap(({ pairs }) => pairs),
    equal: own.flatMap(({ equal }) => equal),
  };
  const rows = [...own, all].map(({ name, pairs, equal }) => {
    const trialsOn = (list: typeof pairs) =>
      seeds.map((seed) => decide(list[seed % list.length]!, seededRandom(seed)));
    const [apart, level] = [trialsOn(pairs), trialsOn(equal)];
    return [
      name,
      pairs.length,
      Math.round(mean(apart.map(({ size }) => size))),
      rateOf(apart.map(({ winner }) => winner > 0)),
      rateOf(level.map(({ winner }) => winner !== 0)),
    ];
  });
  printTable(
    ['Corpus', 'Pairs', 'Dialogs of each system', 'Right winner', 'Winner between equals'],
    rows,
  );
}

const [DAYS, FALLS_ON, LOGGED_A_DAY, RATED_A_DAY] = [90, 30, 100, 10];
const SCALE = { min: 0, max: 1, threshold: 1 };

/** The day of the first alert, as `run` would raise it each evening. */
function firstAlert(shareOn: (day: number) => number, seed: number): number {
  const random = seededRandom(seed);
  const byQuality = groupBy(corpora[seed % corpora.length]!.dialogs, ({ good }) => good);
  const days = times(DAYS, (day) => {
    const next = () => random.pick(byQuality.get(Number(random.uniform() < shareOn(day)))!);
    const date = new Date(Date.UTC(2026, 0, 5 + day)).toISOString().slice(0, 10);
    return [date, times(LOGGED_A_DAY, (at) => dialogOf(next(), at < RATED_A_DAY))] as const;
  });
  const upTo = (end: number) => days.slice(0, end);
  const scan = seriesOf(
    days.map(([, own]) => own),
    OUTCOME,
  ).map((day, at) => ({ ...day, weekday: at % 7 }));
  // Scoring every evening would take hours, so it is skipped while even a scan that takes the
  // ratings for a quarter more than they are finds nothing.
  const eager = scan.map((day) => ({ ...day, size: 1.25 * day.size }));
  for (let end = 2; end <= DAYS; end++) {
    const mayAlert = evidenceOfDrop(eager.slice(0, end)) >= THRESHOLD;
    if (mayAlert && alertsOf('', upTo(end), SCALE).length > 0) return end;
  }
  return Infinity;
}

function alerts(): void {
  const steady: [string, (day: number) => number][] = [
    ['85% every day', () => 0.85],
    ['50% every day', () => 0.5],
    ['90% on workdays, 65% at weekends', (day) => (day % 7 < 5 ? 0.9 : 0.65)],
  ];
  printTable(
    ['A steady system', 'Alert within 90 days'],
    steady.map(([name, shareOn]) => [
      name,
      rateOf(seeds.map((seed) => firstAlert(shareOn, seed) < Infinity)),
    ]),
  );
  const rows = [0.45, 0.7].map((after) => {
    const delays = seeds
      .map((seed) => firstAlert((day) => (day < FALLS_ON ? 0.85 : after), seed) - FALLS_ON)
      .filter((delay) => delay > 0)
      .sort((a, b) => a - b);
    const within = (days: number) => rateOf(delays.map((delay) => delay <= days));
    return [`85% to ${percent(after)}`, delays[delays.length >> 1]!, within(2), within(8)];
  });
  printTable(['A fall after 30 days', 'Median days', 'Within 2', 'Within 8'], rows);
}

const parts = { rounds, alerts };
for (const name of options.only.split(',')) parts[name as keyof typeof parts]();
