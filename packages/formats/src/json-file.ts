import { readFile } from 'node:fs/promises';
import { DialometerError } from '@dialometer/core/error';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** Reads a small file that people edit by hand, so comments and trailing commas are allowed. */
export async function readJsonFile(file: string): Promise<unknown> {
  const text = new TextDecoder().decode(await readFile(file));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  throw new DialometerError(
    'invalid-input',
    `not valid JSON: ${printParseErrorCode(first.error)}`,
    {
      remedy: 'Look for a missing comma, quote or bracket.',
      place: { file, line: text.slice(0, first.offset).split('\n').length },
    },
  );
}
