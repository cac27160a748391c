import { counted, percent } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { type Estimate, valueOrNull } from '@dialometer/core/statistic';
import type { TrainingSet } from '../learner.ts';
import { type CalibrationBin, calibrationBins } from './calibration.ts';
import { balancedFolds, type HoldOut } from './cross-validation.ts';
import { auc, metricsOf } from './metrics.ts';

/** Null where the labels do not define the figure. */
export interface Performance {
  readonly auc: number | null;
  readonly accuracy: number | null;
}

export type ModelVerdict =
  | 'too-few-labels'
  | 'no-better-than-chance'
  | 'no-better-than-majority'
  | 'no-better-than-baseline'
  | 'beats-both';

/** How a run did on labels that it did not see. Plain JSON. */
export interface RunQuality {
  readonly labels: number;
  readonly goodLabels: number;
  readonly model: Performance;
  /** The model's AUC with its 95% interval. */
  readonly aucInterval: Estimate | null;
  /** Always guessing the commoner class. */
  readonly majority: Performance;
  /** Logistic regression on Li's features, on the same folds. */
  readonly baseline: Performance;
  readonly verdict: ModelVerdict;
  /** The verdict, as a sentence or two for people. */
  readonly summary: string;
  readonly calibration: readonly CalibrationBin[];
  /** By rising number of labels trained on. */
  readonly learningCurve: readonly { readonly labels: number; readonly auc: number }[];
}

/** Below these counts, the 95% interval of an AUC spans most of its useful range. */
const FEWEST_LABELS = 30;
const FEWEST_OF_A_CLASS = 5;
const LABELS_PER_BIN = 15;
const MOST_BINS = 10;

/** `pGood` and `baselinePGood` are out-of-fold predictions for `set.labelled`. */
export function runQuality(
  set: TrainingSet,
  pGood: Float64Array,
  baselinePGood: Float64Array,
  predict: HoldOut,
): RunQuality {
  const good = set.labelled.map((example) => example.good);
  const labels = good.length;
  const goodLabels = good.filter(Boolean).length;
  const model = performanceOf(pGood, good);
  const figures = {
    labels,
    goodLabels,
    model,
    aucInterval:
      model.auc === null ? null : aucInterval(model.auc, goodLabels, labels - goodLabels),
    majority: performanceOf(new Float64Array(labels).fill(goodLabels / labels), good),
    baseline: performanceOf(baselinePGood, good),
  };
  const { verdict, summary } = verdictOf(figures);
  const bins = Math.min(MOST_BINS, Math.floor(labels / LABELS_PER_BIN));
  return {
    ...figures,
    verdict,
    summary,
    calibration: calibrationBins(pGood, good, bins),
    learningCurve: verdict === 'too-few-labels' ? [] : learningCurve(set, predict, model),
  };
}

function performanceOf(pGood: Float64Array, good: readonly boolean[]): Performance {
  const metrics = metricsOf(pGood, good);
  return { auc: valueOrNull(metrics.auc), accuracy: valueOrNull(metrics.accuracy) };
}

/** Hanley and McNeil's (1982) variance, taken a little inside 0 and 1, where it would vanish. */
export function aucInterval(estimate: number, goods: number, bads: number): Estimate {
  const fewer = Math.min(goods, bads);
  const area = (estimate * fewer + 1) / (fewer + 2);
  const variance =
    area * (1 - area) +
    (goods - 1) * (area / (2 - area) - area ** 2) +
    (bads - 1) * ((2 * area ** 2) / (1 + area) - area ** 2);
  const margin = 1.96 * Math.sqrt(variance / (goods * bads));
  return { estimate, low: Math.max(0, estimate - margin), high: Math.min(1, estimate + margin) };
}

type Figures = Omit<RunQuality, 'verdict' | 'summary' | 'calibration' | 'learningCurve'>;

function verdictOf(figures: Figures): Pick<RunQuality, 'verdict' | 'summary'> {
  const { labels, goodLabels, model, aucInterval, majority, baseline } = figures;
  const fewer = Math.min(goodLabels, labels - goodLabels);
  if (!aucInterval || labels < FEWEST_LABELS || fewer < FEWEST_OF_A_CLASS) {
    const summary = `With ${counted(labels, 'label')}, ${goodLabels} good, there are too few to tell how good the model is. That takes ${FEWEST_LABELS}, with ${FEWEST_OF_A_CLASS} good and ${FEWEST_OF_A_CLASS} bad.`;
    return { verdict: 'too-few-labels', summary };
  }
  const area = `AUC ${aucInterval.estimate.toFixed(2)}`;
  if (aucInterval.low <= 0.5) {
    const summary = `These labels do not show that the model beats chance (${area}, which could be as low as ${aucInterval.low.toFixed(2)}). Get more dialogs rated before you rely on single labels.`;
    return { verdict: 'no-better-than-chance', summary };
  }
  const accuracy = `${percent(model.accuracy!)} right against ${percent(majority.accuracy!)}`;
  const rival = `${area} against ${baseline.auc!.toFixed(2)}`;
  const beatsBaseline = aucInterval.estimate > baseline.auc!;
  if (model.accuracy! <= majority.accuracy!) {
    const summary = `The model does not beat the majority guess (${accuracy}), though it ranks dialogs better than chance. It ${beatsBaseline ? 'beats' : 'does not beat'} the supervised baseline (${rival}).`;
    return { verdict: 'no-better-than-majority', summary };
  }
  const summary = `The model beats the majority guess (${accuracy}) ${beatsBaseline ? 'and' : 'but not'} the supervised baseline (${rival}).`;
  return { verdict: beatsBaseline ? 'beats-both' : 'no-better-than-baseline', summary };
}

/** Trains on an eighth, a quarter and a half of the labels, twice each, and tests on the rest. */
function learningCurve(set: TrainingSet, predict: HoldOut, whole: Performance) {
  const { labelled, seed } = set;
  const random = seededRandom(seed);
  const points = [8, 4, 2].flatMap((count) => {
    const parts = balancedFolds(labelled, count, random);
    const areas = parts.slice(0, 2).map((part) => {
      const rest = parts.filter((other) => other !== part).flat();
      const good = rest.map((position) => labelled[position]!.good);
      return valueOrNull(auc(predict(part, rest).pGood, good))!;
    });
    return { labels: Math.round(labelled.length / count), auc: (areas[0]! + areas[1]!) / 2 };
  });
  return [...points, { labels: labelled.length, auc: whole.auc! }];
}
