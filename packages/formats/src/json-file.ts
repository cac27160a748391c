import { readFile } from 'node:fs/promises';
import { text as joined } from 'node:stream/consumers';
import { invalid } from '@dialometer/core/error';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { refuseDeepNesting } from './input/json-nesting.ts';
import { countOf } from './input/lines.ts';
import { textOf } from './input/text.ts';

/** Reads a small file that people edit by hand, so comments and trailing commas are allowed. */
export async function readJsonFile(file: string): Promise<unknown> {
  return parseJsonFile(file, await readFile(file));
}

export async function parseJsonFile(file: string, bytes: Buffer): Promise<unknown> {
  const text = withoutEscapedNuls(await joined(textOf(file, [bytes])));
  refuseDeepNesting(text, { file });
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  throw invalid(
    `not valid JSON: ${printParseErrorCode(first.error)}`,
    'Look for a missing comma, quote or bracket.',
    { file, line: countOf('\n', text.slice(0, first.offset)) + 1 },
  );
}

/** PostgreSQL cannot store them. An escaped backslash is matched too, so that it is passed over. */
function withoutEscapedNuls(json: string): string {
  return json.replace(/\\\\|\\u0000/g, (escaped) => (escaped === '\\\\' ? escaped : ''));
}
