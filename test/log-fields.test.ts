// What an import makes of a log's other fields: words that it cannot place, mappings and times.

import { describe, expect, test } from 'vitest';
import { assistant, HI, REPLY, read, user } from './support/agent-messages.ts';
import { script } from './support/dialog-scripts.ts';
import { jsonLines, readDialogFiles } from './support/log-files.ts';

describe('an import accounts for the text', () => {
  test('words beside the speech reach the metadata', async () => {
    const { dialogs } = await readDialogFiles({
      'a.jsonl': jsonLines({
        id: 'a',
        summary: 'All went well',
        turns: [{ speaker: 'user', text: 'Hi', aside: 'said twice' }],
      }),
      'b.jsonl': jsonLines({
        id: 'b',
        summary: 'All went well',
        messages: [{ ...user('Hi'), aside: 'said twice' }],
      }),
    });
    expect(dialogs.map(({ meta }) => meta)).toEqual(
      Array(2).fill({ summary: 'All went well', other_text: { aside: ['said twice'] } }),
    );
  });

  test.each([
    [
      { messages: [user('Hi'), { role: 'assistant', spoken: { words: REPLY } }] },
      '"spoken.words" would be lost',
    ],
    [
      { messages: [user('Hi'), assistant([{ type: 'card', caption: REPLY }])] },
      '"content.0.caption" would be lost',
    ],
    [{ messages: [], log: 'They spoke at length' }, 'its field "log" has words'],
    [
      { messages: [user([{ type: 'input_audio' }]), assistant([{ type: 'image' }])] },
      'is only "[audio]"',
    ],
  ])('%j is refused', async (record, cause) => {
    await expect(read(record)).rejects.toThrow(cause);
  });

  test.each([
    ['PDF', '%PDF-1.7\n1 0 obj'],
    ['SQLITE', 'SQLite format 3\0\x10\0\x01\x01'],
    ['HTML', '<!DOCTYPE html><p>User: Hi'],
  ])('a %s file is named as what it is', async (kind, content) => {
    await expect(readDialogFiles({ 'chats.txt': content })).rejects.toThrow(`of the kind ${kind}`);
  });
});

describe('a mapping', () => {
  const lines = [
    { side: 'caller', said: { raw: 'Is it open?' } },
    { side: 'bot', said: { raw: 'Until five today.' } },
  ];
  const rows = ['t1', 't2'].flatMap((ticket) => lines.map((line) => ({ ticket, ...line })));

  test.each<[string, string]>([
    ['a.jsonl', jsonLines({ ref: 'a', log: { lines } }, { ref: 'b', log: { lines } })],
    [
      'a.json',
      JSON.stringify({
        export: [
          { ref: 'a', lines },
          { ref: 'b', lines },
        ],
      }),
    ],
    ['a.json', JSON.stringify({ a: { lines }, b: { lines } })],
    ['a.jsonl', jsonLines(...rows)],
    [
      'a.csv',
      'Ticket,Side,Words\n1,A,Is it open?\n1,B,Until five today.\n2,A,Is it open?\n2,B,Until five today.\n',
    ],
    ['a.csv', 'Ref,Asked,Told\n1,Is it open?,Until five today.\n2,Is it open?,Until five today.\n'],
    [
      'a.jsonl',
      jsonLines(
        ...['a', 'b'].map((id) => ({ id, log: [{ q: 'Is it open?', a: 'Until five today.' }] })),
      ),
    ],
    [
      'a.jsonl',
      jsonLines(...['a', 'b'].map((id) => ({ id, log: ['Is it open?', 'Until five today.'] }))),
    ],
    [
      'a.jsonl',
      jsonLines(
        ...['a', 'b'].map((id) => ({ id, log: 'User: Is it open?\nBot: Until five today.' })),
      ),
    ],
    ['a.jsonl', jsonLines(...['a', 'b'].map((id) => ({ id, messages: lines })))],
  ])('that the error suggests works for %s (%#)', async (name, content) => {
    const error = await readDialogFiles({ [name]: content }).catch((error) => error);
    const options = error.advice.remedy.parts
      .filter((part: { value?: unknown }) => part.value)
      .map(({ option, value }: Record<string, unknown>) => [option, value]);
    const { dialogs } = await readDialogFiles({ [name]: content }, Object.fromEntries(options));
    expect(dialogs.map(script)).toEqual(
      Array(2).fill(['user: Is it open?', 'system: Until five today.']),
    );
  });

  test('joins fields into an id, and looks past the first record', async () => {
    const traj = [user('Hi')];
    const files = {
      'a.jsonl': jsonLines(
        { task_id: 7, trial: 0, traj },
        { task_id: 7, trial: 1, traj, run: { model: 'm2', at: '2024-02-01' } },
      ),
    };
    const map = { dialog_id: 'task_id+trial', system: 'run.model', started_at: 'run.at' };
    expect((await readDialogFiles(files, { map })).dialogs).toMatchObject([
      { id: '7-0', system: 'default', task: '7' },
      { id: '7-1', system: 'm2', startedAt: '2024-02-01T00:00:00.000Z' },
    ]);
    await expect(readDialogFiles(files, { map: { system: 'run.name' } })).rejects.toThrow(
      'no column "run.name"',
    );
  });
});

