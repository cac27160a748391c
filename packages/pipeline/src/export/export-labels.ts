import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { writeTable } from '@dialometer/formats/output/table-file';
import { questionNamed } from '@dialometer/formats/ratings/answers';
import { dialogRanges } from '@dialometer/store/export/dialog-ranges';
import { type ExportedLabel, labelsIn } from '@dialometer/store/export/labels';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { type PeriodOptions, resolvePeriod } from '../scope/period.ts';
import { GET_RATINGS, resolveScope, type ScopeOptions } from '../scope/scope.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type Destination, exportPages, formatOf } from './destination.ts';

export interface ExportLabelsOptions extends PeriodOptions, ScopeOptions, Destination, Abortable {
  /** The target question by default. */
  readonly question?: string;
}

export interface ExportedLabels {
  readonly out: string;
  readonly question: string;
  readonly human: number;
  readonly model: number;
  /** Dialogs that have no label, and so no row. */
  readonly unlabelled: number;
}

const COLUMNS = ['dialog_id', 'system', 'source', 'value', 'label', 'p_good'] as const;
const PAGE_DIALOGS = 20_000;

/** Writes each labelled dialog's label: the human one where there is one, else the model's. */
export async function exportLabels(
  opened: Workspace,
  options: ExportLabelsOptions,
): Promise<ExportedLabels> {
  const workspace = abortable(opened, options);
  const { db } = workspace;
  const format = formatOf(options, 'csv');
  const scope = await resolveScope(workspace, options);
  const { corpus, questionnaire } = scope;
  const question = questionNamed(
    questionnaire,
    options.question ?? questionnaire.target,
  ) as StoredQuestion;
  await bringUpToDate(workspace, scope);
  const period = await resolvePeriod(workspace, corpus.id, options);
  const ranges = await dialogRanges(db, corpus.id, PAGE_DIALOGS, period);
  const counts = { human: 0, model: 0 };

  async function* pages() {
    for await (const labels of exportPages(workspace, ranges, (range) =>
      labelsIn(db, range, question.rowId),
    )) {
      for (const { source } of labels) counts[source]++;
      yield labels.map(rowOf);
    }
    if (counts.human + counts.model > 0) return;
    throw new DialometerError('not-ready', `No dialog has a label for "${question.id}" yet`, {
      remedy: GET_RATINGS,
    });
  }

  const written = await writeTable(options.out, format, COLUMNS, pages());
  const unlabelled = sumOf(ranges, ({ rowIds }) => rowIds.length) - written;
  return { out: options.out, question: question.id, ...counts, unlabelled };
}

function rowOf({ dialogId, system, source, value, text, good, pGood }: ExportedLabel) {
  const label = good === null ? null : good ? 'good' : 'bad';
  return { dialog_id: dialogId, system, source, value: value ?? text, label, p_good: pGood };
}
