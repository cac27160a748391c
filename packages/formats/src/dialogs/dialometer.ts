import { type Fields, isFields, objectsAt } from '../input/fields.ts';
import { DIALOG_ID_FIELDS } from '../input/id-columns.ts';
import type { ReadContext } from '../input/read-files.ts';
import { numberOf, textFrom } from '../input/values.ts';
import { refuseWordsWithoutTurns } from './content-check.ts';
import { mergedMeta, OtherText, wordsIn } from './meta.ts';
import type { DialogReader, Draft, ReaderSettings } from './piece.ts';
import { isSpeaker, type Speakers, unknownSpeaker } from './speakers.ts';

/** Other spellings of our fields. An id among them must not give way to one from the content. */
const SPELLINGS = {
  id: ['dialog_id', ...DIALOG_ID_FIELDS],
  user: ['user_id'],
  startedAt: ['start_time', 'timestamp', 'created_at'],
  task: ['task_id'],
  taskSuccess: [],
};
const DIALOG_FIELDS = new Set(['system', 'meta', 'turns', ...Object.keys(SPELLINGS)]);
const NUMBERS = new Set(['start', 'end', 'confidence']);
const TURN_FIELDS = /^(text|acts|audio|tool|parsing|confirmation|speechAct|voice)$/;

/** Our own format. Dialogs from every source are checked later, so this only mends spelling. */
export function dialometerReader({ speakers }: ReaderSettings): DialogReader {
  return {
    name: 'dialometer',
    recognises: (record, { columns: { mapping } }) =>
      typeof record.turns === 'object' &&
      !(mapping.messages || mapping.speaker || mapping.text) &&
      !hasForeignTurns(record.turns),
    read(record, context) {
      let otherText: OtherText | undefined;
      const turns = objectsAt(record, 'turns') as Record<string, unknown>[];
      for (const turn of turns) {
        for (const field in turn) {
          const value = turn[field];
          if (field === 'text' || !/string|object/.test(typeof value)) continue;
          if (field === 'speaker' && typeof value === 'string')
            turn.speaker = speakers.strictly(value);
          else if (NUMBERS.has(field)) turn[field] = numberOf(value, field);
          else if (!TURN_FIELDS.test(field)) {
            otherText ??= new OtherText();
            if (otherText.keep(field, value)) delete turn[field];
          }
        }
      }
      refuseUsualNames(turns, speakers);
      const isPlain = !otherText && Object.keys(record).every((name) => DIALOG_FIELDS.has(name));
      const draft = isPlain ? record : respelled(record, otherText?.meta, context);
      return [{ kind: 'dialog', draft: draft as unknown as Draft, isVerbatim: true }];
    },
  };
}

/** A name such as "bot" gets an error that suggests its meaning. Any other fails the schema later. */
function refuseUsualNames(turns: readonly Fields[], speakers: Speakers): void {
  const isOther = ({ speaker }: Fields) => !isSpeaker(speaker) && speakers.knows(textFrom(speaker));
  if (turns.some(isOther))
    throw unknownSpeaker([...new Set(turns.filter(isOther).map(({ speaker }) => speaker))]);
}

function hasForeignTurns(turns: unknown): boolean {
  if (!Array.isArray(turns)) return Object.values(turns ?? {}).some(Array.isArray);
  if (turns.some((turn) => isFields(turn) && 'speaker' in turn && 'text' in turn)) return false;
  const isForeign = (turn: unknown) =>
    Object.keys(turn ?? {}).some((key) => key !== 'speaker' && key !== 'text');
  return turns.some(isForeign);
}

/** Unknown fields that hold words join the metadata. The others are counted as ignored, later. */
function respelled(
  record: Fields,
  otherText: Fields | undefined,
  { columns }: ReadContext,
): Fields {
  const { names } = columns.match(record, SPELLINGS);
  const roles = new Map(Object.entries(names).map(([role, name]) => [name, role]));
  const fields = Object.entries(record).map(([name, value]): [string, unknown] => [
    roles.get(name) ?? name,
    value,
  ]);
  const isKept = ([name, value]: [string, unknown]) =>
    !DIALOG_FIELDS.has(name) &&
    (/^(metadata|ratings|scores|aliases)$/.test(name) || wordsIn(value).length > 0);
  const { metadata, ...kept } = Object.fromEntries(fields.filter(isKept));
  if (objectsAt(record, 'turns').length === 0) refuseWordsWithoutTurns(kept);
  const meta = mergedMeta(
    kept,
    isFields(metadata) || metadata === undefined ? metadata : { metadata },
    record.meta,
    otherText,
  );
  const known = Object.fromEntries(fields.filter((field) => !isKept(field)));
  return record.meta == null || isFields(record.meta) ? { ...known, meta } : known;
}
