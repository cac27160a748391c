import { seededRandom } from '@dialometer/core/random';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import { valueOrNull } from '@dialometer/core/statistic';
import { mean, standardError } from '@dialometer/stats/mean';
import { pairedTTest, type TTest } from '@dialometer/stats/t-test';
import { holdOut } from '../evaluation/cross-validation.ts';
import { drawLabels } from '../evaluation/label-draw.ts';
import { METRIC_NAMES, type MetricName, type Metrics, metricsOf } from '../evaluation/metrics.ts';
import type { Learner, TrainingSet } from '../learner.ts';
import { labelCounts, type TrainingSizes } from './label-counts.ts';

export interface Contender {
  readonly learner: Learner;
  /** Every label, in this learner's features. All contenders list the same dialogs in one order. */
  readonly set: TrainingSet;
  /** The name of the contender that it is tested against. */
  readonly base?: string;
}

export interface ComparisonProtocol extends TrainingSizes {
  readonly repeats: number;
  readonly seed: number;
}

/** Null where no draw defines the figure, as with precision when nothing is labelled good. */
type Figures = Record<MetricName, number | null>;

/** One method at one label count. The figures are means over the draws. */
export interface ComparisonRow extends Figures {
  readonly method: string;
  readonly labels: number;
  readonly standardErrors: Figures;
  /** Paired t-tests over the draws. A test is null where the two differ alike in every draw. */
  readonly versus: {
    readonly method: string;
    readonly auc: TTest | null;
    readonly accuracy: TTest | null;
  } | null;
}

/**
 * The experiment of Li et al., section 5. In each draw every contender gets the same few labels and
 * the other dialogs without theirs, and is scored on those.
 */
export function compare(
  contenders: readonly Contender[],
  protocol: ComparisonProtocol,
  reporter: Reporter = silentReporter,
): ComparisonRow[] {
  const good = contenders[0]!.set.labelled.map((example) => example.good);
  const counts = labelCounts(protocol, good, reporter);
  const predictors = contenders.map(({ learner, set }) => holdOut(learner, set));
  const fits = counts.length * protocol.repeats * contenders.length;
  let done = 0;

  return counts.flatMap((labels) => {
    // A stream of its own, so that a count's figures do not depend on which others were asked for.
    const random = seededRandom(protocol.seed);
    const draws = new Map(contenders.map(({ learner }) => [learner.name, [] as Metrics[]]));
    for (let repeat = 0; repeat < protocol.repeats; repeat++) {
      const { shown, hidden } = drawLabels(good, labels, random);
      const truth = hidden.map((position) => good[position]!);
      for (const [index, { learner }] of contenders.entries()) {
        draws.get(learner.name)!.push(metricsOf(predictors[index]!(shown, hidden).pGood, truth));
        reporter.progress('Comparing methods', ++done, fits);
      }
    }
    return contenders.map((contender) => summarise(contender, labels, draws));
  });
}

function summarise(
  { learner, base }: Contender,
  labels: number,
  draws: ReadonlyMap<string, Metrics[]>,
): ComparisonRow {
  const valuesOf = (method: string, metric: MetricName) =>
    draws.get(method)!.flatMap((metrics) => valueOrNull(metrics[metric]) ?? []);
  const figures = (figureOf: (values: number[]) => number | null) =>
    Object.fromEntries(
      METRIC_NAMES.map((metric) => [metric, figureOf(valuesOf(learner.name, metric))]),
    ) as Figures;
  const test = (other: string, metric: MetricName) =>
    valueOrNull(pairedTTest(valuesOf(learner.name, metric), valuesOf(other, metric)));

  return {
    method: learner.name,
    labels,
    ...figures((values) => (values.length > 0 ? mean(values) : null)),
    standardErrors: figures((values) => valueOrNull(standardError(values))),
    versus:
      base === undefined || base === learner.name
        ? null
        : { method: base, auc: test(base, 'auc'), accuracy: test(base, 'accuracy') },
  };
}
