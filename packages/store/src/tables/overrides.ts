// What scripts/generate-tables.ts cannot read from the schema. It finds defaults, nullability and
// the values of `check (column in (...))` by itself.

/** A JSON column is `Json<unknown>` unless it is named here. */
export const COLUMN_TYPES: Record<string, string> = {
  'batch_costs.batch_id': 'number',
  'batch_costs.committed_cents': 'number',
  'batch_costs.spent_cents': 'number',
  'batches.recruitment': 'ColumnType<Recruitment, string | undefined, never>',
  'batches.schedule': 'ColumnType<Schedule | null, string | undefined, never>',
  'current_labels.source': "'human' | 'model'",
  'dialogs.meta': 'Json<Record<string, unknown>> | null',
  'human_labels.distribution': 'Json<number[]> | null',
  'leases.answered': 'ColumnType<AnsweredDialog[], never, never>',
  'questionnaires.definition': 'Json<Questionnaire>',
  'questions.wording': 'Json<Question>',
  'submissions.decision': 'Json<PayDecision> | null',
  'transcripts.turns': 'Json<Turn[]>',
  'verdicts.evidence': 'Json<Record<string, unknown>>',
};

/** Where the types above come from. */
export const TYPE_IMPORTS: Record<string, string> = {
  AnsweredDialog: './leases.ts',
  Json: './columns.ts',
  PayDecision: '@dialometer/core/submission',
  Question: '@dialometer/core/questionnaire',
  Questionnaire: '@dialometer/core/questionnaire',
  Recruitment: '@dialometer/core/recruitment',
  Schedule: './rounds.ts',
  Turn: '@dialometer/core/dialog',
};

/**
 * PostgreSQL calls every column of a view nullable. A view that is named here takes each column's
 * type from the first of these tables that has a column of that name.
 */
export const VIEW_SOURCES: Record<string, string[]> = {
  current_labels: ['human_labels'],
  current_models: ['models'],
  current_predictions: ['predictions', 'models'],
  dialog_scores: ['outside_scores'],
  overrides: ['rater_overrides', 'response_overrides'],
  used_ratings: ['ratings'],
};
