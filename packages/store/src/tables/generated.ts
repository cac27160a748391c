// Generated from db/migrations and overrides.ts by scripts/generate-tables.ts.

import type { AnsweredDialog } from "./leases.ts";
import type { Json } from "./columns.ts";
import type { PayDecision } from "@dialometer/core/submission";
import type { Question } from "@dialometer/core/questionnaire";
import type { Questionnaire } from "@dialometer/core/questionnaire";
import type { Recruitment } from "@dialometer/core/recruitment";
import type { Schedule } from "./rounds.ts";
import type { Turn } from "@dialometer/core/dialog";
import type { ColumnType } from "kysely";

export type Generated<T> = T extends ColumnType<infer S, infer I, infer U>
  ? ColumnType<S, I | undefined, U>
  : ColumnType<T, T | undefined, T>;

export type Timestamp = ColumnType<Date, Date | string, Date | string>;

export interface Alerts {
  corpusId: number;
  questionId: number;
  raisedAt: Generated<Date>;
  seenThrough: Timestamp;
  since: Timestamp;
  system: string;
}

export interface Aliases {
  alias: string;
  corpusId: number;
  externalId: string;
  kind: "dialog" | "user";
}

export interface Assignments {
  approvalCount: number | null;
  approvalRate: number | null;
  checksFailed: number | null;
  checksShown: number | null;
  corpusId: number;
  id: Generated<number>;
  importFile: number | null;
  importId: number | null;
  invalidAnswers: number | null;
  key: string;
  platformStatus: "submitted" | "approved" | "rejected" | null;
  questionnaireId: number;
  raterId: number | null;
  shownDialogIds: number[] | null;
  submittedAt: Date | null;
  workSeconds: number | null;
}

export interface BatchCosts {
  batchId: number;
  committedCents: number;
  spentCents: number;
}

export interface Batches {
  allowedSeconds: number;
  budgetCents: number | null;
  completionCode: string | null;
  completionUrl: string | null;
  corpusId: number;
  createdAt: Generated<Date>;
  currency: string | null;
  drawId: number | null;
  endpoint: string | null;
  estimatedSeconds: number;
  hostedForm: Generated<boolean>;
  id: Generated<number>;
  invitedOnly: Generated<boolean>;
  name: string | null;
  participantParam: string | null;
  placeCents: number | null;
  platform: string;
  publicUrl: string;
  questionnaireId: number;
  ratersPerDialog: number;
  recruitment: ColumnType<Recruitment, string | undefined, never>;
  request: string;
  rewardCents: number | null;
  schedule: ColumnType<Schedule | null, string | undefined, never>;
  scoredWhileOpen: Generated<boolean>;
  state: "publishing" | "open" | "closed";
  token: string;
}

export interface Bonuses {
  attempts: Generated<number>;
  batchId: number;
  cents: number;
  costCents: number;
  key: string;
  ordinal: number | null;
  rater: string;
  reason: string | null;
  sentAt: Date | null;
  state: "planned" | "sent" | "paid" | "refused";
  submissionId: string;
}

export interface CheckedScorings {
  assumedRandom: boolean | null;
  corpusId: number | null;
  createdAt: Date | null;
  id: number | null;
  inputs: Json<unknown> | null;
  questionId: number | null;
  questionnaireId: number | null;
  stale: boolean | null;
  weighting: string | null;
}

export interface Corpora {
  createdAt: Generated<Date>;
  id: Generated<number>;
  name: string;
}

export interface CorpusQuestionnaires {
  corpusId: number;
  name: string;
  questionnaireId: number;
}

export interface CurrentLabels {
  dialogId: number;
  expected: number | null;
  good: boolean | null;
  pGood: number | null;
  questionId: number;
  runId: number;
  source: 'human' | 'model';
  text: string | null;
  value: number | null;
}

