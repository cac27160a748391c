import { DialometerError } from '@dialometer/core/error';
import { expect, test } from 'vitest';
import { describeFailure } from './failure.ts';

const failure = (message: string, code?: string) => Object.assign(new Error(message), { code });

test.each([
  [
    new DialometerError('invalid-input', 'no id', {
      remedy: 'Add one.',
      place: { file: 'a.csv', line: 3 },
    }),
    'Error: a.csv, line 3: no id\nAdd one.',
  ],
  [failure('could not extend file', '53100'), 'Free some disk space'],
  [failure('EROFS: read-only file system', 'EROFS'), 'Check the permissions'],
  [failure('Connection terminated unexpectedly'), 'The connection was lost'],
  [new TypeError('x is undefined'), 'This may be a bug'],
])('a failure gives its cause and a remedy, and no stack (%#)', (error, expected) => {
  expect(describeFailure(error)).toContain(expected);
  expect(describeFailure(error).split('\n')).toEqual([
    `Error: ${error.message}`,
    expect.any(String),
  ]);
});
