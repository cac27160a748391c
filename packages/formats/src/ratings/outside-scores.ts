// Scores from elsewhere, such as an LLM judge: one in each row, or a column for each.

import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { DIALOG_ID_NAMES, dialogIdIn } from '../input/id-columns.ts';
import {
  type Found,
  type ReadContext,
  type Reader,
  type Reading,
  readFiles,
} from '../input/read-files.ts';
import { idOf, isMissing, numberIn, numberOf, textFrom } from '../input/values.ts';

export interface OutsideScoreRow {
  readonly dialogId: string;
  readonly name: string;
  readonly value: number;
}

const WIDE = { dialog_id: [...DIALOG_ID_NAMES, 'id'] };
/** A Langfuse score names its trace where it has no session. */
const LONG = { trace_id: [], ...WIDE, name: ['score_name', 'metric'], value: ['score'] };

export function readScores(
  paths: readonly string[],
  reading: Reading,
): AsyncGenerator<Found<OutsideScoreRow>> {
  const remedy =
    'Scores need the columns dialog_id, name and value, or dialog_id and a column for each score. ' +
    'Name other columns with --map.';
  return readFiles(paths, { noun: 'scores', readers: [long, wide], remedy }, reading);
}

const long: Reader<OutsideScoreRow> = {
  name: 'long',
  vocabularies: [LONG],
  recognises(record, { columns }) {
    const { dialog_id, name, value } = columns.match(record, LONG).names;
    return Boolean(dialog_id && name && value);
  },
  read(record, context) {
    const cells = context.columns.values(record, LONG);
    const name = idOf(cells.name, 'name');
    if (name === undefined) throw invalid('the name is empty', 'Name the score in every row.');
    const dialogId = dialogIdIn(isMissing(cells.dialog_id) ? cells.trace_id : cells.dialog_id);
    return scoreIn(cells.value, dialogId, name, context);
  },
};

const wide: Reader<OutsideScoreRow> = {
  name: 'wide',
  vocabularies: [WIDE],
  recognises: (record, { columns }) => 'dialog_id' in columns.match(record, WIDE).names,
  read(record, context) {
    const dialogId = dialogIdIn(context.columns.values(record, WIDE).dialog_id);
    return context.columns.match(record, WIDE).others.flatMap((name) => {
      const cell = asNumber(record[name]);
      if (isMissing(cell) || numberIn(cell, context) !== undefined)
        return scoreIn(cell, dialogId, idOf(name, 'name') ?? name, context);
      context.note(`Values of ${quoted(name)} that are not numbers were ignored`);
      return [];
    });
  },
};

function scoreIn(
  cell: unknown,
  dialogId: string,
  name: string,
  context: ReadContext,
): OutsideScoreRow[] {
  const value = numberOf(asNumber(cell), name, context);
  if (value !== undefined) return [{ dialogId, name, value }];
  context.note('Empty scores were left out');
  return [];
}

/** A judge's true or false counts as 1 or 0. */
function asNumber(cell: unknown): unknown {
  const truth = ['false', 'true'].indexOf(textFrom(cell).toLowerCase());
  return truth < 0 ? cell : truth;
}
