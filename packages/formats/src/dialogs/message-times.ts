import type { Turn } from '@dialometer/core/dialog';
import type { Lookup } from '../input/columns.ts';
import { valueAt } from '../input/fields.ts';
import { isDate, secondsIn, toMilliseconds } from '../input/times.ts';
import { numberIn } from '../input/values.ts';

type Role = 'start' | 'end' | 'timestamp' | 'start_ms' | 'end_ms' | 'words';

/** Times the turns of one dialog, whether its log counts from the start or gives dates. */
export class MessageClock {
  /** The earliest date of a message, in seconds. */
  first: number | undefined;
  #dated: { turn: Turn; date: number; length: number | undefined }[] = [];

  time(turns: readonly Turn[], found: Pick<Lookup<Role>, 'first'>): void {
    const [start, end] = [secondsAt(found, 'start'), secondsAt(found, 'end')];
    const stamp = secondsIn(found.first('timestamp'));
    const date = start !== undefined && isDate(start) ? start : stamp;
    if (date !== undefined) this.first = Math.min(this.first ?? date, date);
    const from = end !== undefined && isDate(end) ? date : (start ?? date);
    const length = end === undefined || from === undefined ? undefined : end - from;
    for (const turn of turns) {
      if (start !== undefined && !isDate(start)) setTimes(turn, start, length);
      else if (date !== undefined) this.#dated.push({ turn, date, length });
    }
  }

  countFromFirst(): void {
    const { first = 0 } = this;
    for (const { turn, date, length } of this.#dated) setTimes(turn, date - first, length);
  }
}

/** From the message's own field or, failing that, from its first or last word. */
function secondsAt(found: Pick<Lookup<Role>, 'first'>, side: 'start' | 'end') {
  const milliseconds = found.first(`${side}_ms`);
  if (milliseconds !== undefined) return (numberIn(milliseconds) ?? 0) / 1000;
  const words = found.first('words');
  const word = Array.isArray(words) ? words.at(side === 'start' ? 0 : -1) : undefined;
  return secondsIn(found.first(side) ?? valueAt(word, side));
}

function setTimes(turn: Turn, start: number, length: number | undefined): void {
  turn.start = toMilliseconds(start);
  if (length !== undefined && length >= 0) turn.end = toMilliseconds(start + length);
}
