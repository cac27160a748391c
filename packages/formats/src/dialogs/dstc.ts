import type { Turn } from '@dialometer/core/dialog';
import { type Fields, objectsAt, valueAt } from '../input/fields.ts';
import { dateOf, toMilliseconds } from '../input/times.ts';
import { idOf, numberOf, textFrom } from '../input/values.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';

/** Both files of a call, log.json and label.json, look like this. */
export function isDstcCall(record: Fields): boolean {
  return 'session-id' in record && Array.isArray(record.turns);
}

/** The log.json of a DSTC2 or DSTC3 call. Users' turns are what the recogniser heard, live. */
export function dstcReader({ system }: ReaderSettings): DialogReader {
  return {
    name: 'dstc',
    aliases: ['dstc2', 'dstc3'],
    recognises: isDstcCall,
    read(record, { note }) {
      if ('task-information' in record) {
        note("label.json holds a caller's feedback, which is imported as ratings");
        return [];
      }
      const draft = {
        id: idOf(record['session-id'], 'session-id'),
        system: system ?? conditionOf(record),
        user: idOf(record['caller-id'], 'caller-id'),
        startedAt: dateOf(`${record['session-date']} ${record['session-time'] ?? ''}`, note),
        meta: metaOf({ date: record['session-date'], time: record['session-time'] }),
        turns: objectsAt(record, 'turns').flatMap(turnsOf),
      };
      return [{ kind: 'dialog', draft }];
    },
  };
}

/** The challenge crossed dialog managers with recognisers. */
function conditionOf(record: Fields): string | undefined {
  const settings = { dm: 'dialog-manager', asr: 'acoustic-condition' };
  const parts = Object.entries(settings).flatMap(([short, name]) => {
    const value = valueAt(record, `system-specific.${name}`);
    return value === undefined ? [] : `${short}${textFrom(value)}`;
  });
  return parts.join('-') || undefined;
}

function turnsOf({ output, input }: Fields): Turn[] {
  const prompt: Turn = {
    speaker: 'system',
    text: textFrom(valueAt(output, 'transcript')),
    ...timesOf(output),
    acts: actsAt(output, 'dialog-acts'),
  };
  if (!input) return [prompt];
  const [best] = objectsAt(input, 'live.asr-hyps');
  const logScore = numberOf(best?.score, 'score');
  const aborted = valueAt(output, 'aborted');
  const reply: Turn = {
    speaker: 'user',
    text: textFrom(best?.['asr-hyp']),
    ...timesOf(input),
    acts: actsAt(input, 'live.slu-hyps.0.slu-hyp'),
    confidence: logScore === undefined ? undefined : Math.min(1, Math.exp(logScore)),
    bargeIn: typeof aborted === 'boolean' ? aborted : undefined,
  };
  return [prompt, reply];
}

function timesOf(side: unknown) {
  const [start, end] = ['start-time', 'end-time'].map((name) => {
    const seconds = numberOf(valueAt(side, name), name);
    return seconds && toMilliseconds(seconds);
  });
  return { start, end };
}

function actsAt(side: unknown, path: string): string[] {
  return objectsAt(side, path).map(({ act }) => textFrom(act));
}
