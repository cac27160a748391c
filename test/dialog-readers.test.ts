import { gzipSync } from 'node:zlib';
import type { Dialog } from '@dialometer/core/dialog';
import type { DialogReader } from '@dialometer/formats/dialogs/piece';
import { describe, expect, test } from 'vitest';
import { assistant, user } from './support/agent-messages.ts';
import { jsonLines, readDialogFiles } from './support/log-files.ts';

const script = ({ turns }: Dialog) => turns.map(({ speaker, text }) => `${speaker}: ${text}`);

describe('our own format', () => {
  test('does not guess the month of an ambiguous start', async () => {
    const dialog = { startedAt: '01/02/2024 10:00', turns: [{ speaker: 'user', text: 'Hi' }] };
    const { dialogs, noted } = await readDialogFiles({ 'a.jsonl': jsonLines(dialog) });
    expect([dialogs[0]?.startedAt, noted]).toEqual([
      undefined,
      expect.stringContaining('two ways'),
    ]);
  });

  const turns = [{ speaker: 'user', text: 'hi' }];

  test('takes numeric ids, nulls and other spellings, and reports unknown fields', async () => {
    const turn = { text: 'h\0i', speaker: 'User ', start: '1.5', end: null, mood: 'calm' };
    const { dialogs, noted } = await readDialogFiles({
      'a.jsonl': jsonLines({ id: 7, system: null, turns: [turn], line: '61A' }),
    });
    expect(dialogs).toEqual([
      { id: '7', system: 'default', turns: [{ speaker: 'user', text: 'hi', start: 1.5 }] },
    ]);
    expect(noted).toMatch(/"line" was ignored[\s\S]*"mood" was ignored/);
  });

  test('takes an id under another usual name', async () => {
    const { dialogs } = await readDialogFiles({ 'a.jsonl': jsonLines({ dialog_id: 'a', turns }) });
    expect(dialogs[0]!.id).toBe('a');
  });

  test('derives an id from the content, whatever the order of its fields', async () => {
    const lines = jsonLines(
      { turns },
      { turns: [{ text: 'hi', speaker: 'user' }] },
      { turns, system: 'v2' },
    );
    const [a, b, c] = (await readDialogFiles({ 'a.jsonl': lines })).dialogs.map(({ id }) => id);
    expect(a).toMatch(/^[0-9a-f]{16}$/);
    expect([b === a, c === a]).toEqual([true, false]);
  });

  test('reads folders, gzip, arrays and wrappers, and says which files it left out', async () => {
    const { dialogs, noted } = await readDialogFiles({
      'logs/a.jsonl.gz': gzipSync(jsonLines({ id: 'a', turns })),
      'logs/deep/b.json': JSON.stringify(
        [
          { id: 'b', turns },
          { id: 'c]"}', turns },
        ],
        null,
        2,
      ),
      'logs/e.json': JSON.stringify({ dialogs: [{ id: 'e', turns }] }),
      'logs/ratings.csv': 'dialog_id,question,value\na,overall,4\n',
      'logs/call.wav': 'RIFF',
    });
    expect(dialogs.map(({ id }) => id)).toEqual(['a', 'b', 'c]"}', 'e']);
    expect(noted).toMatch(/\.wav were not read[\s\S]*ratings.csv holds no dialogs/);
  });

  test('does not pass over a file in a folder for one bad first record', async () => {
    const files = { 'logs/a.jsonl': jsonLines({ id: 'a' }, { id: 'b', turns }) };
    await expect(readDialogFiles(files)).rejects.toThrow('a.jsonl, line 1: turns is missing');
    expect(await readDialogFiles(files, { skipInvalid: true })).toMatchObject({
      dialogs: [{ id: 'b' }],
      skipped: 1,
    });
  });

  test("takes a library user's reader", async () => {
    const reader: DialogReader = {
      name: 'tickets',
      recognises: (record) => 'ticket' in record,
      read: ({ ticket, body }) => [
        {
          kind: 'dialog',
          draft: { id: `${ticket}`, turns: [{ speaker: 'user', text: `${body}` }] },
        },
      ],
    };
    const read = await readDialogFiles(
      { 'a.csv': 'ticket,body\nt1,help\n' },
      { readers: [reader] },
    );
    expect([read.formats, read.dialogs.map(script)]).toEqual([['tickets'], [['user: help']]]);
  });
});