export interface CurrentModels {
  corpusId: number;
  finishedAt: Date | null;
  goodFrom: number | null;
  goodUpTo: number | null;
  method: string;
  model: Json<unknown>;
  questionId: number;
  runId: number;
}

export interface CurrentPredictions {
  abstained: boolean;
  corpusId: number;
  dialogId: number;
  expected: number | null;
  goodFrom: number | null;
  goodUpTo: number | null;
  outOfFold: boolean;
  pGood: number;
  questionId: number;
  runId: number;
  value: number;
}

export interface Dialogs {
  corpusId: number | null;
  digest: Buffer;
  externalId: string;
  fromFirstRelease: Generated<boolean>;
  id: number;
  meta: Json<Record<string, unknown>> | null;
  startedAt: Date | null;
  system: string;
  task: string | null;
  taskSuccess: boolean | null;
  turnCount: number;
  userId: string | null;
}

export interface DialogScores {
  dialogId: number;
  name: string;
  value: number;
}

export interface DrawnDialogs {
  dialogId: number;
  drawId: number;
  probability: number | null;
}

export interface Draws {
  corpusId: number;
  createdAt: Generated<Date>;
  criticalValue: number | null;
  frame: string | null;
  id: Generated<number>;
  importId: number | null;
  purpose: "random" | "targeted" | "gold";
  questionId: number | null;
  questionnaireId: number;
  seed: number | null;
}

export interface DrawStrata {
  available: number;
  drawId: number;
  drawn: number;
  system: string;
}

export interface Erasures {
  digest: string;
  erasedAt: Generated<Date>;
  salt: string;
}

export interface Features {
  dialogId: number;
  encoded: Buffer;
  featureSet: string;
}

export interface FeatureSets {
  columns: string[];
  key: string;
}

export interface GoldAnswers {
  dialogId: number;
  questionId: number;
  text: string | null;
  value: number | null;
}

export interface HitAssignments {
  assignmentId: number;
  hitId: number;
}

export interface HitCoverage {
  dialogId: number | null;
  hitId: number | null;
  position: number | null;
  used: number | null;
}

export interface HitDialogs {
  attentionCheck: boolean;
  dialogId: number;
  gold: boolean;
  hitId: number;
  otherDialogId: number | null;
  position: number;
}

export interface Hits {
  batchId: number;
  id: Generated<number>;
  places: number;
  round: Generated<number>;
}

export interface HumanLabels {
  basis: Generated<"ratings" | "gold" | "settled">;
  certainty: number | null;
  dialogId: number;
  distribution: Json<number[]> | null;
  expected: number | null;
  good: boolean | null;
  pGood: number | null;
  questionId: number;
  ratings: number;
  runId: number;
  standardError: number | null;
  text: string | null;
  tied: Generated<boolean>;
  unsure: Generated<boolean>;
  value: number | null;
}

export interface Imports {
  files: string[];
  finishedAt: Date | null;
  id: Generated<number>;
  touchedAt: Generated<Date>;
}

export interface Invitations {
  batchId: number;
  name: string;
  token: string;
}

export interface JudgeAnswers {
  dialogId: number | null;
  expected: number | null;
  judgeId: number | null;
  otherDialogId: number | null;
  question: string | null;
  reason: string | null;
  text: string | null;
  value: number | null;
}

export interface JudgedQuestions {
  corpusId: number | null;
  isCurrent: boolean | null;
  judgeId: number | null;
  question: string | null;
  questionId: number | null;
}

export interface JudgeExamples {
  answers: Json<unknown>;
  dialogId: number;
  judgeId: number;
}

export interface Judgements {
  answers: Json<unknown>;
  cost: Generated<number>;
  dialogId: number;
  inputTokens: Generated<number>;
  judgedAt: Generated<Date>;
  judgeId: number;
  otherDialogId: number | null;
  outcome: "answered" | "refused" | "overlong" | "invalid";
  outputTokens: Generated<number>;
  request: string;
}

