import { subjectOf } from '@dialometer/core/questionnaire';
import { writeTable } from '@dialometer/formats/output/table-file';
import { OUTGROWN } from '@dialometer/formats/ratings/rating-row';
import { dialogRanges } from '@dialometer/store/export/dialog-ranges';
import { type ExportedRating, ratingsIn } from '@dialometer/store/export/ratings';
import { countSupersededRatings } from '@dialometer/store/questionnaires';
import { DERIVED_KEY } from '../import/assignment-keys.ts';
import { type PeriodOptions, resolvePeriod } from '../scope/period.ts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Destination, exportPages, formatOf } from './destination.ts';

export interface ExportRatingsOptions extends PeriodOptions, ScopeOptions, Destination {
  /** Name raters as their platform does, and not by pseudonyms. */
  readonly realIds?: boolean;
}

export interface ExportedRatings {
  readonly out: string;
  readonly ratings: number;
  /** Left out: ratings of questions that the current version of the questionnaire has changed. */
  readonly superseded: number;
}

const COLUMNS = [
  'dialog_id',
  'rater_id',
  'question',
  'value',
  'work_seconds',
  'platform',
  'assignment_key',
  'assignment_status',
  'approval_rate',
  'approval_count',
  'excluded_by',
  'hand_picked',
] as const;
const PAGE_DIALOGS = 5000;

/** Writes every rating, used or excluded, in the long form that `importRatings` reads. */
export async function exportRatings(
  workspace: Workspace,
  options: ExportRatingsOptions,
): Promise<ExportedRatings> {
  const { db } = workspace;
  const { out, realIds = false } = options;
  const format = formatOf(options, 'csv');
  const { corpus, questionnaire } = await resolveScope(workspace, options);
  const questionIds = questionnaire.questions.map(({ rowId }) => rowId);
  const period = await resolvePeriod(workspace, corpus.id, options);
  const ranges = await dialogRanges(db, corpus.id, PAGE_DIALOGS, period);
  const pages = exportPages(workspace, ranges, async (range) =>
    (await ratingsIn(db, range, questionIds)).map((rating) => rowOf(rating, realIds)),
  );
  const subjects = questionnaire.questions.map(subjectOf);
  const columns = [
    ...COLUMNS,
    ...(subjects.includes('turn') ? (['turn'] as const) : []),
    ...(subjects.includes('pair') ? (['other_dialog_id'] as const) : []),
  ];
  const ratings = await writeTable(out, format, columns, pages);
  return { out, ratings, superseded: await countSupersededRatings(db, corpus.id, questionnaire) };
}

function rowOf(rating: ExportedRating, realIds: boolean) {
  // A platform's id of the work leads to the rater, so it counts as a real id. A key that we made
  // up is needed only for an unknown rater, whose rating a later import knows again by it.
  const showsKey = rating.key.startsWith(DERIVED_KEY) ? rating.rater === null : realIds;
  return {
    dialog_id: rating.dialog,
    rater_id: realIds ? rating.rater : rating.pseudonym,
    question: rating.question,
    value: rating.value ?? rating.text,
    work_seconds: rating.workSeconds,
    platform: realIds ? rating.platform : null,
    assignment_key: showsKey ? rating.key : null,
    assignment_status: rating.platformStatus,
    approval_rate: rating.approvalRate,
    approval_count: rating.approvalCount,
    excluded_by: rating.outgrown ? OUTGROWN : rating.excludedBy,
    hand_picked: rating.handPicked,
    turn: rating.turn,
    other_dialog_id: rating.otherDialog,
  };
}
