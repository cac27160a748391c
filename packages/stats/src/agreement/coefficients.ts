import { defined, type Estimate, type Statistic } from '@dialometer/core/statistic';
import { dot, sum } from '../arithmetic.ts';
import { type Coefficient, chanceCorrected, type Terms } from './chance-corrected.ts';
import {
  intervalMetric,
  type Metric,
  naturalMetric,
  nominalMetric,
  ordinalMetric,
} from './metric.ts';
import { levelShares, type RatingTable, ratingsOf } from './rating-table.ts';

export type MeasurementLevel = 'nominal' | 'ordinal' | 'interval';

/** Krippendorff's alpha, over the dialogs that have two or more ratings. */
export function krippendorffAlpha(
  table: RatingTable,
  level: MeasurementLevel = table.question.type,
): Statistic<Coefficient> {
  const shares = levelShares(table, (ratings) => (ratings > 1 ? 1 : 0));
  const metric = {
    nominal: () => nominalMetric(shares.length),
    ordinal: () => ordinalMetric(shares),
    interval: () => intervalMetric(table),
  }[level]();
  const weights = weightsOf(table, (ratings) => (ratings > 1 ? ratings : 0));
  const pairable = sum(weights);
  return chanceCorrected(
    { values: disagreements(table, metric), weights },
    { values: dialogMeans(table, metric.toPool(shares)), weights },
    // Alpha draws its chance pairs without replacement.
    pairable / (pairable - 1),
  );
}

/** The share of pairs of raters who gave the same answer, averaged over dialogs. */
export function rawAgreement(table: RatingTable): Statistic<Coefficient> {
  const observed = observedTerms(table, nominalMetric(table.levels.length));
  const always = { ...observed, values: observed.values.map(() => 1) };
  const raw = chanceCorrected(observed, always);
  return raw.defined ? defined({ ...raw.value, low: Math.max(0, raw.value.low) }) : raw;
}

/** Fleiss' kappa, in Gwet's form for dialogs with different numbers of ratings. */
export function fleissKappa(table: RatingTable): Statistic<Coefficient> {
  const metric = nominalMetric(table.levels.length);
  return againstChance(table, metric, metric.toPool(sharesOverDialogs(table)));
}

export function gwetAc1(table: RatingTable): Statistic<Coefficient> {
  return gwet(table, nominalMetric(table.levels.length));
}

/** With quadratic weights. On a nominal question it equals AC1. */
export function gwetAc2(table: RatingTable): Statistic<Coefficient> {
  return gwet(table, naturalMetric(table));
}

function gwet(table: RatingTable, metric: Metric): Statistic<Coefficient> {
  const levels = table.levels.length;
  const uniform = new Float64Array(levels).fill(1 / levels);
  const randomAgreement = 1 - dot(uniform, metric.toPool(uniform));
  const factor = (randomAgreement * levels) / Math.max(1, levels - 1);
  const byLevel = sharesOverDialogs(table).map((share) => 1 - factor * (1 - share));
  return againstChance(table, metric, byLevel);
}

/** The reliability of the mean of `raters` ratings, from that of one (Spearman and Brown). */
export function reliabilityOfMean(single: Estimate, raters: number): Estimate {
  const stepUp = (one: number) => (one > 0 ? (raters * one) / (1 + (raters - 1) * one) : 0);
  return { estimate: stepUp(single.estimate), low: stepUp(single.low), high: stepUp(single.high) };
}

/** For each dialog, the mean distance between two of its ratings; 0 where it has only one. */
export function disagreements(table: RatingTable, metric: Metric): Float64Array {
  const { start, level } = table;
  const values = new Float64Array(table.dialogs.length);
  for (let dialog = 0; dialog < values.length; dialog++) {
    if (ratingsOf(table, dialog) < 2) continue;
    values[dialog] = metric.within(level, start[dialog]!, start[dialog + 1]!);
  }
  return values;
}

/** For each dialog, the mean over its ratings of a figure that each level has. */
export function dialogMeans(table: RatingTable, byLevel: Float64Array): Float64Array {
  const { start, level } = table;
  const means = new Float64Array(table.dialogs.length);
  for (let dialog = 0; dialog < means.length; dialog++) {
    let total = 0;
    for (let at = start[dialog]!; at < start[dialog + 1]!; at++) total += byLevel[level[at]!]!;
    means[dialog] = total / (ratingsOf(table, dialog) || 1);
  }
  return means;
}

function againstChance(table: RatingTable, metric: Metric, chanceByLevel: Float64Array) {
  return chanceCorrected(observedTerms(table, metric), {
    values: dialogMeans(table, chanceByLevel),
    weights: weightsOf(table, () => 1),
  });
}

function observedTerms(table: RatingTable, metric: Metric): Terms {
  const weights = weightsOf(table, (ratings) => (ratings > 1 ? 1 : 0));
  return { values: disagreements(table, metric), weights };
}

function sharesOverDialogs(table: RatingTable): Float64Array {
  return levelShares(table, (ratings) => 1 / ratings);
}

function weightsOf(table: RatingTable, weightOf: (ratings: number) => number): Float64Array {
  const weights = new Float64Array(table.dialogs.length);
  for (let dialog = 0; dialog < weights.length; dialog++) {
    const ratings = ratingsOf(table, dialog);
    weights[dialog] = ratings && weightOf(ratings);
  }
  return weights;
}