export interface Judges {
  budget: number | null;
  chosenAt: Generated<Date>;
  concurrency: number;
  corpusId: number;
  digest: string;
  guidance: string | null;
  id: Generated<number>;
  inputPrice: number;
  lastDialogId: Generated<number>;
  maxTokens: number | null;
  model: string;
  outputPrice: number;
  parameters: string[] | null;
  provider: string;
  questionnaireId: number;
  sample: number;
  spent: Generated<number>;
  version: number;
}

export interface JudgingClaims {
  request: string;
  sessionId: number;
}

export interface JudgingSessions {
  expiresAt: Date;
  id: Generated<number>;
}

export interface Leases {
  answered: ColumnType<AnsweredDialog[], never, never>;
  dialogIds: number[];
  expiresAt: Date;
  finished: Generated<boolean>;
  hitId: number;
  holder: string;
  id: Generated<number>;
  place: number | null;
  raterId: number;
  startedAt: Date;
  submissionId: string | null;
  token: string;
  turnedAt: Date;
}

export interface Listings {
  batchId: number;
  bonusSentAt: Date | null;
  ended: Generated<boolean>;
  hitId: number | null;
  key: string;
  offered: Generated<number>;
  ordered: number;
  remoteId: string | null;
  sent: Generated<boolean>;
  underpaying: boolean | null;
}

export interface Models {
  corpusId: number;
  finishedAt: Date | null;
  goodFrom: number | null;
  goodUpTo: number | null;
  method: string;
  model: Json<unknown>;
  questionId: number;
  runId: number;
}

export interface OutgrownDialogs {
  corpusId: number;
  dialogId: number;
  externalId: string;
}

export interface OutsideScores {
  dialogId: number;
  name: string;
  value: number;
}

export interface Overrides {
  assignmentId: number;
  decision: "use" | "exclude";
  dialogId: number;
  note: string | null;
}

export interface Predictions {
  abstained: boolean;
  dialogId: number;
  expected: number | null;
  outOfFold: boolean;
  pGood: number;
  runId: number;
  value: number;
}

export interface QuestionDraws {
  corpusId: number | null;
  criticalValue: number | null;
  frame: string | null;
  id: number | null;
  importId: number | null;
  purpose: string | null;
  questionId: number | null;
  seed: number | null;
}

export interface QuestionnaireQuestions {
  goodFrom: number | null;
  goodUpTo: number | null;
  isTarget: boolean;
  position: number;
  questionId: number;
  questionnaireId: number;
}

export interface Questionnaires {
  createdAt: Generated<Date>;
  definition: Json<Questionnaire>;
  id: Generated<number>;
  name: string;
  version: number;
}

export interface Questions {
  id: Generated<number>;
  name: string;
  questionnaireName: string;
  wording: Json<Question>;
}

export interface RaterOverrides {
  corpusId: number;
  decision: "use" | "exclude";
  note: string | null;
  questionnaireName: string;
  raterId: number;
}

export interface RaterQualities {
  quality: number | null;
  questionId: number;
  raterId: number;
  ratings: number;
  runId: number;
  used: number;
}

export interface Raters {
  externalId: string;
  id: Generated<number>;
  platform: string;
}

export interface Ratings {
  assignmentId: number;
  dialogId: number;
  importId: number | null;
  otherDialogId: number | null;
  questionId: number;
  text: string | null;
  turn: Generated<number>;
  value: number | null;
  workSeconds: number | null;
}

export interface ReportScores {
  digest: string;
  scores: string;
  scoringId: number;
}

export interface ResponseOverrides {
  assignmentId: number;
  decision: "use" | "exclude" | null;
  dialogId: number;
  note: string | null;
}

export interface Rounds {
  batchId: number;
  day: string | null;
  drawId: number | null;
  final: Generated<boolean>;
  lapsed: Generated<boolean>;
  neededCents: number | null;
  number: number;
  openedAt: Generated<Date>;
  verdict: "better" | "worse" | "within-margin" | "undecided" | null;
}

