// What a judge's answers add to the default learner, on each corpus with a `judge.csv` and without
// that corpus's own expert. Labels are drawn from the judged dialogs, as a judge reads every rated one.
// Usage: pnpm tsx scripts/bench-judges.ts DATA_FOLDER [--labels 14] [--draws 100] [--seed 1]

import { parseArgs } from 'node:util';
import { seededRandom } from '@dialometer/core/random';
import { valueOrNull } from '@dialometer/core/statistic';
import { defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { holdOut } from '@dialometer/ssl/evaluation/cross-validation';
import { drawLabels } from '@dialometer/ssl/evaluation/label-draw';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import { mean } from '@dialometer/stats/mean';
import { dataFolderIn, printTable } from './support/bench.ts';
import { type CorpusFolder, examplesOf, loadCorpora, loadJudge } from './support/rated-corpus.ts';

const { values: flags, positionals } = parseArgs({
  options: {
    labels: { type: 'string', default: '14' },
    draws: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
  },
  allowPositionals: true,
});
const dataFolder = dataFolderIn(positionals);
const [labels, draws, seed] = [Number(flags.labels), Number(flags.draws), Number(flags.seed)];

/** The draws are spread over this many judges, where the judge itself is drawn. */
const JUDGES = 10;
const SAMPLE = 200;
const LABELS_FOR_BAD_JUDGES = 50;

/** The scores of the dialogs that a judge read, by their position in the corpus. */
type Answers = ReadonlyMap<number, Float32Array>;

function measure(corpus: CorpusFolder, judge: NonNullable<ReturnType<typeof loadJudge>>) {
  const learner = defaultLearnerWithout(corpus.name);
  const examples = examplesOf(corpus, learner.features);
  const random = seededRandom(seed);
  const real: Answers = new Map(
    corpus.dialogs.flatMap(({ dialog }, position) => {
      const scores = judge.scores.get(dialog.id);
      return scores && !Number.isNaN(scores[0]) ? [[position, scores] as const] : [];
    }),
  );
  const areaOf = (scores: ArrayLike<number>, tested: readonly number[]) =>
    valueOrNull(
      auc(
        scores,
        tested.map((position) => examples[position]!.good),
      ),
    )!;
  const predictorWith = (answers: Answers) =>
    holdOut(learner, {
      labelled: examples.map((example, position) => ({
        scores: answers.get(position),
        ...example,
      })),
      unlabelled: [],
      scale: corpus.scale,
      question: corpus.question,
      scoreNames: answers.size > 0 ? judge.scoreNames : [],
      seed,
    });
  const unaided = predictorWith(new Map());

  /** Mean AUCs on the same draws, on the judged dialogs or on the others. */
  function trial(judges: readonly Answers[], count: number, on: 'judged' | 'others') {
    const areas = judges.flatMap((answers) => {
      const aided = predictorWith(answers);
      const judged = [...answers.keys()];
      const good = judged.map((position) => examples[position]!.good);
      const others = [...examples.keys()].filter((position) => !answers.has(position));
      return Array.from({ length: Math.ceil(draws / judges.length) }, () => {
        const draw = drawLabels(good, count, random);
        const shown = draw.shown.map((index) => judged[index]!);
        const tested = on === 'judged' ? draw.hidden.map((index) => judged[index]!) : others;
        return {
          aided: areaOf(aided(shown, tested).pGood, tested),
          unaided: areaOf(unaided(shown, tested).pGood, tested),
        };
      });
    });
    const [aided, without] = [mean(areas.map((a) => a.aided)), mean(areas.map((a) => a.unaided))];
    return { aided, without, gain: aided - without };
  }

  const several = (make: () => Answers) => Array.from({ length: JUDGES }, make);
  const altered = (change: (score: number, position: number) => number): Answers =>
    new Map(Array.from(real, ([at, scores]) => [at, scores.map((score) => change(score, at))]));
  const costOf = (judges: Answers[]) => trial(judges, LABELS_FOR_BAD_JUDGES, 'judged').gain;
  const whole = trial([real], labels, 'judged');
  const samples = several(() => new Map(random.sample([...real], SAMPLE)));
  return {
    [`Judged dialogs, ${labels} labels: the judge's first column alone`]: areaOf(
      Array.from(real.values(), (scores) => scores[0]!),
      [...real.keys()],
    ),
    'The model without the judge': whole.without,
    'The model with it': whole.aided,
    [`The other dialogs' gain from a judge on ${SAMPLE}`]:
      examples.length >= 2 * SAMPLE ? trial(samples, labels, 'others').gain : undefined,
    [`Judged dialogs, ${LABELS_FOR_BAD_JUDGES} labels: gain from a random judge`]: costOf(
      several(() => altered(() => random.normal())),
    ),
    'From an inverted judge': costOf([altered((score) => -score)]),
  };
}

const results = loadCorpora(dataFolder).flatMap((corpus) => {
  const judge = loadJudge(dataFolder, corpus.name);
  return judge ? { name: corpus.name, figures: measure(corpus, judge) } : [];
});
const rows = Object.keys(results[0]!.figures).map((title) => {
  const values = results.map(({ figures }) => figures[title]);
  const overall = mean(values.filter((value) => value !== undefined));
  return [title, ...[...values, overall].map((value) => value?.toFixed(3) ?? '')];
});
printTable(['AUC', ...results.map(({ name }) => name), 'Mean'], rows);
