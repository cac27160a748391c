// Do the intervals hold, is a winner named between equal systems, and what does the model gain?
//
//   pnpm tsx scripts/bench-scores.ts DATA_FOLDER [--trials 1000] [--only equal,model,peer] [--labels 150]
//
// With `--trials-per-model 50`, a model serves so many samples, as if it were older than their labels.
// That is far quicker than training for each.

import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { groupBy, sumOf } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { isGood } from '@dialometer/core/scale';
import { verdictOn } from '@dialometer/pipeline/scores/comparisons';
import type { Figure, Score } from '@dialometer/pipeline/scores/system-scores';
import { wilson } from '@dialometer/stats/estimates/intervals';
import { mean } from '@dialometer/stats/mean';
import { covers, dataFolderIn, printTable, rateOf } from './support/bench.ts';
import { realScenarios, type Source, simulatedScenarios } from './support/equal-systems.ts';
import { installPeers, peerCommand } from './support/peers.ts';
import { type CorpusFolder, loadCorpora } from './support/rated-corpus.ts';
import { predictorOf, scoreTrial, type TrialDialog } from './support/score-trials.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trials: { type: 'string', default: '1000' },
    'trials-per-model': { type: 'string', default: '1' },
    labels: { type: 'string', default: '150' },
    only: { type: 'string', default: 'equal,model' },
  },
});
const dataFolder = dataFolderIn(positionals);

const seeds = Array.from({ length: Number(options.trials) }, (_, seed) => seed);
const corpora = loadCorpora(dataFolder);
const corpusNamed = (name: string) => corpora.find((corpus) => corpus.name === name)!;
const widthOf = ({ low, high }: Figure) => high! - low!;

function sourcesOf({ dialogs, scale }: CorpusFolder): Source[] {
  return dialogs.map(({ dialog: { user, meta, turns }, label: { answers = [] } }) => ({
    user,
    task: meta?.task as string | undefined,
    turns: turns.length,
    answers: answers.map((answer) => Number(isGood(answer, scale.threshold))),
  }));
}

function equalSystems(): void {
  const scenarios = [
    ...realScenarios((name) => sourcesOf(corpusNamed(name))),
    ...simulatedScenarios,
  ];
  const rows = scenarios.map(({ name, data, truth, trial }) => {
    const results = seeds.map((seed) => scoreTrial(trial(seededRandom(seed))));
    const gaps = results.flatMap(({ differences }) =>
      differences.map(({ goodShare }) => goodShare),
    );
    const shares = results.flatMap(({ systems }) => systems.map(({ goodShare }) => goodShare));
    return [
      name,
      data,
      rateOf(gaps.map((gap) => ['better', 'worse'].includes(verdictOn(gap)))),
      rateOf(shares.map((share) => covers(share, truth))),
      `±${(50 * mean(gaps.map(widthOf))).toFixed(1)}`,
    ];
  });
  printTable(['Two equal systems', 'Data', 'Winner named', 'Coverage', 'Gap'], rows);
}

/** Hides all but a simple random sample of labels. */
function modelTrials(corpus: CorpusFolder, labels: number) {
  const [predict, sources] = [predictorOf(corpus), sourcesOf(corpus)];
  const systems = corpus.dialogs.map(({ dialog }) => dialog.system as string);
  let pGood: Float64Array;
  return seeds.map((seed) => {
    const drawn = new Set(seededRandom(seed).sample([...sources.keys()], labels));
    if (seed % Number(options['trials-per-model']) === 0) pGood = predict([...drawn]);
    // Users and tasks are withheld, as the truth is this corpus and the draw is of single dialogs.
    const scores = scoreTrial(
      sources.map(({ answers, turns }, at) => ({
        system: systems[at]!,
        turns,
        pGood: pGood[at],
        isDrawn: drawn.has(at),
        ratings: drawn.has(at) ? answers.map((value) => ({ value })) : [],
      })),
    );
    const outcomeOf = ({ goodShare }: Score, members: readonly number[]) => {
      const shareAmong = (part: readonly number[]) =>
        mean(part.map((at) => mean(sources[at]!.answers)));
      const sample = members.filter((at) => drawn.has(at));
      const truth = shareAmong(members);
      return { goodShare, truth, plain: wilson(shareAmong(sample), sample.length) };
    };
    const members = groupBy(sources.keys(), (at) => systems[at]);
    return {
      overall: [outcomeOf(scores.overall, [...sources.keys()])],
      systems: scores.systems
        .filter(({ sampled }) => sampled > 0)
        .map((score) => outcomeOf(score, members.get(score.system)!)),
    };
  });
}

function modelGain(): void {
  const rows = corpora.flatMap((corpus) => {
    const trials = modelTrials(corpus, Number(options.labels));
    return (['overall', 'systems'] as const).map((level) => {
      const all = trials.flatMap((trial) => trial[level]);
      const measured = all.filter(({ goodShare }) => goodShare.low !== null);
      const ratio = (top: typeof errorOf, bottom: typeof errorOf) =>
        (sumOf(measured, top) / sumOf(measured, bottom)).toFixed(2);
      const errorOf = ({ goodShare, truth }: (typeof all)[number]) =>
        (goodShare.estimate! - truth) ** 2;
      return [
        corpus.name,
        level,
        rateOf(all.map(({ goodShare, truth }) => covers(goodShare, truth))),
        ratio(
          ({ goodShare }) => widthOf(goodShare),
          ({ plain }) => widthOf(plain),
        ),
        ratio(({ plain, truth }) => (plain.estimate - truth) ** 2, errorOf),
      ];
    });
  });
  printTable(
    [`${options.labels} labels`, 'Level', 'Coverage', 'Width / Wilson', 'Error ratio'],
    rows,
  );
}

/** Whole corpora, against statsmodels' cluster-robust intervals. */
function againstPeer(): void {
  installPeers(['statsmodels']);
  const cases: [string, string, (source: Source, at: number) => Partial<TrialDialog>][] = [
    ['chat-eval', 'share, by user', ({ user }) => ({ user })],
    ['dstc2', 'share, by user', ({ user }) => ({ user })],
    ['tau-airline', 'share, by task', ({ task }) => ({ task })],
    [
      'tau-airline',
      'trials 0-1 less 2-3, by task',
      ({ task }, at) => ({ task, system: at < 100 ? 'a' : 'b' }),
    ],
    [
      'ieval',
      'two bots less two, by user and task',
      ({ user, task }, at) => ({ user, task, system: at % 4 < 2 ? 'a' : 'b' }),
    ],
  ];
  const rows = cases.map(([name, what, clustered]) => {
    const dialogs = sourcesOf(corpusNamed(name)).map((source, at) => ({
      system: 'a',
      isDrawn: true,
      ratings: [{ value: source.answers[0]! }],
      ...clustered(source, at),
    }));
    const { overall, differences } = scoreTrial(dialogs);
    const ours = widthOf((differences[0] ?? overall).goodShare);
    const input = JSON.stringify(dialogs);
    const theirs = Number(execFileSync(...peerCommand('clustered.py', []), { input }));
    return [name, what, ...[ours, theirs].map((width) => `±${(50 * width).toFixed(2)}`)];
  });
  printTable(['Corpus', 'Interval', 'Ours', 'statsmodels'], rows);
}

const parts = { equal: equalSystems, model: modelGain, peer: againstPeer };
for (const name of options.only.split(',')) parts[name as keyof typeof parts]();