export interface Runs {
  corpusId: number;
  createdAt: Generated<Date>;
  id: Generated<number>;
  inputs: Json<unknown>;
  kind: "validation" | "training" | "labelling";
  questionnaireId: number;
  result: Json<unknown>;
  seed: number | null;
  settings: Json<unknown>;
}

export interface ScopedRuns {
  corpusId: number | null;
  createdAt: Date | null;
  id: number | null;
  inputs: Json<unknown> | null;
  kind: string | null;
  questionnaireId: number | null;
  questionnaireName: string | null;
  result: Json<unknown> | null;
  seed: number | null;
  settings: Json<unknown> | null;
}

export interface ScoreDifferences {
  baseline: string;
  goodShare: number | null;
  goodShareHigh: number | null;
  goodShareLow: number | null;
  meanRating: number | null;
  meanRatingHigh: number | null;
  meanRatingLow: number | null;
  scoringId: number;
  system: string;
}

export interface Scores {
  basis: "sample" | "partial" | "model" | "none";
  dialogs: number;
  field: string | null;
  goodShare: number | null;
  goodShareHigh: number | null;
  goodShareLow: number | null;
  humanGoodShare: number | null;
  humanGoodShareHigh: number | null;
  humanGoodShareLow: number | null;
  humanMeanRating: number | null;
  humanMeanRatingHigh: number | null;
  humanMeanRatingLow: number | null;
  meanRating: number | null;
  meanRatingHigh: number | null;
  meanRatingLow: number | null;
  rankHigh: number | null;
  rankLow: number | null;
  rated: number;
  sampled: number;
  scoringId: number;
  system: string | null;
  unreached: number;
  value: string | null;
}

export interface Scorings {
  assumedRandom: boolean;
  corpusId: number;
  createdAt: Generated<Date>;
  id: Generated<number>;
  inputs: Json<unknown>;
  questionId: number;
  questionnaireId: number;
  since: Date | null;
  until: Date | null;
  weighting: "equal" | "typical" | "given";
}

export interface SettingsFingerprint {
  learners: string;
  rules: string;
}

export interface SettledAnswers {
  dialogId: number;
  questionId: number;
  text: string | null;
  value: number | null;
}

export interface StagedDialogs {
  aliases: Json<unknown> | null;
  digest: Buffer;
  externalId: string;
  file: number;
  id: number;
  importId: number;
  isExcerpt: Generated<boolean>;
  line: number | null;
  meta: Json<unknown> | null;
  startedAt: Date | null;
  system: string;
  task: string | null;
  taskSuccess: boolean | null;
  turnCount: number;
  userId: string | null;
}

export interface StagedRatings {
  approvalCount: number | null;
  approvalRate: number | null;
  dialogId: number;
  file: number;
  handPicked: boolean | null;
  importId: number;
  key: string;
  line: number | null;
  otherDialogId: number | null;
  platform: string;
  platformStatus: string | null;
  position: number;
  question: number;
  rater: string | null;
  submittedAt: number | null;
  text: string | null;
  totalSeconds: number | null;
  turn: Generated<number>;
  value: number | null;
  workSeconds: number | null;
}

export interface Submissions {
  batchId: number;
  code: string | null;
  decision: Json<PayDecision> | null;
  extraPlace: Generated<boolean>;
  id: string;
  /**
   * No longer written or read: Prolific documents that a rejected place is refilled.
   */
  keepsPlace: Generated<boolean>;
  listingKey: string;
  rater: string;
  returnRequested: boolean;
  seconds: number | null;
  status: "working" | "submitted" | "approved" | "rejected" | "returned" | "timed-out" | "unknown";
}

export interface SubmittedAssignments {
  assignmentId: number | null;
  batchId: number | null;
  listingKey: string | null;
  status: string | null;
}

