// Results files of Mechanical Turk and Turkle: one assignment in each row.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Question, Questionnaire } from '@dialometer/core/questionnaire';
import { type Fields, isBlank, isFields, plainName } from '../input/fields.ts';
import { isDialogIdField } from '../input/id-columns.ts';
import { parseIfJson } from '../input/json-values.ts';
import { leavesOf } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { timeOf } from '../input/times.ts';
import { idOf, isMissing, numberOf, textFrom } from '../input/values.ts';
import { findQuestion } from './answers.ts';
import { ratingIn, statusOf } from './cells.ts';
import type { PlatformAssignment, RatingReader } from './rating-row.ts';

const COLUMNS = {
  hit_id: [],
  assignment_id: [],
  worker_id: [],
  assignment_status: [],
  work_time_in_seconds: [],
  lifetime_approval_rate: [],
  submit_time: [],
  turkle_username: [],
};

/** In a HIT of several dialogs, a number at the end or the start says which one a column is about. */
const NUMBERED = /^(?:(?<before>\d+)[_.\- ](?<rest>.+)|(?<name>.*?\D)[_.\- ]?(?<after>\d+))$/s;

export function mturkReader(questionnaire: Questionnaire): RatingReader {
  return {
    name: 'mturk',
    aliases: ['turkle'],
    vocabularies: [COLUMNS],
    recognises: (record, context) =>
      'assignment_id' in context.columns.match(record, COLUMNS).names &&
      columnsUnder('answer', record).length > 0,
    read(record, context) {
      const { raterId, ...assignment } = assignmentIn(record, context);
      const dialogs = dialogsIn(record, context);
      const workSeconds =
        assignment.workSeconds && assignment.workSeconds / new Set(dialogs.values()).size;
      return answersIn(record).flatMap(([field, cell]) => {
        const found = locate(field, cell, questionnaire, context);
        if (!found) context.note(`Answer.${field} is not a question, and was ignored`);
        if (!found || isBlank(found.cell)) return [];
        const dialogId = dialogs.get(found.slot);
        if (dialogId === undefined) {
          throw invalid(
            `Answer.${field} belongs to no dialog of this HIT`,
            'Number inputs and answers alike, as in Input.dialog_id_2 and Answer.overall_2.',
          );
        }
        const about = { dialogId, raterId, question: found.question.id, workSeconds, assignment };
        return ratingIn(found.cell, about, questionnaire, context);
      });
    },
  };
}

function assignmentIn(
  record: Fields,
  context: ReadContext,
): PlatformAssignment & { raterId?: string } {
  const cells = context.columns.values(record, COLUMNS);
  const id = idOf(cells.assignment_id, 'AssignmentId');
  if (id === undefined)
    throw invalid('AssignmentId is empty', 'Remove the row, or restore the id.');
  // A Turkle server numbers its workers and assignments from 1, so they are not MTurk's.
  const isTurkle = 'turkle_username' in cells;
  const [, approved, decided] =
    /\((\d+)\/(\d+)\)/.exec(textFrom(cells.lifetime_approval_rate)) ?? [];
  return {
    raterId: idOf(cells.turkle_username, 'Turkle.Username') ?? idOf(cells.worker_id, 'WorkerId'),
    platform: isTurkle ? 'import' : 'mturk',
    key: isTurkle ? `turkle:${idOf(cells.hit_id, 'HITId')}:${id}` : `mturk:${id}`,
    status: statusOf(cells.assignment_status),
    // "0% (0/0)" is a worker who is new to the requester, and no bad record.
    approvalRate: Number(decided) > 0 ? Number(approved) / Number(decided) : undefined,
    approvalCount: decided === undefined ? undefined : Number(decided),
    workSeconds: numberOf(cells.work_time_in_seconds, 'WorkTimeInSeconds', context),
    submittedAt: submitTimeOf(cells.submit_time),
  };
}

/** As in "Mon Feb 05 09:30:00 PST 2024". */
const SUBMIT_TIME = /^\w{3} \w{3} \d\d [\d:]{8} ([ECMP][SD]T|UTC|GMT) \d{4}$/;

/** Nothing depends on it, so a zone that cannot be read is no reason to refuse the row. */
function submitTimeOf(cell: unknown): number | undefined {
  return SUBMIT_TIME.test(textFrom(cell)) ? timeOf(cell) : undefined;
}

