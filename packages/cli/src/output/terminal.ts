import { createInterface } from 'node:readline/promises';
import { Advice, inWords, type Wording } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { numeral, percent } from '@dialometer/core/phrases';
import type { Reporter } from '@dialometer/core/reporter';

const { stdin, stdout, stderr } = process;
const CLEAR_LINE = stderr.isTTY ? '\r\x1b[K' : '';
/** A terminal redraws one line. A log gets a new line each time, so it gets few. */
const PROGRESS_INTERVAL_MS = stderr.isTTY ? 200 : 2000;

/** Users' text must not move the cursor or retitle the window. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t\r]|\r(?!\n)/gu, '�');
}

export function print(text: string): void {
  stderr.write(CLEAR_LINE);
  stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown, wording: Wording): void {
  function worded(this: Record<string, unknown>, key: string, json: unknown) {
    const original = this[key];
    return original instanceof Advice ? inWords(original, wording) : json;
  }
  stderr.write(CLEAR_LINE);
  stdout.write(`${JSON.stringify(value, worded, 2)}\n`);
}

export function printAside(text: string): void {
  stderr.write(`${CLEAR_LINE}${printable(text)}\n`);
}

export function terminalReporter(wording: Wording): Reporter {
  let current = { activity: '', since: 0, doneAtStart: 0 };
  let shownAt = performance.now();
  return {
    wording,
    warn: (message) => printAside(`Warning: ${message}`),
    progress(activity, done, total) {
      const now = performance.now();
      if (activity !== current.activity) current = { activity, since: now, doneAtStart: done };
      if (now - shownAt < PROGRESS_INTERVAL_MS) return;
      shownAt = now;
      const perSecond = ((done - current.doneAtStart) / (now - current.since)) * 1000;
      const line = printable(`${activity}: ${describeProgress(done, total, perSecond)}`);
      stderr.write(
        stderr.isTTY ? `${CLEAR_LINE}${line.slice(0, stderr.columns - 1)}` : `${line}\n`,
      );
    },
  };
}

function describeProgress(done: number, total: number | undefined, perSecond: number): string {
  if (!total) return numeral(done);
  if (!(perSecond > 0)) return percent(done / total);
  const seconds = Math.ceil((total - done) / perSecond);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${percent(done / total)}, about ${left} left`;
}

export async function confirm(question: string, remedy: string): Promise<boolean> {
  if (!stdin.isTTY) {
    const message = `${question}\nThis needs your confirmation, and there is no terminal to ask at`;
    throw new DialometerError('refused', message, { remedy });
  }
  const terminal = createInterface({ input: stdin, output: stderr });
  // Ctrl-C and Ctrl-D close the prompt, which is a no.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const asked = terminal.question(`${CLEAR_LINE}${printable(question)} [y/N] `).catch(() => '');
  const answer = await Promise.race([asked, closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
