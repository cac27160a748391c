// Scores from elsewhere, such as an LLM judge: one in each row, or a field for each.

import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { type Fields, plainName } from '../input/fields.ts';
import { DIALOG_ID_NAMES, dialogIdIn } from '../input/id-columns.ts';
import { leavesOf } from '../input/paths.ts';
import {
  type Found,
  type ReadContext,
  type Reader,
  type Reading,
  readFiles,
} from '../input/read-files.ts';
import {
  idOf,
  isMissing,
  type NumberStyle,
  numberIn,
  numberOf,
  textFrom,
} from '../input/values.ts';

export interface OutsideScoreRow {
  readonly dialogId: string;
  readonly name: string;
  readonly value: number;
  /** The trace or turn that it is about. A dialog gets the mean over its parts. */
  readonly part?: string;
}

/** A Langfuse score names its trace where it has no session. */
const ABOUT = { trace_id: [], dialog_id: [...DIALOG_ID_NAMES, 'id'], turn: [] };
const LONG = {
  ...ABOUT,
  name: ['score_name', 'metric', 'key', 'evaluator'],
  value: ['score', 'verdict', 'label'],
  data_type: [],
  string_value: [],
  config_id: [],
};

const POSITIVE =
  'true|yes|y|pass(ed|ing)?|good|ok|(re)?solved|success(ful)?|succeeded|correct|safe|helpful|relevant|' +
  'accept(ed|able)|satisfied|satisfactory|complete(d)?|valid|positive|(thumbs)?up';
const NEGATIVE = 'false|no|n|fail(ed|ing|ure)?|bad|wrong|rejected|negative|(thumbs)?down';
const VERDICTS: readonly [RegExp, number][] = [
  [new RegExp(`^(${POSITIVE})$`), 1],
  [new RegExp(`^(${NEGATIVE}|(not?|un|in|ir|dis)(${POSITIVE}))$`), 0],
  [new RegExp(`^(partial(ly)?|partly)(${POSITIVE})?$`), 0.5],
];

export function readScores(
  paths: readonly string[],
  reading: Reading,
): AsyncGenerator<Found<OutsideScoreRow>> {
  const remedy = advice`Scores need the columns dialog_id, name and value, or dialog_id and a column for each score. Name other columns with ${option('map')}.`;
  return readFiles(paths, { noun: 'scores', readers: [long, wide], remedy }, reading);
}

/** A number, or a verdict such as "pass" or "not resolved". Undefined for an empty cell. */
export function scoreOf(cell: unknown, name: string, style?: NumberStyle): number | undefined {
  return verdictIn(cell) ?? numberOf(cell, name, style);
}

function verdictIn(cell: unknown): number | undefined {
  const word = typeof cell === 'string' || typeof cell === 'boolean' ? plainName(`${cell}`) : '';
  return VERDICTS.find(([spelling]) => spelling.test(word))?.[1];
}

const long: Reader<OutsideScoreRow> = {
  name: 'long',
  vocabularies: [LONG],
  recognises(record, { columns }) {
    const { dialog_id, trace_id, name, value, string_value } = columns.match(record, LONG).names;
    return Boolean((dialog_id ?? trace_id) && name && (value ?? string_value));
  },
  read(record, context) {
    const cells = context.columns.values(record, LONG);
    const name = idOf(cells.name, 'name');
    if (name === undefined) throw invalid('the name is empty', 'Name the score in every row.');
    const about = { ...dialogAndPartOf(record, context), name };
    // Langfuse gives text, and a category that has no number, the value 0.
    const type = textFrom(cells.data_type).toLowerCase();
    const lacksNumber = () => isMissing(cells.config_id) && !numberIn(cells.value, context);
    if (type === 'text' || (type === 'correction' && lacksNumber())) return noScore(about, context);
    if (type === 'categorical' && lacksNumber())
      return scoreOrNote(cells.string_value ?? cells.value, about, context);
    return scoreIn(cells.value, about, context);
  },
};

const wide: Reader<OutsideScoreRow> = {
  name: 'wide',
  vocabularies: [ABOUT, { 'score.NAME': [] }],
  recognises(record, { columns }) {
    const { dialog_id, trace_id } = columns.match(record, ABOUT).names;
    return Boolean(dialog_id ?? trace_id);
  },
  read(record, context) {
    const { columns } = context;
    const subject = dialogAndPartOf(record, context);
    const mapped = Object.keys(columns.mapping).filter((role) => role.startsWith('score.'));
    if (mapped.length > 0) {
      return mapped.flatMap((role) =>
        scoreIn(
          columns.mapped(record, role),
          { ...subject, name: role.slice('score.'.length) },
          context,
        ),
      );
    }
    const { names, others } = columns.match(record, ABOUT);
    const ids = (names.dialog_id ?? '').split('+');
    return leavesOf(Object.fromEntries(others.map((name) => [name, record[name]])))
      .filter(([name]) => !ids.includes(name))
      .flatMap(([name, cell]) =>
        scoreOrNote(cell, { ...subject, name: idOf(name, 'name') ?? name }, context),
      );
  },
};

function dialogAndPartOf(record: Fields, { columns }: ReadContext) {
  const { dialog_id, trace_id, turn } = columns.values(record, ABOUT);
  // Beside a trace, "id" is the score's own.
  const isOwnId =
    !columns.mapping.dialog_id && columns.match(record, ABOUT).names.dialog_id === 'id';
  const byTrace = isMissing(dialog_id) || (isOwnId && !isMissing(trace_id));
  const parts = [trace_id, record.observation_id ?? record.observationId, turn];
  const part = parts
    .filter((id) => !isMissing(id))
    .map(textFrom)
    .join(' ');
  return { dialogId: dialogIdIn(byTrace ? trace_id : dialog_id), ...(part && { part }) };
}

type About = Omit<OutsideScoreRow, 'value'>;

function scoreOrNote(cell: unknown, about: About, context: ReadContext): OutsideScoreRow[] {
  const isEmpty = typeof cell !== 'object' ? isMissing(cell) : cell === null;
  const isScore = isEmpty || (verdictIn(cell) ?? numberIn(cell, context)) !== undefined;
  return isScore ? scoreIn(cell, about, context) : noScore(about, context);
}

function noScore({ name }: About, { note }: ReadContext): [] {
  note(`Values of ${quoted(name)} that are neither numbers nor verdicts were ignored`);
  return [];
}

function scoreIn(cell: unknown, about: About, context: ReadContext): OutsideScoreRow[] {
  const value = scoreOf(cell, about.name, context);
  if (value !== undefined) return [{ ...about, value }];
  context.note('Empty scores were left out');
  return [];
}
