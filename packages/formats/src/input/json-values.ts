// Cuts a stream of text into JSON values, so that no file has to fit in memory.

import { DialometerError, invalid, type Place } from '@dialometer/core/error';
import { isInteger, parse } from 'lossless-json';
import { type Fields, isFields } from './fields.ts';
import { LIMITS, refuseLongRecord } from './limits.ts';
import { countOf, limitedLinesOf, type Passage } from './lines.ts';

/** CloudWatch puts the time before each line that it exports. */
const LOG_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z (?=\{)/;
/** Spelled out, the pattern lets the engine skip ahead, which is several times faster. */
const SIXTEEN_DIGITS = new RegExp('\\d'.repeat(16));
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const CHECK_SYNTAX = 'Look for a missing comma, quote or bracket, or a file that was cut short.';

export function looksLikeJson(head: string): boolean {
  return /^\s*(\{|\[\s*[[{\]])/.test(head) || LOG_TIME.test(head);
}

/** The text of each value: the lines of JSON Lines, the items of an array, or indented objects. */
export async function* jsonPassages(file: string, head: string, text: AsyncIterable<string>) {
  if (spansLines(head)) yield* scanValues(file, text);
  else {
    for await (const { text: line, line: number } of limitedLinesOf(file, text)) {
      if (/\S/.test(line)) yield { text: line.replace(LOG_TIME, ''), line: number };
    }
  }
}

/** A broken first line of JSON Lines is told from an indented object by the line after it. */
function spansLines(head: string): boolean {
  const [first = '', second = '{'] = head.split('\n').filter((line) => /\S/.test(line));
  if (/^\s*\[/.test(first)) return !(first.trimEnd().endsWith(']') && second.startsWith('['));
  return /^\s*\{/.test(first) && !first.trimEnd().endsWith('}') && !second.startsWith('{');
}

export function parseJson(text: string): unknown {
  refuseDeepNesting(text);
  try {
    return parseExactly(text);
  } catch (error) {
    throw invalid(`not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}`, CHECK_SYNTAX);
  }
}

/** An integer too long for a JavaScript number, such as an id, becomes text and keeps its digits. */
function parseExactly(text: string): unknown {
  const value = JSON.parse(text);
  if (!SIXTEEN_DIGITS.test(text) || !LONG_INTEGER.test(text)) return value;
  return parse(text, null, {
    parseNumber: (digits) =>
      isInteger(digits) && !Number.isSafeInteger(+digits) ? digits : +digits,
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function refuseDeepNesting(text: string, place?: Place): void {
  if (countOf('{', text) + countOf('[', text) <= LIMITS.nesting) return;
  const nesting = new Nesting();
  for (let at = 0; at < text.length; at++) {
    if (nesting.step(text.charAt(at)) <= LIMITS.nesting) continue;
    throw new DialometerError('refused', `values are nested more than ${LIMITS.nesting} deep`, {
      remedy: 'Flatten or remove the nested part.',
      place,
    });
  }
}

/** Follows brackets, but not those inside strings. */
class Nesting {
  depth = 0;
  #inString = false;
  #escaped = false;

  step(character: string): number {
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = character === '\\';
    else if (character === '{' || character === '[') this.depth++;
    else if (character === '}' || character === ']') this.depth--;
    return this.depth;
  }
}

async function* scanValues(file: string, text: AsyncIterable<string>): AsyncGenerator<Passage> {
  const nesting = new Nesting();
  let line = 1;
  let value = { text: '', line };
  let array: 'none' | 'open' | 'closed' = 'none';

  function between(character: string) {
    if (character === '[' && array === 'none') array = 'open';
    else if (character === ']' && array === 'open') array = 'closed';
    else if (!/[\s,]/.test(character)) {
      const cause = `not valid JSON: "${character}" stands where an object should start`;
      throw invalid(cause, 'Give one array of objects, or one object on each line.', {
        file,
        line,
      });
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
      } else if (character === '{' || (character === '[' && (array as string) === 'open')) {
        nesting.step(character);
        [value, start] = [{ text: '', line }, at];
      } else between(character);
    }
    if (nesting.depth === 0) continue;
    value.text += block.slice(start);
    refuseLongRecord(value.text.length, { file, line: value.line }, 'Save it as JSON Lines.');
  }
  if (nesting.depth > 0 || (array as string) === 'open') {
    const place = { file, line: nesting.depth > 0 ? value.line : line };
    throw invalid('not valid JSON: a bracket is never closed', CHECK_SYNTAX, place);
  }
}

/** Exports put JSON into strings and cells. Any other value comes back as it is. */
export function parseIfJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  refuseDeepNesting(value);
  try {
    return parseExactly(/^\[*\{'|^\[+'/.test(value) ? pythonAsJson(value) : value);
  } catch {
    return value;
  }
}

const PYTHON_TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|True|False|None/gs;
const PYTHON_WORDS: Readonly<Record<string, string>> = {
  True: 'true',
  False: 'false',
  None: 'null',
  "\\'": "'",
  '"': '\\"',
};

/** pandas and many tracers write a list or a dict as Python prints it. */
function pythonAsJson(text: string): string {
  const escaped = (found: string) => PYTHON_WORDS[found] ?? found.replace('\\x', '\\u00');
  return text.replace(
    PYTHON_TOKEN,
    (token) => PYTHON_WORDS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/gs, escaped)}"`,
  );
}

export function objectsIn(value: unknown): Fields[] {
  return value == null ? [] : [parseIfJson(value)].flat().filter(isFields);
}
