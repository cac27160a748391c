// Files as people save them give the clean file's result, or a message that names the cause.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '@dialometer/formats/input/limits';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { jsonLines, readDialogFiles, readRatingFiles } from './support/log-files.ts';

const ratings =
  'dialog_id,rater_id,question,value\n007,zoë,overall,4\n1e5,ann,pace,-2.5\n007,ann,comment,"it’s\nfine"\n';
const expected = [
  ['007', 'zoë', 'overall', 4],
  ['1e5', 'ann', 'pace', -2.5],
  ['007', 'ann', 'comment', 'it’s\nfine'],
];

const encoded: Record<string, (text: string) => string | Buffer> = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16': (text) => iconv.encode(text, 'utf-16le', { addBOM: true }),
  'UTF-16, big end first': (text) => iconv.encode(text, 'utf-16be', { addBOM: true }),
  'UTF-16 without a mark': (text) => iconv.encode(text, 'utf-16le'),
  'Windows-1252': (text) => iconv.encode(text, 'windows-1252'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'CR alone': (text) => text.replaceAll('\n', '\r'),
  'a NUL': (text) => text.replace('ë', 'ë\0'),
  'a NUL at the end': (text) => `${text}\0`,
  'no last line break': (text) => text.trimEnd(),
};

const reshaped: Record<string, (text: string) => string> = {
  'semicolons and decimal commas': (text) => text.replaceAll(',', ';').replace('.', ','),
  'a sep= line': (text) => `sep=|\n${text.replaceAll(',', '|')}`,
  tabs: (text) => text.replaceAll(',', '\t'),
  'a title': (text) => `Ratings; week 3\nExported,2024-01-01,,\n\n${text}`,
  'an index column': (text) => `,${text.replace(/\n(?=007|1e5)/g, '\n0,')}`,
  'empty rows': (text) => `\n${text.replace('\n', '\n,,,\n\n')},,,\n`,
  'other headers': (text) => text.replace(/.*/, ' Dialog ID ,RATER-ID,Question ,Value'),
  'a repeated header': (text) => text + text.split('\n')[0],
};

test.each(Object.entries({ ...encoded, ...reshaped }))('a table with %s', async (_, save) => {
  expect((await readRatingFiles({ 'a.csv': save(ratings) })).brief).toEqual(expected);
});

test.each(Object.entries(encoded))('JSON Lines with %s', async (_, save) => {
  const dialogs = ['a', 'b'].map((id) => ({
    id,
    system: 'v1',
    turns: [{ speaker: 'user', text: 'it’s zoë, from the café' }],
  }));
  expect((await readDialogFiles({ 'a.jsonl': save(jsonLines(...dialogs)) })).dialogs).toEqual(
    dialogs,
  );
});

test('a workbook with a title, numbers and a sheet of notes', async () => {
  const workbook = readFileSync(new URL('fixtures/ratings.xlsx', import.meta.url));
  const { brief, noted } = await readRatingFiles({ 'a.xlsx': workbook });
  expect(brief).toEqual(expected);
  expect(noted).toContain('The sheet "Notes"');
});

describe('an encoding', () => {
  test.each([
    ['windows-1250', 'Dziękuję bardzo za pomoc'],
    ['windows-1251', 'Здравствуйте, мне нужен автобус'],
    ['cp932', 'バスの時間を教えてください'],
  ])('such as %s is recognised and reported', async (encoding, text) => {
    const files = { 'a.txt': iconv.encode(`User: ${text}`, encoding) };
    const { dialogs, noted } = await readDialogFiles(files);
    expect(dialogs[0]!.turns[0]!.text).toBe(text);
    expect(noted.toLowerCase()).toContain(`read as ${encoding}`);
  });

  test('can be named', async () => {
    const files = { 'a.csv': iconv.encode('dialog_id,rater_id,value\nd1,Зоя,4\n', 'koi8-r') };
    const { ratings } = await readRatingFiles(files, { encoding: 'koi8-r' });
    expect(ratings[0]!.raterId).toBe('Зоя');
  });

  test('that changes after the first block is refused', async () => {
    const mixed = Buffer.concat([
      Buffer.from(ratings + '007,ann,overall,4\n'.repeat(20_000)),
      Buffer.from('007,zoë,pace,1\n', 'latin1'),
    ]);
    await expect(readRatingFiles({ 'a.csv': mixed })).rejects.toMatchObject({
      remedy: expect.stringContaining('encoding'),
    });
  });
});

describe('an error names the real line', () => {
  test('after a title, quoted line breaks and many blocks', async () => {
    const rows = 'd1,ann,comment,"a\r\nb"\r\n'.repeat(20_000);
    const read = readRatingFiles({
      'a.csv': `Title\r\n\r\ndialog_id,rater_id,question,value\r\n${rows}d1,ann,overall,9\r\n`,
    });
    await expect(read).rejects.toThrow('line 40004:');
  });

  test.each([
    ['a.jsonl', '{"turns": []}\n\n{"turns": [}\n', 'line 3: not valid JSON'],
    ['a.jsonl', '{"id": "a", "tur\n{"turns": []}\n', 'line 1: not valid JSON'],
    ['a.jsonl', '{"turns": []}\n[1]\n', 'line 2: [1] is not a JSON object'],
    [
      'a.json',
      '[\n{"turns": []},\n{\n"turns": [{"speaker": "user"}]}]',
      'line 3: turns[0].text is missing',
    ],
    ['a.json', '[\n{"turns": []},\n', 'line 3: not valid JSON: a bracket is never closed'],
    ['a.csv', 'id,speaker,text\n1,user,ok\n1,user,"open\n1,bot,b\n', 'line 3: a quote'],
    ['a.jsonl.gz', gzipSync('{"turns": []}\n').subarray(0, 20), 'not a whole gzip file'],
  ])('in %s: %j', async (name, content, message) => {
    await expect(readDialogFiles({ [name]: content })).rejects.toThrow(message);
  });
});

test('the dialogs that one import puts together are limited', async ({ onTestFinished }) => {
  const { groupedDialogs } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { groupedDialogs }));
  LIMITS.groupedDialogs = 1;
  const read = readDialogFiles({ 'a.csv': 'dialog_id,speaker,text\na,user,hi\nb,user,hi\n' });
  await expect(read).rejects.toThrow('line 3: one import puts together at most 1 dialog');
});

test.each([
  ['longer than', () => `{"id": "${'a'.repeat(LIMITS.recordLength)}"}`],
  ['nested more than', () => `{"turns": [], "meta": {"a": ${'['.repeat(100_000)}}}`],
  ['more than 100,000 turns', () => jsonLines({ turns: Array(LIMITS.turns + 1).fill(0) })],
  [
    'id is longer',
    () =>
      jsonLines({ id: 'a'.repeat(LIMITS.idLength + 1), turns: [{ speaker: 'user', text: 'hi' }] }),
  ],
])('a limit is enforced: %s', async (cause, line) => {
  await expect(readDialogFiles({ 'a.jsonl': line() })).rejects.toThrow(cause);
});

test('a mapped column must be in every table', async () => {
  const files = {
    'a.csv': 'dialog_id,Name,overall\nd1,ann,4\n',
    'b.csv': 'dialog_id,overall\nd2,4\n',
  };
  await expect(readRatingFiles(files, { map: { rater_id: 'Name' } })).rejects.toThrow(
    'b.csv: there is no column "Name"',
  );
});
