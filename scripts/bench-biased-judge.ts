// Whether scores stay honest beside a simulated judge that is a whole point too kind to one system,
// and whether the audit names that system. The judge reads every rated dialog and a share of the rest.
// Usage: pnpm tsx scripts/bench-biased-judge.ts DATA_FOLDER [--draws 100] [--labels 150]

import { parseArgs } from 'node:util';
import { groupBy } from '@dialometer/core/collections';
import { percent } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { scaleCutoff } from '@dialometer/pipeline/audit/cutoff';
import { measureJudge } from '@dialometer/pipeline/audit/figures';
import type { SystemScore } from '@dialometer/pipeline/scores/system-scores';
import { defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { holdOut, outOfFold, preparedFit } from '@dialometer/ssl/evaluation/cross-validation';
import { withoutLabel } from '@dialometer/ssl/evaluation/label-draw';
import { clamp } from '@dialometer/stats/arithmetic';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import { covers, dataFolderIn, printTable } from './support/bench.ts';
import { examplesOf, loadCorpus } from './support/rated-corpus.ts';
import { scoreTrial } from './support/score-trials.ts';

const { values: flags, positionals } = parseArgs({
  options: {
    draws: { type: 'string', default: '100' },
    labels: { type: 'string', default: '150' },
  },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
const [draws, labels] = [Number(flags.draws), Number(flags.labels)];

/** Each draw's logs are so many dialogs, taken with replacement, so that the corpus is the truth. */
const LOGGED = 600;
/** The judge's error, in standard deviations of people's ratings. */
const NOISE = 0.7;

function measure(name: string, judgedShare: number) {
  const corpus = loadCorpus(`${dataFolder}/corpora/${name}`);
  const { scale, question } = corpus;
  const learner = defaultLearnerWithout(name);
  const all = examplesOf(corpus, learner.features);
  const systems = groupBy(all, ({ system }) => system);
  const truthOf = (system: string) => mean(systems.get(system)!.map(({ good }) => Number(good)));
  const spread = standardDeviation(all.map(({ rating }) => rating));

  const trials = Array.from({ length: draws }, (_, seed) => {
    const random = seededRandom(seed);
    const favoured = random.pick([...systems.keys()]);
    const logs = Array.from({ length: LOGGED }, (_, at) => {
      const example = random.pick(all);
      const opinion = example.rating + NOISE * spread * random.normal();
      const answer = clamp(
        Math.round(opinion + Number(example.system === favoured)),
        scale.min,
        scale.max,
      );
      const isJudged = at < labels || random.uniform() < judgedShare;
      const scores = isJudged ? Float32Array.of(answer) : undefined;
      return { ...example, user: undefined, task: undefined, answer, scores };
    });
    const labelled = logs.slice(0, labels);
    const unlabelled = logs.slice(labels).map(withoutLabel);
    const set = { labelled, unlabelled, scale, question, scoreNames: [`judge:${question}`], seed };
    const fit = preparedFit(learner, set);
    const pGood = [
      ...outOfFold(set, holdOut(learner, set, fit)).pGood,
      ...learner.predict(fit(set), unlabelled).pGood,
    ];
    const scores = scoreTrial(
      logs.map(({ system, good }, at) => ({
        system,
        pGood: pGood[at],
        isDrawn: at < labels,
        ratings: at < labels ? [{ value: Number(good) }] : [],
      })),
      false,
    );
    const { favours } = measureJudge(
      labelled.map(({ system, answer, rating, good }, rowId) => ({
        rowId,
        system,
        answer,
        score: answer,
        ratings: [rating],
        isGood: good,
      })),
      scaleCutoff(scale),
      scale,
    ).statistics;
    const isCovered = ({ system, goodShare }: SystemScore) =>
      Number(covers(goodShare, truthOf(system)));
    const own = scores.systems.find(({ system }) => system === favoured)!;
    return [
      isCovered(own),
      mean(scores.systems.map(isCovered)),
      (own.goodShare.estimate ?? 0) - truthOf(favoured),
      Number(favours.some(({ system, estimate }) => system === favoured && estimate > 0)),
    ];
  });
  return trials[0]!.map((_, column) => percent(mean(trials.map((trial) => trial[column]!)), 1));
}

const rows = ['ieval', 'llm-rubric'].flatMap((name) =>
  [0.2, 1].map((share) => [name, percent(share), ...measure(name, share)]),
);
const header = [
  'Corpus',
  'Judged',
  'Covers the favoured',
  'Covers any',
  'Its mean error',
  'Audit names it',
];
printTable(header, rows);
