import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { counted, quoted } from '@dialometer/core/phrases';
import { NO_TURN, type Questionnaire } from '@dialometer/core/questionnaire';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import { type RatingRow, TURN_NUMBERING } from '@dialometer/formats/ratings/rating-row';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { withKnownDialogs } from './known-dialogs.ts';

/** The ratings whose dialog, reply or pair the corpus has, with its keys. The others are rejected. */
export async function withKnownItems(
  db: Database,
  corpus: Corpus,
  { questions }: Questionnaire,
  page: readonly Found<RatingRow>[],
  log: ImportLog,
) {
  const known = await withKnownDialogs(db, corpus, page, log);
  const sidesB = known.flatMap(({ item, place }) =>
    item.otherDialogId === undefined ? [] : { item: { dialogId: item.otherDialogId }, place },
  );
  const found = sidesB.length > 0 ? await withKnownDialogs(db, corpus, sidesB, log) : [];
  const others = new Map(found.map((other) => [other.item.dialogId, other]));

  const pointers = questions.filter(({ type }) => type === 'pointer').map(({ id }) => id);
  const turnOf = ({ turn = NO_TURN, question, value }: RatingRow) =>
    pointers.includes(question) ? Number(value) : turn;
  const withTurns = known.filter(({ item }) => turnOf(item) !== NO_TURN).map(({ rowId }) => rowId);
  const dialogs = withTurns.length > 0 ? await dialogsByRowId(db, [...new Set(withTurns)]) : [];
  const turnsOf = new Map(dialogs.map(({ rowId, turns }) => [rowId, turns]));

  return known.flatMap((row) => {
    const { item, place, rowId } = row;
    const other = item.otherDialogId === undefined ? undefined : others.get(item.otherDialogId);
    if (item.otherDialogId !== undefined && !other) return [];
    const fault =
      other?.rowId === rowId
        ? comparedWithItself(item.dialogId)
        : faultOfTurn(item.dialogId, turnOf(item), turnsOf.get(rowId));
    if (!fault) return Object.assign(row, { other });
    log.reject(fault, place);
    return [];
  });
}

function comparedWithItself(id: string) {
  return invalid(`dialog ${quoted(id)} is compared with itself`, 'Name two different dialogs.');
}

function faultOfTurn(id: string, turn: number, turns: readonly Turn[] = []) {
  if (turn === NO_TURN) return undefined;
  const speaker = turns[turn - 1]?.speaker;
  if (speaker === 'system') return undefined;
  const cause = speaker
    ? `turn ${turn} of dialog ${quoted(id)} is no reply: its speaker is "${speaker}"`
    : `dialog ${quoted(id)} has ${counted(turns.length, 'turn')}, and so no turn ${turn}`;
  return invalid(cause, TURN_NUMBERING);
}
