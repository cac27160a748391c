import { sumOf } from '@dialometer/core/collections';
import type { Example, Learner } from '../learner.ts';
import { cholesky, dot, gram, multiplyTransposed, solveCholesky } from '../linear-algebra.ts';
import { sigmoid } from '../log-odds.ts';
import { dialogFeatures } from './features.ts';
import { COLUMNS } from './signals.ts';

interface Model {
  readonly means: number[];
  readonly spreads: number[];
  readonly weights: number[];
  readonly mean: number;
  readonly spread: number;
  readonly offset: number;
}

function standardise({ means, spreads }: Pick<Model, 'means' | 'spreads'>, { values }: Example) {
  return means.map((mean, j) => Math.max(-3, Math.min(3, (values[j]! - mean) / spreads[j]! || 0)));
}

export function priorInformedLearner(): Learner<Model> {
  return {
    name: 'prior-informed',
    features: dialogFeatures,
    learnsFromOneClass: true,
    fit({ labelled, unlabelled }) {
      const sample = [...labelled, ...unlabelled.slice(0, 2000)];
      const moments = COLUMNS.map((_, j) => momentsOf(sample.map(({ values }) => values[j]!)));
      const scaling = { means: moments.map((m) => m.mean), spreads: moments.map((m) => m.spread) };
      const { mean, spread } = momentsOf(labelled.map(({ rating }) => rating));
      const prior = COLUMNS.map(({ lean }) => lean * 0.02);
      const rows = labelled.map((example) => standardise(scaling, example));
      const design = {
        rows: rows.length,
        columns: prior.length,
        data: new Float64Array(rows.flat()),
      };
      const rest = labelled.map(({ rating }, i) => (rating - mean) / spread - dot(rows[i]!, prior));
      const precision = gram(design);
      for (const j of prior.keys()) precision.data[j * prior.length + j]! += 300;
      const change = solveCholesky(cholesky(precision), multiplyTransposed(design, rest));
      const goods = labelled.filter(({ good }) => good).length;
      const offset = 1.1 * Math.log((goods + 0.5) / (labelled.length - goods + 0.5));
      return { ...scaling, weights: prior.map((w, j) => w + change[j]!), mean, spread, offset };
    },
    predict(model, examples) {
      const scores = Float64Array.from(examples, (e) => dot(standardise(model, e), model.weights));
      return {
        pGood: scores.map((score) => sigmoid(model.offset + 1.8 * score)),
        rating: scores.map((score) => model.mean + model.spread * score),
      };
    },
  };
}

function momentsOf(values: number[]) {
  const known = values.filter(Number.isFinite);
  const mean = sumOf(known, (value) => value) / known.length || 0;
  const spread = Math.sqrt(sumOf(known, (value) => (value - mean) ** 2) / known.length) || 1;
  return { mean, spread };
}
