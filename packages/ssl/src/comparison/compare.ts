import { seededRandom } from '@dialometer/core/random';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import { valueOrNull } from '@dialometer/core/statistic';
import { mean, standardError } from '@dialometer/stats/mean';
import { pairedTTest, type TTest } from '@dialometer/stats/t-test';
import { holdOut } from '../evaluation/cross-validation.ts';
import { drawLabels } from '../evaluation/label-draw.ts';
import { METRIC_NAMES, type MetricName, type Metrics, metricsOf } from '../evaluation/metrics.ts';
import type { Example, Learner, TrainingSet } from '../learner.ts';
import { labelCounts, type TrainingSizes } from './label-counts.ts';

export interface Contender {
  readonly learner: Learner;
  /** Every label, in this learner's features. All contenders list the same dialogs in one order. */
  readonly set: TrainingSet;
  /** The name of the contender that it is tested against. */
  readonly base?: string;
  /** The dialogs that it can be measured on, such as those that a judge scored. By default all. */
  readonly covers?: (example: Example) => boolean;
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
  /** The labelled dialogs that it covers. It is measured, and tested against its base, on those. */
  readonly dialogs: number;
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
  const covered = contenders.map(({ set, covers }) => set.labelled.map(covers ?? (() => true)));
  const fits = counts.length * protocol.repeats * contenders.length;
  let done = 0;

  return counts.flatMap((labels) => {
    // A stream of its own, so that a count's figures do not depend on which others were asked for.
    const random = seededRandom(protocol.seed);
    const draws = contenders.map((): Draw[] => []);
    for (let repeat = 0; repeat < protocol.repeats; repeat++) {
      const { shown, hidden } = drawLabels(good, labels, random);
      const predictions = new Map(
        contenders.map(({ learner }, index) => {
          reporter.progress('Comparing methods', ++done, fits);
          return [learner.name, predictors[index]!(shown, hidden).pGood];
        }),
      );
      for (const [index, { learner, base }] of contenders.entries()) {
        const tested = hidden.map((position) => covered[index]![position]);
        const truth = hidden.map((position) => good[position]!).filter((_, row) => tested[row]);
        const measure = (method: string) =>
          metricsOf(
            predictions.get(method)!.filter((_, row) => tested[row]),
            truth,
          );
        draws[index]!.push({ own: measure(learner.name), base: measure(base ?? learner.name) });
      }
    }
    return contenders.map((contender, index) => ({
      method: contender.learner.name,
      labels,
      dialogs: covered[index]!.filter(Boolean).length,
      ...summarise(contender, draws[index]!),
    }));
  });
}

/** A contender's figures in one draw, and its base's on the same dialogs. */
type Draw = Record<'own' | 'base', Metrics>;

function summarise({ learner, base }: Contender, draws: readonly Draw[]) {
  const valuesOf = (whose: keyof Draw, metric: MetricName) =>
    draws.flatMap((draw) => valueOrNull(draw[whose][metric]) ?? []);
  const figures = (figureOf: (values: number[]) => number | null) =>
    Object.fromEntries(
      METRIC_NAMES.map((metric) => [metric, figureOf(valuesOf('own', metric))]),
    ) as Figures;
  const test = (metric: MetricName) =>
    valueOrNull(pairedTTest(valuesOf('own', metric), valuesOf('base', metric)));

  return {
    ...figures((values) => (values.length > 0 ? mean(values) : null)),
    standardErrors: figures((values) => valueOrNull(standardError(values))),
    versus:
      base === undefined || base === learner.name
        ? null
        : { method: base, auc: test('auc'), accuracy: test('accuracy') },
  };
}
