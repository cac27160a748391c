// The library: open a workspace, then call one function for each step.

export type { Advice, NextStep, StepName, StepOption, Wording } from '@dialometer/core/advice';
export type { Dialog, Speaker, Turn } from '@dialometer/core/dialog';
export { DialometerError, type ErrorCode, type Place } from '@dialometer/core/error';
export type {
  Answer,
  Contradiction,
  IntervalQuestion,
  NominalQuestion,
  Option,
  OrdinalQuestion,
  Question,
  Questionnaire,
  ScaledQuestion,
  TextQuestion,
} from '@dialometer/core/questionnaire';
export type { Reporter } from '@dialometer/core/reporter';
export type { Assignment, Response } from '@dialometer/core/response';
export type { MaskingSettings, Settings } from '@dialometer/core/settings';
export type { Estimate, Statistic } from '@dialometer/core/statistic';
export { PlatformError, pacedCaller } from '@dialometer/crowd/platforms/calls';
export type { Listing, Market, Submission } from '@dialometer/crowd/platforms/market';
export type {
  BatchEntry,
  Marketplace,
  Platform,
  Reception,
} from '@dialometer/crowd/platforms/platform';
export {
  type Finding,
  type Objection,
  type Rule,
  responseRule,
  type Work,
} from '@dialometer/crowd/rules/rule';
export type { DialogReader, Draft, Part, Piece } from '@dialometer/formats/dialogs/piece';
export type { ReadContext, Reader } from '@dialometer/formats/input/read-files';
export type { RatingReader, RatingRow } from '@dialometer/formats/ratings/rating-row';
export type { Learner } from '@dialometer/ssl/learner';
export {
  type Audit,
  type AuditOptions,
  auditJudges,
  type JudgeAudit,
} from './audit/audit-judges.ts';
export { closeHits } from './batches/close.ts';
export { type Collection, collectHits } from './batches/collect.ts';
export { type BatchStatus, hitStatus, type RaterWork } from './batches/status.ts';
export { type TopUp, type TopUpOptions, topUpHits } from './batches/top-up.ts';
export { type CompareOptions, type Comparison, compareMethods } from './experiments/compare.ts';
export { compareExperts, type ExpertsOptions, type ExpertsResult } from './experiments/experts.ts';
export { type ParadiseResult, paradise } from './experiments/paradise.ts';
export { exportDialogs } from './export/export-dialogs.ts';
export { exportLabels } from './export/export-labels.ts';
export { exportRatings } from './export/export-ratings.ts';
export { describeCorpora } from './import/describe-corpora.ts';
export {
  type ImportDialogsOptions,
  type ImportedDialogs,
  importDialogs,
} from './import/import-dialogs.ts';
export {
  type ImportedRatings,
  type ImportRatingsOptions,
  importRatings,
} from './import/import-ratings.ts';
export {
  type ImportedScores,
  type ImportScoresOptions,
  importScores,
} from './import/import-scores.ts';
export type { InputReport } from './import/input.ts';
export { type DialogPreview, previewDialogs } from './import/preview.ts';
export { type Removal, type RemoveOptions, removeDialogs } from './import/remove-dialogs.ts';
export {
  type RatingsRemoval,
  type RemoveRatingsOptions,
  removeRatings,
} from './import/remove-ratings.ts';
export type { JudgePlan } from './judging/plan.ts';
export { type JudgeOptions, type JudgeRun, runJudge } from './judging/run-judge.ts';
export {
  type AutolabelOptions,
  type AutolabelResult,
  autolabel,
  labelNewDialogs,
  type QuestionLabels,
} from './labelling/autolabel.ts';
export { type Explanation, explainDialogs } from './labelling/explain.ts';
export { type BonusOptions, type BonusRun, payBonuses } from './paying/bonus.ts';
export {
  type Review,
  type ReviewedWork,
  type ReviewOptions,
  reviewHits,
} from './paying/review.ts';
export type { Publication } from './publishing/publication.ts';
export { type PublishOptions, publishHits } from './publishing/publish.ts';
export { query } from './query.ts';
export { type Invitations, type InviteOptions, inviteRaters } from './rating/invite.ts';
export { type HitPreview, type HitPreviewOptions, previewHit } from './rating/preview-hit.ts';
export {
  type MaskedKind,
  type MaskingPreview,
  type MaskingPreviewOptions,
  previewMasking,
} from './rating/preview-masking.ts';
export type { RoundsStatus } from './rounds/status.ts';
export {
  planRatings,
  type RatingPlan,
  type RatingPlanOptions,
} from './scores/plan-ratings.ts';
export type { SystemPlan } from './scores/rating-design.ts';
export {
  type Condition,
  type Outcome,
  type ReleaseCheck,
  type ReleaseOptions,
  releaseCheck,
} from './scores/release-check.ts';
export { scoreSystems } from './scores/score-systems.ts';
export type {
  Alert,
  Basis,
  Difference,
  Figure,
  Figures,
  QuestionScores,
  Ranked,
  Score,
  SliceScore,
  SystemScore,
  SystemScores,
  TrendPoint,
} from './scores/system-scores.ts';
export { startWorker, type Worker, type WorkerOptions } from './shards/worker.ts';
export { type WorkspaceStatus, workspaceStatus } from './status/status.ts';
export {
  type AnswerOptions,
  markGold,
  type OverrideOptions,
  overrideVerdicts,
  type StoredAnswer,
  settleLabel,
} from './validation/decisions.ts';
export { findVerdicts, rankRaters } from './validation/details.ts';
export { importAnswers } from './validation/import-answers.ts';
export { storedValidation } from './validation/stored-validation.ts';
export {
  type ValidateOptions,
  type Validation,
  validateLabels,
} from './validation/validate-labels.ts';
export { type BackupSummary, backUp } from './workspace/back-up.ts';
export type { Extension } from './workspace/extensions.ts';
export { initWorkspace } from './workspace/init.ts';
export { restore } from './workspace/restore.ts';
export { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace/workspace.ts';