export interface Transcripts {
  id: Generated<number>;
  turns: Json<Turn[]>;
}

export interface TrendPoints {
  basis: "sample" | "partial" | "model" | "none";
  dialogs: number;
  every: "day" | "week";
  goodShare: number | null;
  goodShareHigh: number | null;
  goodShareLow: number | null;
  meanRating: number | null;
  meanRatingHigh: number | null;
  meanRatingLow: number | null;
  sampled: number;
  scoringId: number;
  startsOn: string;
  system: string;
}

export interface UnnamedDialogs {
  content: number;
  corpusId: number;
  externalId: string;
  position: Generated<number>;
  source: string;
  words: number;
}

export interface UsedRatings {
  assignmentId: number;
  dialogId: number;
  importId: number | null;
  otherDialogId: number | null;
  questionId: number;
  text: string | null;
  turn: number;
  value: number | null;
  workSeconds: number | null;
}

export interface Verdicts {
  assignmentId: number;
  dialogId: number;
  evidence: Json<Record<string, unknown>>;
  reason: string;
  rule: string;
  runId: number;
}

export interface WithdrawnRatings {
  assignmentId: number;
  dialogId: number;
  importId: number | null;
  otherDialogId: number | null;
  questionId: number;
  text: string | null;
  turn: Generated<number>;
  value: number | null;
  workSeconds: number | null;
}

export interface DB {
  alerts: Alerts;
  aliases: Aliases;
  assignments: Assignments;
  batchCosts: BatchCosts;
  batches: Batches;
  bonuses: Bonuses;
  checkedScorings: CheckedScorings;
  corpora: Corpora;
  corpusQuestionnaires: CorpusQuestionnaires;
  currentLabels: CurrentLabels;
  currentModels: CurrentModels;
  currentPredictions: CurrentPredictions;
  dialogs: Dialogs;
  dialogScores: DialogScores;
  drawnDialogs: DrawnDialogs;
  draws: Draws;
  drawStrata: DrawStrata;
  erasures: Erasures;
  features: Features;
  featureSets: FeatureSets;
  goldAnswers: GoldAnswers;
  hitAssignments: HitAssignments;
  hitCoverage: HitCoverage;
  hitDialogs: HitDialogs;
  hits: Hits;
  humanLabels: HumanLabels;
  imports: Imports;
  invitations: Invitations;
  judgeAnswers: JudgeAnswers;
  judgedQuestions: JudgedQuestions;
  judgeExamples: JudgeExamples;
  judgements: Judgements;
  judges: Judges;
  judgingClaims: JudgingClaims;
  judgingSessions: JudgingSessions;
  leases: Leases;
  listings: Listings;
  models: Models;
  outgrownDialogs: OutgrownDialogs;
  outsideScores: OutsideScores;
  overrides: Overrides;
  predictions: Predictions;
  questionDraws: QuestionDraws;
  questionnaireQuestions: QuestionnaireQuestions;
  questionnaires: Questionnaires;
  questions: Questions;
  raterOverrides: RaterOverrides;
  raterQualities: RaterQualities;
  raters: Raters;
  ratings: Ratings;
  reportScores: ReportScores;
  responseOverrides: ResponseOverrides;
  rounds: Rounds;
  runs: Runs;
  scopedRuns: ScopedRuns;
  scoreDifferences: ScoreDifferences;
  scores: Scores;
  scorings: Scorings;
  settingsFingerprint: SettingsFingerprint;
  settledAnswers: SettledAnswers;
  stagedDialogs: StagedDialogs;
  stagedRatings: StagedRatings;
  submissions: Submissions;
  submittedAssignments: SubmittedAssignments;
  transcripts: Transcripts;
  trendPoints: TrendPoints;
  unnamedDialogs: UnnamedDialogs;
  usedRatings: UsedRatings;
  verdicts: Verdicts;
  withdrawnRatings: WithdrawnRatings;
}
