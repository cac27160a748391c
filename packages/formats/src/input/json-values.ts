import { invalid } from '@dialometer/core/error';
import { isInteger, parse } from 'lossless-json';
import { type Fields, isFields } from './fields.ts';
import { refuseDeepNesting } from './json-nesting.ts';

/** Written out in full, this runs several times faster than \d{16}. */
const SIXTEEN_DIGITS = new RegExp('\\d'.repeat(16));
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
export const CHECK_SYNTAX =
  'Look for a missing comma, quote or bracket, or a file that was cut short.';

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

/** Exports put JSON into strings and cells. Any other value comes back as it is. */
export function parseIfJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  refuseDeepNesting(value);
  try {
    return parseExactly(PYTHON_START.test(value) ? pythonAsJson(value) : value);
  } catch {
    return value;
  }
}

const PYTHON_START = /^\[*\{'|^\[+'/;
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