describe('chat messages', () => {
  test('keeps tool calls apart from visible turns', async () => {
    const call = { id: 'c1', type: 'function', function: { name: 'book', arguments: '{"to": ' } };
    const messages = [
      { role: 'system', content: 'Be brief.' },
      user([
        { type: 'text', text: 'This one' },
        { type: 'image_url', image_url: { url: 'x' } },
      ]),
      { ...assistant(null), tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c1', content: 'Error: sold out' },
      { ...assistant(null), refusal: 'I cannot.' },
    ];
    const { dialogs } = await readDialogFiles(
      { 'a.jsonl': jsonLines({ messages, model: 'm1' }) },
      { system: 'v2' },
    );
    expect(dialogs[0]).toMatchObject({ system: 'v2', meta: { model: 'm1' } });
    expect(dialogs[0]!.turns).toEqual([
      { speaker: 'instruction', text: 'Be brief.' },
      { speaker: 'user', text: 'This one\n[image]' },
      { speaker: 'tool', text: '{"to": ', tool: { name: 'book', phase: 'call' } },
      {
        speaker: 'tool',
        text: 'Error: sold out',
        tool: { name: 'book', phase: 'result', failed: true },
      },
      { speaker: 'system', text: 'I cannot.' },
    ]);
  });

  test('reads ShareGPT and the items of the Responses API', async () => {
    const conversations = [
      { from: 'human', value: 'Hi' },
      { from: 'gpt', value: 'Hello' },
    ];
    const input = [
      user('Time?'),
      { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Ask the clock.' }] },
      { type: 'function_call', call_id: '1', name: 'now', arguments: '{}' },
      { type: 'function_call_output', call_id: '1', output: '9' },
    ];
    const { dialogs } = await readDialogFiles({
      'a.json': JSON.stringify([{ id: 's1', system: 'Help.', conversations }]),
      'b.jsonl': jsonLines({ input, output: [assistant([{ type: 'output_text', text: 'Nine' }])] }),
    });
    expect(dialogs.map(script)).toEqual([
      ['instruction: Help.', 'user: Hi', 'system: Hello'],
      ['user: Time?', 'tool: {}', 'tool: 9', 'system: Nine'],
    ]);
    expect(dialogs[1]!.meta).toEqual({ reasoning: ['Ask the clock.'] });
  });

  test("does not take Anthropic's tool results for the user's words", async () => {
    const messages = [
      assistant([
        { type: 'text', text: 'One moment' },
        { type: 'tool_use', id: '1', name: 'now', input: {} },
      ]),
      user([{ type: 'tool_result', tool_use_id: '1', content: '9' }]),
    ];
    const { dialogs } = await readDialogFiles({
      'a.jsonl': jsonLines({ system: 'Bus bot 2.1', messages }),
    });
    expect(dialogs.map((dialog) => [dialog.system, ...script(dialog)])).toEqual([
      ['Bus bot 2.1', 'system: One moment', 'tool: {}', 'tool: 9'],
    ]);
  });

  test('merges requests that repeat their history, in any order', async () => {
    const request = (id: string, messages: unknown[], reply: string) => ({
      id: `chatcmpl-${id}`,
      messages,
      choices: [{ message: assistant(reply) }],
    });
    const opening = [user('Hi'), assistant('Hello')];
    const lines = jsonLines(
      request('2', [...opening, user('Bus?')], 'At 9'),
      request('1', [user('Hi')], 'Hello'),
      request('3', [...opening, user('Train?')], 'No'),
    );
    const { dialogs } = await readDialogFiles({ 'a.jsonl': lines });
    expect(dialogs.map((dialog) => script(dialog).slice(2))).toEqual([
      ['user: Bus?', 'system: At 9'],
      ['user: Train?', 'system: No'],
    ]);
  });
});

describe('tables', () => {
  test('do not make one task of all the missing ones', async () => {
    const rows = ['NA', 'null', 'refund'].map((task, id) => `${id},user,Hi,${task}\n`).join('');
    const { dialogs } = await readDialogFiles({ 'a.csv': `dialog_id,speaker,text,task\n${rows}` });
    expect(dialogs.map(({ task }) => task)).toEqual([undefined, undefined, 'refund']);
  });

  test('say when a start cannot be read', async () => {
    const table = 'dialog_id,speaker,text,started_at\n1,user,Hi,2024-02-01 09:30 IST\n';
    expect((await readDialogFiles({ 'a.csv': table })).noted).toContain('could not be read');
  });

  test('groups rows across files, orders them, and keeps other columns', async () => {
    const header = 'Conversation ID,Turn,Role,Message,Version,Call Reason,Mood\n';
    const first = `${header}a,10,Customer,bye,v1,fares,glad\nb,1,Bot,Hello,v2,,\n`;
    const { dialogs } = await readDialogFiles({
      '1.csv': first,
      '2.csv': `${header}a,9,Bot,Hi,v1,fares,calm\n`,
      'copy.csv': first,
    });
    expect(dialogs.map(script)).toEqual([['system: Hi', 'user: bye'], ['system: Hello']]);
    expect(dialogs[0]).toMatchObject({
      system: 'v1',
      meta: { call_reason: 'fares', mood: ['calm', 'glad'] },
    });
  });

  test('reads the overlap of two files once, but keeps a turn that was said twice', async () => {
    const early = 'id,speaker,text,time\nd,user,yes,0:01\nd,user,yes,0:01\n';
    const { dialogs } = await readDialogFiles({
      '1.csv': early,
      '2.csv': `${early}d,bot,ok,0:02\n`,
    });
    expect(dialogs.map(script)).toEqual([['user: yes', 'user: yes', 'system: ok']]);
  });

  test('reads an exchange from each row, left column first', async () => {
    const { dialogs } = await readDialogFiles({
      'a.tsv': 'session\tsystem\tuser\ns\tWhere to?\tOakland\ns\tBye\t\n',
    });
    expect(dialogs.map(script)).toEqual([['system: Where to?', 'user: Oakland', 'system: Bye']]);
  });

  test('takes other columns and speakers through a mapping, and asks for one', async () => {
    const files = { 'a.csv': 'Ref,Side,Words\nr1,A,Hello\nr1,B,Hi\n' };
    const map = { dialog_id: 'ref', speaker: 'Side', text: 'Words' };
    await expect(readDialogFiles(files)).rejects.toThrow('columns "Ref", "Side" and "Words"');
    await expect(readDialogFiles(files, { map })).rejects.toThrow(
      'line 2: the speaker "A" is not known',
    );
    await expect(readDialogFiles(files, { map: { text: 'Said' } })).rejects.toThrow(
      'no column "Said"',
    );
    const { dialogs } = await readDialogFiles(files, { map, speakers: { A: 'system', B: 'user' } });
    expect(dialogs.map(script)).toEqual([['system: Hello', 'user: Hi']]);
  });

  test.each([
    [
      ['human', 'ai'],
      ['user', 'system'],
    ],
    [
      ['user', 'bot', 'human'],
      ['user', 'system', 'human'],
    ],
    [
      ['agent', 'customer'],
      ['system', 'user'],
    ],
    [
      ['agent', 'customer', 'bot'],
      ['human', 'user', 'system'],
    ],
    [
      ['system', 'user', 'assistant'],
      ['instruction', 'user', 'system'],
    ],
  ])('reads the speakers %j as %j', async (names, expected) => {
    const { dialogs } = await readDialogFiles({
      'a.csv': `id,speaker,text\n${names.map((name) => `d,${name},x`).join('\n')}`,
    });
    expect(dialogs[0]!.turns.map(({ speaker }) => speaker)).toEqual(expected);
  });

  test.each([
    ['2024-02-01T23:59:55Z', '2024-02-02T01:00:05+01:00'],
    ['01/02/2024 23:59:55', '02/02/2024 00:00:05'],
    ['12.02.2024 23:59:55', '13.02.2024 00:00:05'],
    ['2/1/2024 11:59:55 PM', '2/2/2024 12:00:05 AM'],
    ['1706831995000', '1706832005000'],
    ['45323.999942', '45324.000058'],
    ['00:55', '01:05'],
    ['23:55', '00:05'],
    ['23:59:55', '00:00:05'],
    ['11:59:55 PM', '12:00:05 AM'],
  ])('finds ten seconds between %s and %s', async (earlier, later) => {
    const { dialogs } = await readDialogFiles({
      'a.csv': `id,speaker,text,timestamp\nd,user,b,${later}\nd,bot,a,${earlier}\n`,
    });
    expect(dialogs[0]!.turns.map(({ text, start }) => [text, start])).toEqual([
      ['a', 0],
      ['b', 10],
    ]);
  });

  test.each([
    ['id,system,speaker,text\n1,v1,user,a\n1,v2,user,b\n', 'rows of both "v1" and "v2"'],
    ['id,ticket,speaker,text\n1,t,user,a\n2,t,bot,b\n', 'seems to name turns'],
    ['ref,speaker,text\n1,user,a\n', '"ref" might'],
    ['id,speaker,text\n1,user,a\n,bot,b\n', 'line 3: dialog_id is empty'],
  ])('refuses to guess which rows belong together in %j', async (table, cause) => {
    await expect(readDialogFiles({ 'a.csv': table })).rejects.toThrow(cause);
  });
});

describe('plain transcripts', () => {
  test.each([
    ['System: Hi\nUser: a, b\nSystem: One\ntwo\n\nSystem: Hi\nUser:\n', 2],
    ['Dialog 1\nSystem: Hi\nUser: a, b\n\nSystem: One\ntwo\n---\nS1: Hi\nU1:\n', 2],
    ['System: Hi\n\nUser: a, b\n\nSystem: One\ntwo\n', 1],
  ])('finds the dialogs in %j', async (text, count) => {
    const { dialogs } = await readDialogFiles({ 'a.txt': text });
    const all = [
      ['system: Hi', 'user: a, b', 'system: One\ntwo'],
      ['system: Hi', 'user: '],
    ];
    expect(dialogs.map(script)).toEqual(all.slice(0, count));
  });

  test('asks who a named speaker is, where nobody else answers', async () => {
    const files = { 'a.txt': '[23:59:58] Bot: Hi\n[00:00:03] Alice: Hello\n' };
    await expect(readDialogFiles(files)).rejects.toThrow('the speaker "Alice" is not known');
    const { dialogs } = await readDialogFiles(files, { speakers: { Alice: 'user' } });
    expect(dialogs[0]!.turns[1]).toEqual({ speaker: 'user', text: 'Hello', start: 5 });
  });

  test('reads turns on one line, and transcripts in a column', async () => {
    const { dialogs } = await readDialogFiles({
      'a.txt': 'System: Where to? User: OAKLAND System: Okay',
      'b.csv': 'call_id,transcript\nc1,"[00:03] Caller: hi\n[00:05] Agent: hello"\n',
    });
    expect(script(dialogs[0]!)).toEqual(['system: Where to?', 'user: OAKLAND', 'system: Okay']);
    expect(dialogs[1]).toMatchObject({
      id: 'c1',
      turns: [{ start: 0 }, { speaker: 'system', start: 2 }],
    });
  });
});

test('DSTC calls bring confidence, timings, barge-ins and acts', async () => {
  const output = {
    transcript: 'Food?',
    'start-time': 0.0004,
    'end-time': 2,
    aborted: true,
    'dialog-acts': [{ act: 'request' }],
  };
  const live = {
    'asr-hyps': [{ 'asr-hyp': 'thai', score: Math.log(0.5) }],
    'slu-hyps': [{ 'slu-hyp': [{ act: 'inform' }] }],
  };
  const about = { 'session-id': 'voip-1', 'caller-id': 'c9' };
  const { dialogs } = await readDialogFiles({
    'calls/1/log.json': JSON.stringify(
      {
        ...about,
        'system-specific': { 'dialog-manager': 0, 'acoustic-condition': 1 },
        turns: [{ output, input: { live, 'start-time': 2, 'end-time': 3 } }],
      },
      null,
      4,
    ),
    'calls/1/label.json': JSON.stringify({ ...about, 'task-information': {}, turns: [] }, null, 4),
  });
  expect(dialogs).toEqual([
    {
      id: 'voip-1',
      system: 'dm0-asr1',
      user: 'c9',
      turns: [
        { speaker: 'system', text: 'Food?', start: 0, end: 2, acts: ['request'] },
        {
          speaker: 'user',
          text: 'thai',
          start: 2,
          end: 3,
          acts: ['inform'],
          confidence: 0.5,
          bargeIn: true,
        },
      ],
    },
  ]);
});

test('Lex entries are gathered from streams and sorted by time', async () => {
  const entry = (second: number, more: object) => ({
    sessionId: 's',
    requestId: `r${second}`,
    timestamp: `2024-01-01T00:00:0${second}.000Z`,
    bot: { version: '3' },
    ...more,
  });
  const spoken = entry(1, {
    inputMode: 'Speech',
    inputTranscript: 'a bus',
    bargeIn: 'true',
    interpretations: [{ nluConfidence: '0.75' }],
    messages: [{ contentType: 'SSML', content: '<speak>Which <break/>one?</speak>' }],
  });
  const keyed = entry(5, {
    inputMode: 'DTMF',
    inputTranscript: '61',
    missedUtterance: true,
    interpretations: [{ intent: { name: 'FallbackIntent' } }],
  });
  const { dialogs, formats } = await readDialogFiles({
    'logs/000000.gz': gzipSync(`2024-01-01T00:00:05.000Z ${jsonLines(keyed)}`),
    'logs/events.json': JSON.stringify({
      events: [spoken, keyed].map((logged) => ({ message: JSON.stringify(logged) })),
    }),
  });
  expect(formats).toEqual(['lex']);
  expect(dialogs).toEqual([
    {
      id: 's',
      system: '3',
      startedAt: '2024-01-01T00:00:01.000Z',
      turns: [
        { speaker: 'user', text: 'a bus', start: 0, confidence: 0.75, bargeIn: true, dtmf: false },
        { speaker: 'system', text: 'Which one?' },
        { speaker: 'user', text: '61', start: 4, dtmf: true, parsing: 'failed' },
      ],
    },
  ]);
});

test('a Rasa tracker gives a dialog for each session, in the order of its array', async () => {
  const said = (text: string, timestamp: number) => ({
    event: 'user',
    text,
    timestamp,
    parse_data: { intent: { name: 'greet', confidence: 0.6 } },
  });
  const events = [
    { event: 'session_started' },
    said('hi', 101),
    { event: 'rewind' },
    { event: 'bot', text: 'Hey', timestamp: 100, data: { buttons: [{ title: 'Fares' }] } },
    { event: 'restart' },
    said('/greet{"a":1}', 200),
    said('EXTERNAL: remind', 201),
    said('/silence_timeout', 201),
    said('/SetSlots(card=credit)', 201),
    { event: 'agent', text: 'Ann here', timestamp: 202, metadata: { model_id: 'm1' } },
  ];
  const { dialogs, noted } = await readDialogFiles({
    'a.json': JSON.stringify({ sender_id: 'u1', events }),
  });
  expect(dialogs.map(({ id }) => id).join()).toMatch(/^[0-9a-f]{16},[0-9a-f]{16}$/);
  expect(dialogs.map((dialog) => [dialog.user, ...script(dialog)])).toEqual([
    ['u1', 'user: hi', 'system: Hey [Fares]'],
    ['u1', 'user: [greet: a=1]', 'user: [card=credit]', 'human: Ann here'],
  ]);
  expect(dialogs[1]!.meta).toEqual({ model_id: 'm1' });
  expect(dialogs.map(({ turns }) => turns[0]!.confidence)).toEqual([0.6, undefined]);
  expect(noted).toContain('"rewind"');
});

describe('Langfuse', () => {
  const span = (id: string, second: number, input: unknown, output: unknown, parent = '') => ({
    id,
    trace_id: `t${id}`,
    session_id: 's',
    release: 'r1',
    parent_observation_id: parent,
    start_time: `2024-05-29 13:46:0${second}.000000`,
    end_time: `2024-05-29 13:46:0${second}.500000`,
    input: JSON.stringify(input),
    output: JSON.stringify(output),
  });

  test('uses root observations once each, and merges their histories', async () => {
    const second = span('2', 4, [user('yes'), assistant('Sure?'), user('yes')], assistant('Done'));
    const lines = jsonLines(
      second,
      span('1', 1, [user('yes')], 'Sure?'),
      span('3', 2, 'classify', 'x', '1'),
      second,
      span('4', 6, 'yes', 'Done'),
    );
    const { dialogs } = await readDialogFiles({ 'a.jsonl': lines });
    expect(dialogs.map(script)).toEqual([
      ['user: yes', 'system: Sure?', 'user: yes', 'system: Done', 'user: yes', 'system: Done'],
    ]);
    expect(dialogs[0]!.turns.map(({ start }) => start)).toEqual([0, 0.5, 3, 3.5, 5, 5.5]);
  });

  test("reads a decorator's arguments, LangChain's state and JSON inside JSON", async () => {
    const [hi, bye] = ['Hi', 'Bye'].map((content) => ({ type: 'human', content }));
    const ai = (content: string) => ({ type: 'ai', content });
    const history = [hi, ai('Hello, reworded'), bye];
    const lines = jsonLines(
      span('1', 1, { args: [], kwargs: { question: 'Hi' } }, JSON.stringify({ answer: 'Hello' })),
      span('2', 2, { messages: history }, { messages: [...history, ai('Bye')] }),
      span('3', 3, 'Still there?', null),
    );
    const { dialogs } = await readDialogFiles({ 'a.jsonl': lines });
    expect(dialogs.map(script)).toEqual([
      ['user: Hi', 'system: Hello', 'user: Bye', 'system: Bye', 'user: Still there?'],
    ]);
  });

  test('asks for a path where it finds no text', async () => {
    const trace = {
      id: 't',
      sessionId: null,
      timestamp: '2024-01-01T00:00:00Z',
      input: { ask: { q: 'Hi' } },
      output: { answer: 'Hello' },
    };
    const files = { 'a.json': JSON.stringify({ data: [trace], meta: { page: 1 } }) };
    await expect(readDialogFiles(files)).rejects.toThrow('no text can be found in input');
    const { dialogs } = await readDialogFiles(files, { map: { input: 'input.ask.q' } });
    expect(dialogs.map((dialog) => [dialog.id, ...script(dialog)])).toEqual([
      ['t', 'user: Hi', 'system: Hello'],
    ]);
  });
});
