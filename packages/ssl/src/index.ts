// Features, learners and their evaluation, with no database.

export type { Dialog, Speaker, Turn } from '@dialometer/core/dialog';
export { type Estimate, type Statistic, valueOrNull } from '@dialometer/core/statistic';
export { type ComparisonRow, type Contender, compare } from './comparison/compare.ts';
export { defaultLearner } from './default-learner.ts';
export { type ExpertsExperiment, expertsExperiment } from './engelbrecht/experiment.ts';
export { interactionFeatures } from './engelbrecht/features.ts';
export { caseOf } from './engelbrecht/hold-out.ts';
export { defaultCuts } from './engelbrecht/levels.ts';
export { fitParadise, type Paradise } from './engelbrecht/paradise.ts';
export { type AbstentionRule, keeps } from './evaluation/abstention.ts';
export { holdOut, outOfFold } from './evaluation/cross-validation.ts';
export { drawLabels } from './evaluation/label-draw.ts';
export { auc, type MetricName, type Metrics, metricsOf } from './evaluation/metrics.ts';
export type { RunQuality } from './evaluation/run-quality.ts';
export {
  type RunOptions,
  supervisedBaseline,
  type TrainedRun,
  trainRun,
} from './evaluation/train-run.ts';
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
export { type Expert, fitExpert } from './prior-informed/experts.ts';
export { priorInformedLearner } from './prior-informed/learner.ts';