/** The columns "Input.x" or "Answer.x", as pairs of x and the cell. */
function columnsUnder(prefix: 'input' | 'answer', record: Fields): [string, unknown][] {
  return Object.entries(record)
    .filter(
      ([name]) => name.toLowerCase().startsWith(prefix) && /[._ ]/.test(name.charAt(prefix.length)),
    )
    .map(([name, cell]) => [name.slice(prefix.length + 1), cell]);
}

/** A field without a number, or whose whole name `isKnown`, has the number "". */
function numbered(
  field: string,
  isKnown: (name: string) => unknown,
): { name: string; slot: string } {
  const { before, rest, name = rest, after } = NUMBERED.exec(field)?.groups ?? {};
  if (name === undefined || isKnown(field)) return { name: field, slot: '' };
  return { name, slot: `${Number(before ?? after)}` };
}

/** Whether a mapped column, with or without its prefix, is this field. */
function isColumn(column: string | undefined, field: string): boolean {
  return (
    column !== undefined &&
    plainName(column.trim().replace(/^(input|answer)\./i, '')) === plainName(field)
  );
}

/** The id of each dialog of the HIT, by its number. A lone one has the number "". */
function dialogsIn(record: Fields, context: ReadContext): Map<string, string> {
  const mapped = context.columns.mapping.dialog_id?.split('+');
  const columns = (mapped ?? [undefined]).map((column) => {
    const isId = (name: string) => (column ? isColumn(column, name) : isDialogIdField(name));
    const ids = new Map<string, string>();
    for (const [field, cell] of columnsUnder('input', record)) {
      const { name, slot } = numbered(field, isId);
      const id = isId(name) ? idOf(cell, `Input.${field}`) : undefined;
      if (id !== undefined && !ids.has(slot)) ids.set(slot, id);
    }
    return ids;
  });
  const dialogs = new Map<string, string>();
  for (const slot of new Set(columns.flatMap((ids) => [...ids.keys()]))) {
    // A column without a number, such as the task's, holds for all of the HIT's dialogs.
    const parts = columns.map((ids) => ids.get(slot) ?? ids.get(''));
    if (!parts.includes(undefined)) dialogs.set(slot, parts.join('-'));
  }
  if (dialogs.size > 0) return dialogs;
  throw invalid(
    'Input.dialog_id is missing or empty',
    advice`Name its column with ${option('map', { dialog_id: 'Input.NAME' })}, or join two as in Input.A+Input.B.`,
  );
}

/** Each answer under its dotted name. Crowd HTML forms pack them all into one cell of JSON. */
function answersIn(record: Fields): [string, unknown][] {
  return columnsUnder('answer', record).flatMap(([field, cell]): [string, unknown][] => {
    if (plainName(field) !== 'taskanswers') return [[field, textFrom(cell) === '{}' ? '' : cell]];
    if (isMissing(cell)) return [];
    const forms = [parseIfJson(cell)].flat();
    if (!forms.every(isFields))
      throw invalid(`Answer.taskAnswers ${quoted(cell)} is not JSON`, 'Download the file again.');
    return forms.flatMap((form) => leavesOf(form));
  });
}

/** Reads "overall" and "overall_2", then a classifier's "overall.label" and a radio button's "overall.4". */
function locate(
  field: string,
  cell: unknown,
  questionnaire: Questionnaire,
  context: ReadContext,
): { question: Question; slot: string; cell: unknown } | undefined {
  const mapping = new Map(Object.entries(context.columns.mapping));
  const questionFor = (name: string) =>
    questionnaire.questions.find(({ id }) => isColumn(mapping.get(id), name)) ??
    findQuestion(questionnaire, name);
  const placed = (whole: string, cell: unknown) => {
    const { name, slot } = numbered(whole, questionFor);
    const question = questionFor(name);
    return question && { question, slot, cell };
  };
  const [, stem, last = ''] = /^([^.]+)\.(.+)$/s.exec(field) ?? [];
  const ticked = textFrom(cell).trim().toLowerCase();
  if (stem && last.toLowerCase() === 'label') return placed(stem, cell);
  const isButton = stem && /^(true|false|)$/.test(ticked);
  const asButton = isButton ? placed(stem, ticked === 'true' ? last : '') : undefined;
  return asButton ?? placed(field, cell);
}
