import { refuseLongRecord } from './limits.ts';

/** A piece of a file's text, and the line that it starts on. */
export interface Passage {
  readonly text: string;
  readonly line: number;
}

export async function* linesOf(file: string, text: AsyncIterable<string>): AsyncGenerator<Passage> {
  let line = 1;
  let unfinished = '';
  for await (const block of text) {
    const [first = '', ...others] = block.split('\n');
    unfinished += first;
    refuseLongRecord(unfinished.length, { file, line }, 'Put each dialog on a line of its own.');
    for (const next of others) {
      yield { text: unfinished, line: line++ };
      unfinished = next;
    }
  }
  if (unfinished) yield { text: unfinished, line };
}
