// Would drawing more often where the model is unsure narrow the intervals? This is active inference
// (Zrnic and Candès 2024). A model learns from a first random sample. The other dialogs' labels then
// give the exact variance of a further sample, drawn with replacement from far more dialogs, which
// is where unequal chances gain most. Each figure is an interval's width, as a share of that with
// equal chances and the same model.
//
//   pnpm tsx scripts/bench-active-inference.ts DATA_FOLDER

import { sumOf } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { mean } from '@dialometer/stats/mean';
import { dataFolderIn } from './support/bench.ts';
import { loadCorpora } from './support/rated-corpus.ts';
import { predictorOf } from './support/score-trials.ts';

const LABELS = [50, 150];
const REPEATS = 5;
/** The part of the sample that is still drawn with equal chances. */
const EQUAL_PARTS = [0, 0.25, 0.5];

interface Point {
  readonly value: number;
  readonly pGood: number;
}

/** Of one draw, with the line through the predictions that suits these chances best. */
function varianceWith(points: readonly Point[], equalPart: number): number {
  const doubtOf = ({ pGood }: Point) => Math.sqrt(pGood * (1 - pGood));
  const meanDoubt = mean(points.map(doubtOf));
  const weightOf = (point: Point) =>
    1 / (equalPart + ((1 - equalPart) * doubtOf(point)) / meanDoubt);
  const weighted = (of: (point: Point) => number) =>
    sumOf(points, (point) => weightOf(point) * of(point)) / points.length;
  const [y, x] = (['value', 'pGood'] as const).map(
    (key) => weighted((point) => point[key]) / weighted(() => 1),
  ) as [number, number];
  const both = weighted(({ value, pGood }) => (value - y) * (pGood - x));
  const explained = Math.max(0, both) ** 2 / weighted(({ pGood }) => (pGood - x) ** 2);
  return weighted(({ value }) => (value - y) ** 2) - explained;
}

const rows = loadCorpora(dataFolderIn(process.argv.slice(2))).flatMap((corpus) => {
  const predict = predictorOf(corpus);
  const valueAt = (at: number) =>
    mean(
      corpus.dialogs[at]!.label.answers!.map((answer) => Number(answer >= corpus.scale.threshold!)),
    );
  return LABELS.map((labels) => {
    const trials = Array.from({ length: REPEATS }, (_, seed) => {
      const order = seededRandom(seed + 1).shuffle([...corpus.dialogs.keys()]);
      const pGood = predict(order.slice(0, labels));
      return order.slice(labels).map((at) => ({ value: valueAt(at), pGood: pGood[at]! }));
    });
    const total = (part: number) => sumOf(trials, (points) => varianceWith(points, part));
    const widths = EQUAL_PARTS.map((part) => Math.sqrt(total(part) / total(1)));
    return { corpus: corpus.name, labels, widths };
  });
});
const overall = EQUAL_PARTS.map((_, at) => mean(rows.map(({ widths }) => widths[at]!)));
console.table(
  [...rows, { corpus: 'mean', labels: '', widths: overall }].map(({ widths, ...row }) => ({
    ...row,
    ...Object.fromEntries(
      EQUAL_PARTS.map((part, at) => [`${100 * part}% equal`, widths[at]!.toFixed(3)]),
    ),
  })),
);