describe('time', () => {
  const table = (...times: string[]) =>
    `dialog_id,speaker,text,time\n${times.map((time, at) => `d,user,${'abcd'[at]},${time}\n`).join('')}`;
  const timed = async (content: string) =>
    (await readDialogFiles({ 'a.csv': content })).dialogs[0]!;

  test.each([
    ['2024-10-27 02:59:50', '2024-10-27 02:00:10', '2024-10-27 03:00:00'],
    ['11/3/2024 1:59:50 AM', '11/3/2024 1:00:10 AM', '11/3/2024 2:00:00 AM'],
  ])('without a zone runs on through the clock change after %s', async (...times) => {
    expect(script(await timed(table(...times)))).toEqual([
      '0 user: a',
      '20 user: b',
      '3610 user: c',
    ]);
  });

  test('does so in rows from last to first, and on no other day', async () => {
    const rows = (day: string) =>
      table(...['02:00:20', '02:00:10', '02:59:50'].map((time) => `${day} ${time}`));
    expect(script(await timed(rows('2024-10-27')))).toEqual([
      '0 user: c',
      '20 user: b',
      '30 user: a',
    ]);
    expect(script(await timed(rows('2024-10-20')))).toEqual([
      '0 user: b',
      '10 user: a',
      '3580 user: c',
    ]);
  });

  test.each([
    ['2024-02-01T10:30:00+01:00', '2024-02-01T09:30:00.000Z'],
    ['13/02/2024 09:30', '2024-02-13T09:30:00.000Z'],
    ['01.02.2024 09:30', '2024-02-01T09:30:00.000Z'],
    ['45323.5', '2024-02-01T12:00:00.000Z'],
    ['01/02/2024 09:30', undefined],
    ['09:30:00', undefined],
  ])('%s gives the start %s', async (time, startedAt) => {
    expect((await timed(table(time))).startedAt).toBe(startedAt);
  });

  test('one date with a day past the twelfth settles the others', async () => {
    const { startedAt } = await timed(`${table('01/02/2024 09:30')}e,user,x,13/02/2024 09:30\n`);
    expect(startedAt).toBe('2024-02-01T09:30:00.000Z');
  });

  test('a Lex session id that comes again days later is another dialog', async () => {
    const entry = (timestamp: string) => ({
      sessionId: 's',
      requestId: timestamp,
      timestamp,
      inputTranscript: 'hi',
    });
    const { dialogs } = await read(
      ...['01T10:00', '01T10:04', '09T10:00'].map((time) => entry(`2024-01-${time}:00Z`)),
    );
    expect(dialogs.map(({ id, turns }) => [id, turns.length])).toEqual([
      ['s', 2],
      ['s@2024-01-09T10:00:00.000Z', 1],
    ]);
  });

  test.each([
    ['', '', '', ''],
    [',turn', ',1', ',2', ',1'],
    [',time', ',2024-02-01 09:00', ',2024-02-01 09:01', ',2024-02-02 09:00'],
  ])(
    'daily tables that both number from 1 stay apart, with the columns id, speaker, text%s',
    async (column, first, second, nextDay) => {
      const header = `dialog_id,speaker,text${column}\n`;
      const monday = `${header}1,user,Bus?${first}\n1,bot,At 9${second}\n`;
      const { dialogs } = await readDialogFiles({
        'mon.csv': monday,
        'tue.csv': `${header}1,user,Tram?${nextDay}\n`,
        'copy.csv': monday,
      });
      expect(dialogs.map(({ id, turns }) => [id, turns.length])).toEqual([
        ['1', 2],
        ['1@tue.csv', 1],
      ]);
    },
  );
});

test('subtitles with named cues, wrapped lines and markup give clean turns', async () => {
  const { dialogs } = await readDialogFiles({
    'a.vtt':
      'WEBVTT\n\nNOTE a remark\n\nab/1-0\n00:01.000 --> 00:02.000 align:start\n<v.loud Agent>Q&amp;A <i>desk</i>,\nhello.</v>\n\nab/2-0\n00:02.000 --> 00:03.000\nNote: we record.\n\n00:04.000 --> 00:05.000\n<v Caller>42\n',
  });
  expect(dialogs.map(script)).toEqual([
    ['1 system: Q&A desk, hello. Note: we record.', '4 user: 42'],
  ]);
});

test('fields above and below a transcript are metadata, and not speech', async () => {
  const { dialogs } = await readDialogFiles({
    'a.txt': 'Date: 2024-02-01\nUser: Hi\nBot: Hello\n\nTopic: buses\nFluent: 80\n',
  });
  expect(dialogs.map(script)).toEqual([HI]);
  expect(dialogs[0]).toMatchObject({
    startedAt: '2024-02-01T00:00:00.000Z',
    meta: { topic: 'buses', fluent: '80' },
  });
});
