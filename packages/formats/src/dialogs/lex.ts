import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { HOUR_SECONDS } from '@dialometer/core/time';
import { type Fields, isFields, objectsAt, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { readingsOfTime } from '../input/times.ts';
import { flagOf, idOf, numberOf, textFrom } from '../input/values.ts';
import { withoutMarkup } from './markup.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, Part, ReaderSettings } from './piece.ts';

const ACTS = new Map([
  ['ElicitSlot', 'request'],
  ['ElicitIntent', 'request'],
  ['ConfirmIntent', 'expl-conf'],
]);

/** Lex ends a session after five idle minutes by default, and clients use its id again. */
const IDLE_SECONDS = HOUR_SECONDS;

/** Amazon Lex V2 text logs: one entry for each exchange, bare or as CloudWatch wraps them. */
export function lexReader({ system }: ReaderSettings): DialogReader {
  return {
    name: 'lex',
    recognises: (record) => entriesIn(record).some(isEntry),
    read: (record, context) => entriesIn(record).map((entry) => partOf(entry, system, context)),
  };
}

function isEntry(entry: Fields): boolean {
  return (
    'sessionId' in entry &&
    ['sessionState', 'inputTranscript', 'bot'].some((field) => field in entry) &&
    typeof entry.bot !== 'string'
  );
}

function entriesIn(record: Fields): Fields[] {
  const events = [...objectsAt(record, 'events'), ...objectsAt(record, 'logEvents')];
  return (events.length > 0 ? events : [record]).map((event) => {
    const entry = parseIfJson(event.message ?? event['@message']);
    return isFields(entry) ? entry : event;
  });
}

function partOf(entry: Fields, system: string | undefined, context: ReadContext): Part {
  const id = idOf(entry.sessionId, 'sessionId');
  if (id === undefined) throw invalid('sessionId is missing', 'Remove what is not a Lex entry.');
  const [bot, alias, locale] = ['name', 'aliasName', 'localeId'].map((name) =>
    valueAt(entry, `bot.${name}`),
  );
  const time = readingsOfTime(entry.timestamp);
  const turns = [...userTurn(entry), ...systemTurn(entry, context)];
  if (time && turns[0]) turns[0].start = 0;
  const attributes = valueAt(entry, 'sessionState.sessionAttributes');
  const draft = {
    id,
    system: system ?? idOf(valueAt(entry, 'bot.version'), 'bot.version'),
    user: idOf(valueAt(attributes, 'userId') ?? valueAt(attributes, 'user_id'), 'user'),
    meta: metaOf({ bot, alias, locale }),
    turns,
  };
  // Only an entry with the same request and the same time is sure to be a copy.
  const recordId = entry.requestId ? textFrom([entry.requestId, entry.timestamp]) : undefined;
  return { kind: 'part', draft, time, recordId, idleSeconds: IDLE_SECONDS };
}

/** None where the application, and not the user, started the exchange. */
function userTurn(entry: Fields): Turn[] {
  if (entry.inputTranscript == null) return [];
  const mode = textFrom(entry.inputMode).toLowerCase();
  const heard =
    mode === 'text' ? undefined : valueAt(entry, 'transcriptions.0.transcriptionConfidence');
  const understood = valueAt(entry, 'interpretations.0.nluConfidence');
  const intent = textFrom(valueAt(entry, 'sessionState.intent.name'));
  const turn: Turn = {
    speaker: 'user',
    text: textFrom(entry.inputTranscript),
    acts: intent ? [intent] : undefined,
    confidence: numberOf(heard ?? valueAt(understood, 'score') ?? understood, 'confidence'),
    bargeIn: flagOf(entry.bargeIn, 'bargeIn'),
    dtmf: mode ? mode === 'dtmf' : undefined,
    parsing: flagOf(entry.missedUtterance, 'missedUtterance') ? 'failed' : undefined,
  };
  return [turn];
}

function systemTurn(entry: Fields, { note }: ReadContext): Turn[] {
  const texts = objectsAt(entry, 'messages').map((message) => {
    const { contentType = 'PlainText', content } = message;
    if (contentType === 'PlainText') return textFrom(content);
    if (contentType === 'SSML') return withoutMarkup(textFrom(content)).replace(/\s+/g, ' ');
    note(`Lex messages of the type ${quoted(contentType)} were kept as their title or raw content`);
    return textFrom(valueAt(message, 'imageResponseCard.title') ?? content);
  });
  if (texts.length === 0) return [];
  const act = ACTS.get(textFrom(valueAt(entry, 'sessionState.dialogAction.type')));
  return [{ speaker: 'system', text: texts.join('\n'), acts: act ? [act] : undefined }];
}
