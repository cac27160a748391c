// Cuts a stream of text into JSON values, so that no file has to fit in memory.

import { invalid } from '@dialometer/core/error';
import { Nesting } from './json-nesting.ts';
import { CHECK_SYNTAX } from './json-values.ts';
import { refuseLongRecord } from './limits.ts';
import { limitedLinesOf, type Passage } from './lines.ts';

/** CloudWatch puts the time before each line that it exports. */
const LOG_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z (?=\{)/;

export function looksLikeJson(head: string): boolean {
  return /^\s*(\{|\[\s*[[{\]])/.test(head) || LOG_TIME.test(head);
}

/** The text of each value: the lines of JSON Lines, the items of an array, or indented objects. */
export async function* jsonPassages(file: string, head: string, text: AsyncIterable<string>) {
  if (spansLines(head)) return yield* scanValues(file, text);
  for await (const { text: line, line: number } of limitedLinesOf(file, text)) {
    if (/\S/.test(line)) yield { text: line.replace(LOG_TIME, ''), line: number };
  }
}

/** A broken first line of JSON Lines is told from an indented object by the line after it. */
function spansLines(head: string): boolean {
  const [first = '', second = '{'] = head.split('\n').filter((line) => /\S/.test(line));
  if (/^\s*\[/.test(first)) return !(first.trimEnd().endsWith(']') && second.startsWith('['));
  return /^\s*\{/.test(first) && !first.trimEnd().endsWith('}') && !second.startsWith('{');
}

async function* scanValues(file: string, text: AsyncIterable<string>): AsyncGenerator<Passage> {
  const nesting = new Nesting();
  let line = 1;
  let value = { text: '', line };
  /** The one array that may stand around the values. */
  const array = { isOpen: false, wasOpened: false };

  function passBetweenValues(character: string) {
    if (character === '[' && !array.wasOpened) array.isOpen = array.wasOpened = true;
    else if (character === ']' && array.isOpen) array.isOpen = false;
    else if (!/[\s,]/.test(character)) {
      const cause = `not valid JSON: "${character}" stands where an object should start`;
      const remedy = 'Give one array of objects, or one object on each line.';
      throw invalid(cause, remedy, { file, line });
    }
  }

  for await (const block of text) {
    let start = 0;
    for (let at = 0; at < block.length; at++) {
      const character = block.charAt(at);
      if (character === '\n') line++;
      if (nesting.depth > 0) {
        if (nesting.step(character) > 0) continue;
        yield { text: value.text + block.slice(start, at + 1), line: value.line };
      } else if (character === '{' || (character === '[' && array.isOpen)) {
        nesting.step(character);
        value = { text: '', line };
        start = at;
      } else passBetweenValues(character);
    }
    if (nesting.depth === 0) continue;
    value.text += block.slice(start);
    refuseLongRecord(value.text.length, { file, line: value.line }, 'Save it as JSON Lines.');
  }
  if (nesting.depth > 0 || array.isOpen) {
    const place = { file, line: nesting.depth > 0 ? value.line : line };
    throw invalid('not valid JSON: a bracket is never closed', CHECK_SYNTAX, place);
  }
}
