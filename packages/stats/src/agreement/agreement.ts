import type { Answer } from '@dialometer/core/questionnaire';
import {
  defined,
  type Estimate,
  type Statistic,
  undefinedBecause,
} from '@dialometer/core/statistic';
import type { Coefficient } from './chance-corrected.ts';
import {
  disagreements,
  fleissKappa,
  gwetAc1,
  gwetAc2,
  krippendorffAlpha,
  type MeasurementLevel,
  rawAgreement,
  reliabilityOfMean,
} from './coefficients.ts';
import { cohenKappas, type PairAgreement } from './cohen-kappa.ts';
import { naturalMetric } from './metric.ts';
import { type Id, levelShares, type RatingTable, ratingsOf } from './rating-table.ts';

/** Everything that can be said about how well raters agree on one question. */
export interface Agreement<Dialog extends Id = Id, Rater extends Id = Id> {
  /** Dialogs with two or more ratings: the only ones that show agreement. */
  readonly pairableDialogs: number;
  readonly ratingsPerDialog: number;
  /** How often each option was chosen. Empty on an interval question. */
  readonly answers: readonly { value: Answer; share: number }[];
  readonly raw: Statistic<Coefficient>;
  /** Krippendorff's alpha at the question's own level. */
  readonly alpha: Statistic<Coefficient>;
  readonly alphaAt: Record<MeasurementLevel, Statistic<Coefficient>>;
  readonly fleissKappa: Statistic<Coefficient>;
  readonly gwetAc1: Statistic<Coefficient>;
  readonly gwetAc2: Statistic<Coefficient>;
  /** Of the mean of `ratingsPerDialog` ratings. */
  readonly reliability: Statistic<Estimate>;
  /** Whether labels of that reliability can teach a model anything. */
  readonly learnable: 'yes' | 'doubtful' | 'no' | 'unknown';
  readonly pairs: readonly PairAgreement<Rater>[];
  /** The dialogs that raters disagree on most, worst first. */
  readonly disputed: readonly { dialog: Dialog; answers: Answer[] }[];
}

/** Below this, over two thirds of the differences between labels are noise. */
const LEARNABLE_RELIABILITY = 0.3;
const DISPUTED_DIALOGS = 10;

export function agreementOf<Dialog extends Id, Rater extends Id>(
  table: RatingTable<Dialog, Rater>,
): Agreement<Dialog, Rater> {
  const { type } = table.question;
  const ordered = (level: MeasurementLevel) =>
    type === 'nominal'
      ? undefinedBecause('the options have no order')
      : krippendorffAlpha(table, level);
  const alphaAt = {
    nominal: krippendorffAlpha(table, 'nominal'),
    ordinal: ordered('ordinal'),
    interval: ordered('interval'),
  };
  const counts = table.dialogs.map((_, dialog) => ratingsOf(table, dialog)).filter(Boolean);
  const ratingsPerDialog = table.level.length / Math.max(1, counts.length);
  const single = type === 'nominal' ? alphaAt.nominal : alphaAt.interval;
  const reliability = single.defined
    ? defined(reliabilityOfMean(single.value, ratingsPerDialog))
    : single;
  const shares = type === 'interval' ? [] : [...levelShares(table)];
  return {
    pairableDialogs: counts.filter((ratings) => ratings > 1).length,
    ratingsPerDialog,
    answers: shares.map((share, level) => ({ value: table.levels[level]!, share })),
    raw: rawAgreement(table),
    alpha: alphaAt[type],
    alphaAt,
    fleissKappa: fleissKappa(table),
    gwetAc1: gwetAc1(table),
    gwetAc2: gwetAc2(table),
    reliability,
    learnable: learnableAt(reliability),
    pairs: cohenKappas(table),
    disputed: mostDisputed(table),
  };
}

function learnableAt(reliability: Statistic<Estimate>): Agreement['learnable'] {
  if (!reliability.defined) return 'unknown';
  const { low, high } = reliability.value;
  if (high < LEARNABLE_RELIABILITY) return 'no';
  return low < LEARNABLE_RELIABILITY ? 'doubtful' : 'yes';
}

function mostDisputed<Dialog extends Id>(table: RatingTable<Dialog>) {
  const { start, level, levels } = table;
  // Of two equally split dialogs, the one with more ratings is the more surely disputed.
  const dispute = disagreements(table, naturalMetric(table)).map(
    (distance, dialog) => distance && distance * (1 - 1 / ratingsOf(table, dialog)) ** 2,
  );
  return [...table.dialogs.keys()]
    .filter((dialog) => dispute[dialog]! > 0)
    .sort((a, b) => dispute[b]! - dispute[a]!)
    .slice(0, DISPUTED_DIALOGS)
    .map((dialog) => ({
      dialog: table.dialogs[dialog]!,
      answers: Array.from(
        level.slice(start[dialog], start[dialog + 1]).sort(),
        (at) => levels[at]!,
      ),
    }));
}
