import { hash } from 'node:crypto';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { type Fields, isFields, objectsAt, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { isoDate, timeOf, toMilliseconds } from '../input/times.ts';
import { idOf, numberOf, textFrom } from '../input/values.ts';
import { userFields } from './about.ts';
import { metaOf, OtherText } from './meta.ts';
import { earliest } from './part-order.ts';
import type { DialogReader } from './piece.ts';

/** Rasa logs these as the user's, who neither typed nor saw them. */
const TRIGGER = /^(\/(session_start|silence_timeout|session_end|restart)\b|EXTERNAL: )/;

/** A Rasa tracker: a user's whole history. Each session in it is a dialog. */
export const rasaReader: DialogReader = {
  name: 'rasa',
  recognises: (record) => 'sender_id' in record && Array.isArray(record.events),
  read(record, { note }) {
    const user = idOf(record.sender_id, 'sender_id');
    if (user === undefined || !Array.isArray(record.events)) {
      throw invalid('sender_id or events is missing', 'Remove what is not a Rasa tracker.');
    }
    return sessionsIn(objectsAt(record, 'events'), note).map((events, index) => {
      const times = events.map(({ timestamp }) => timeOf(timestamp));
      const zero = earliest(times.map((time) => ({ time })));
      const turns = events.map((event, at) => {
        const time = times[at];
        return { ...turnOf(event), start: time === undefined ? time : toMilliseconds(time - zero) };
      });
      const first = (path: string) => events.map((event) => valueAt(event, path)).find(Boolean);
      const otherText = new OtherText();
      for (const [at, { data }] of events.entries()) otherText.keep('data', data, turns[at]?.text);
      const meta = metaOf({
        other_text: otherText.meta?.other_text,
        channel: first('input_channel'),
        assistant_id: first('metadata.assistant_id'),
        model_id: first('metadata.model_id'),
      });
      // Ids are shown, and a sender's may be a phone number. With the time, it cannot be guessed back.
      const id = hash('sha256', textFrom([user, times[0] ?? index])).slice(0, 16);
      const aliases = [index === 0 ? user : `${user}#${index + 1}`];
      const users = userFields([first('metadata.user_id'), user]);
      const draft = { id, aliases, ...users, startedAt: isoDate(zero), meta, turns };
      return { kind: 'history', draft };
    });
  },
};

/** Messages stay in the array's order, which timestamps contradict at times. Rewound ones were seen. */
function sessionsIn(events: readonly Fields[], note: (note: string) => void): Fields[][] {
  const sessions: Fields[][] = [[]];
  for (const event of events) {
    const kind = event.event;
    if (kind === 'session_started' || kind === 'restart') sessions.push([]);
    else if (kind === 'user' && TRIGGER.test(textFrom(event.text)))
      note('Messages that a program triggered are not turns');
    else if (kind === 'user' || kind === 'bot' || kind === 'agent') sessions.at(-1)?.push(event);
    else note(`Rasa events of the kind ${quoted(kind)} are not turns`);
  }
  return sessions.filter((session) => session.length > 0);
}

function turnOf(event: Fields): Turn {
  const text = textFrom(event.text);
  if (event.event === 'agent') return { speaker: 'human', text };
  if (event.event === 'bot') {
    const buttons = objectsAt(event, 'data.buttons').map(({ title }) => `[${textFrom(title)}]`);
    const extras = ['image', 'attachment', 'custom'].filter((kind) =>
      valueAt(event, `data.${kind}`),
    );
    const shown = [text, ...extras.map((kind) => `[${kind}]`), ...buttons];
    return { speaker: 'system', text: shown.filter(Boolean).join(' ') };
  }
  const intent = textFrom(valueAt(event, 'parse_data.intent.name'));
  // "/greet" is what a button sends: nothing was typed, and nothing had to be understood.
  const button = choiceIn(text);
  const isUnderstood = intent && !button;
  const confidence = isUnderstood
    ? numberOf(valueAt(event, 'parse_data.intent.confidence'), 'confidence')
    : undefined;
  return {
    speaker: 'user',
    text: button ? `[${button}]` : text,
    acts: intent ? [intent] : undefined,
    // Rasa's single-precision arithmetic can give a hair more than 1.
    confidence: confidence && Math.min(1, confidence),
    parsing: intent === 'nlu_fallback' ? 'failed' : undefined,
  };
}

/** What a payload such as /SetSlots(card=credit) or /inform{"card": "credit"} chose. */
function choiceIn(text: string): string | undefined {
  const [, intent, rest = ''] = /^\/([\w/-]+)(.*)$/s.exec(text) ?? [];
  const entities = parseIfJson(rest);
  const choice = isFields(entities)
    ? Object.entries(entities)
        .map(([name, value]) => `${name}=${textFrom(value)}`)
        .join(', ')
    : rest.replace(/^\((.*)\)$/s, '$1').trim();
  return intent === 'SetSlots' ? choice : intent && [intent, choice].filter(Boolean).join(': ');
}
