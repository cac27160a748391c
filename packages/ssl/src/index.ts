// Features, learners and their evaluation, with no database.

export type { Dialog, Speaker, Turn } from '@dialometer/core/dialog';
export { type Estimate, type Statistic, valueOrNull } from '@dialometer/core/statistic';
export { holdOut, outOfFold } from './cross-validation.ts';
export { defaultLearner } from './default-learner.ts';
export type {
  Example,
  FeatureRow,
  FeatureSet,
  LabelledExample,
  Learner,
  Predictions,
  RatedCorpus,
  Reason,
  TargetScale,
  TrainingSet,
} from './learner.ts';
export { learnerNamed, METHODS, type Method } from './learners.ts';
export { liFeatures } from './li/features.ts';
export type { MethodSettings } from './method-settings.ts';
export { auc, type MetricName, type Metrics, metricsOf } from './metrics.ts';
