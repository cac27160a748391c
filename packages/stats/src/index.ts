// Agreement, aggregation and estimates, with no database.

export { AGGREGATOR_NAMES, type AggregatorName } from '@dialometer/core/aggregator-names';
export { type Estimate, type Statistic, valueOrNull } from '@dialometer/core/statistic';
export {
  type AggregatedDialog,
  type AggregationOptions,
  aggregate,
} from './aggregation/aggregate.ts';
export type { Label } from './aggregation/labels.ts';
export { type RaterQuality, raterQualities } from './aggregation/rater-quality.ts';
export { type Agreement, agreementOf } from './agreement/agreement.ts';
export {
  fleissKappa,
  gwetAc1,
  gwetAc2,
  krippendorffAlpha,
  type MeasurementLevel,
  rawAgreement,
  reliabilityOfMean,
} from './agreement/coefficients.ts';
export { cohenKappas } from './agreement/cohen-kappa.ts';
export { type RatingRow, type RatingTable, ratingTable } from './agreement/rating-table.ts';
export { wilson } from './estimates/intervals.ts';
export { pearson } from './pearson.ts';
export { pairedTTest, type TTest } from './t-test.ts';
