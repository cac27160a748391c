// The default learner on each rated corpus, without that corpus's own expert. Each draw shows it a
// few labels in the corpus's ratio of good to bad, and scores it on all the other dialogs.
// Usage: pnpm tsx scripts/bench-autolabel.ts DATA_FOLDER [--labels 14,50,150] [--draws 20]
//   [--seed 1] [--hide ids,words] [--target-accuracy 0.85,0.9]
// --hide ids drops the names of systems, users and tasks; words puts the text in a cipher, as a stand-in
// for a language that the word lists do not know.

import { parseArgs } from 'node:util';
import type { Dialog } from '@dialometer/core/dialog';
import { percent } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { abstentionRule, keeps } from '@dialometer/ssl/evaluation/abstention';
import { calibrationBins, calibrationError } from '@dialometer/ssl/evaluation/calibration';
import { holdOut, outOfFold, preparedFit } from '@dialometer/ssl/evaluation/cross-validation';
import { drawLabels } from '@dialometer/ssl/evaluation/label-draw';
import { metricsOf } from '@dialometer/ssl/evaluation/metrics';
import { mean } from '@dialometer/stats/mean';
import { pearson } from '@dialometer/stats/pearson';
import { dataFolderIn, printTable } from './support/bench.ts';
import { type CorpusFolder, examplesOf, loadCorpora } from './support/rated-corpus.ts';

const { values: flags, positionals } = parseArgs({
  options: {
    labels: { type: 'string', default: '14,50,150' },
    draws: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
    hide: { type: 'string', default: '' },
    'target-accuracy': { type: 'string' },
  },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
const labelCounts = flags.labels.split(',').map(Number);
const targets = flags['target-accuracy']?.split(',').map(Number) ?? [];
const hidden = flags.hide.split(',');

function disguise(dialog: Dialog): Dialog {
  const rotate = (letter: string) => String.fromCharCode(97 + ((letter.charCodeAt(0) - 84) % 26));
  const cipher = (text: string) => text.toLowerCase().replace(/[a-z]/g, rotate);
  const turns = hidden.includes('words')
    ? dialog.turns.map((turn) => ({
        ...turn,
        text: cipher(turn.text),
        acts: turn.acts?.map(cipher),
      }))
    : dialog.turns;
  return hidden.includes('ids') ? { id: dialog.id, turns } : { ...dialog, turns };
}

/** The figures of every draw, for each count of labels. */
function measure(corpus: CorpusFolder) {
  const learner = defaultLearnerWithout(corpus.name);
  const dialogs = corpus.dialogs.map(({ dialog, label }) => ({ dialog: disguise(dialog), label }));
  const labelled = examplesOf({ ...corpus, dialogs }, learner.features);
  const set = { labelled, unlabelled: [], scale: corpus.scale, seed: Number(flags.seed) };
  const fit = preparedFit(learner, set);
  const predict = holdOut(learner, set, fit);
  const good = labelled.map((example) => example.good);

  function measureDraw(shown: readonly number[], rest: readonly number[]) {
    const { pGood, rating } = predict(shown, rest);
    const truth = rest.map((position) => good[position]!);
    const { auc, accuracy } = metricsOf(pGood, truth);
    const share = truth.filter(Boolean).length / truth.length;
    const own = { ...set, labelled: shown.map((position) => labelled[position]!) };
    const heldOut = targets.length > 0 && outOfFold(own, holdOut(learner, own, fit)).pGood;
    return {
      auc: valueOrNull(auc)!,
      overMajority: valueOrNull(accuracy)! - Math.max(share, 1 - share),
      calibration: calibrationError(calibrationBins(pGood, truth, 10)),
      correlation: valueOrNull(
        pearson(
          [...rating!],
          rest.map((position) => labelled[position]!.rating),
        ),
      )!,
      abstention: targets.map((target) => {
        const rule = abstentionRule(
          target,
          heldOut as Float64Array,
          shown.map((position) => good[position]!),
        );
        const kept = [...truth.keys()].filter((index) => keeps(rule, pGood[index]!));
        const right = kept.filter((index) => pGood[index]! >= 0.5 === truth[index]);
        return {
          labelled: kept.length / truth.length,
          promiseKept: right.length >= target * kept.length,
        };
      }),
    };
  }

  return labelCounts.map((count) => {
    const random = seededRandom(set.seed);
    return Array.from({ length: Number(flags.draws) }, () => {
      const draw = drawLabels(good, count, random);
      return measureDraw(draw.shown, draw.hidden);
    });
  });
}

type Draw = ReturnType<typeof measure>[number][number];

const corpora = loadCorpora(dataFolder);
const results = corpora.map(measure);

function row(title: string, figure: (draw: Draw) => number, format = (x: number) => x.toFixed(3)) {
  const means = results.map((counts) => counts.map((draws) => mean(draws.map(figure))));
  const overall = labelCounts.map((_, index) => mean(means.map((counts) => counts[index]!)));
  return [title, ...[...means, overall].map((counts) => counts.map(format).join(' / '))];
}

const rows = [
  row('AUC', ({ auc }) => auc),
  row('Accuracy over majority', ({ overMajority }) => overMajority),
  row('Calibration error', ({ calibration }) => calibration),
  row('Correlation with rating', ({ correlation }) => correlation),
  ...targets.flatMap((target, index) => [
    row(
      `${target}: labelled`,
      ({ abstention }) => abstention[index]!.labelled,
      (x) => percent(x),
    ),
    row(
      `${target}: promise kept`,
      ({ abstention }) => Number(abstention[index]!.promiseKept),
      (x) => percent(x),
    ),
  ]),
];
const header = [`${labelCounts.join(' / ')} labels`, ...corpora.map(({ name }) => name), 'Mean'];
printTable(header, rows);
