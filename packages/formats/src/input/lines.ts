import { refuseLongRecord } from './limits.ts';

/** A piece of a file's text, and the line that it starts on. */
export interface Passage {
  readonly text: string;
  readonly line: number;
}

/** Splits at "\n" alone. Node's readline also splits at U+2028, which may stand in a JSON string. */
export async function* linesOf(
  text: AsyncIterable<string>,
  checkLength?: (length: number, line: number) => void,
): AsyncGenerator<Passage> {
  let line = 1;
  let unfinished = '';
  for await (const block of text) {
    const [first = '', ...others] = block.split('\n');
    unfinished += first;
    checkLength?.(unfinished.length, line);
    for (const next of others) {
      yield { text: unfinished, line: line++ };
      unfinished = next;
    }
  }
  if (unfinished) yield { text: unfinished, line };
}

/** For a user's file, whose lines must keep to the limit on a record. */
export function limitedLinesOf(file: string, text: AsyncIterable<string>): AsyncGenerator<Passage> {
  return linesOf(text, (length, line) =>
    refuseLongRecord(length, { file, line }, 'Put each dialog on a line of its own.'),
  );
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
