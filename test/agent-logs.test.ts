// What agents and their tracers log, and what an import does with words that it cannot place.

import { describe, expect, test } from 'vitest';
import { script } from './support/dialog-scripts.ts';
import { type Files, jsonLines, readDialogFiles } from './support/log-files.ts';

const user = (content: unknown) => ({ role: 'user', content });
const assistant = (content: unknown) => ({ role: 'assistant', content });
const read = (...records: unknown[]) => readDialogFiles({ 'a.jsonl': jsonLines(...records) });
const scripts = async (...records: unknown[]) => (await read(...records)).dialogs.map(script);

const [ASK, THOUGHT, ERROR, REPLY] = ['Any bus?', 'Look it up.', 'No data.', 'I cannot tell.'];
const args = { stop: 4 };
const exchange = [
  `user: ${ASK}`,
  'call find: {"stop":4}',
  `failed find: ${ERROR}`,
  `system: ${REPLY}`,
];

describe('one reader of messages', () => {
  test.each(
    Object.entries({
      Anthropic: {
        messages: [
          user(ASK),
          assistant([
            { type: 'thinking', thinking: THOUGHT, signature: 'x' },
            { type: 'tool_use', id: '1', name: 'find', input: args },
          ]),
          user([
            {
              type: 'tool_result',
              tool_use_id: '1',
              is_error: true,
              content: [{ type: 'text', text: ERROR }],
            },
          ]),
          assistant(REPLY),
        ],
      },
      Bedrock: {
        request: {
          messages: [
            user([{ text: ASK }]),
            assistant([
              { reasoningContent: { reasoningText: { text: THOUGHT } } },
              { toolUse: { toolUseId: '1', name: 'find', input: args } },
            ]),
            user([{ toolResult: { toolUseId: '1', status: 'error', content: [{ text: ERROR }] } }]),
          ],
        },
        response: { output: { message: assistant([{ text: REPLY }]) } },
      },
      Gemini: {
        request: {
          contents: [
            { parts: [{ text: ASK }] },
            {
              role: 'model',
              parts: [{ text: THOUGHT, thought: true }, { functionCall: { name: 'find', args } }],
            },
            {
              role: 'user',
              parts: [{ functionResponse: { name: 'find', response: { error: ERROR } } }],
            },
          ],
        },
        response: { candidates: [{ content: { role: 'model', parts: [{ text: REPLY }] } }] },
      },
      'OpenAI Responses': {
        input: ASK,
        output: [
          { type: 'reasoning', summary: [{ type: 'summary_text', text: THOUGHT }] },
          { type: 'mcp_call', name: 'find', arguments: '{"stop":4}', error: ERROR },
          { type: 'message', ...assistant([{ type: 'output_text', text: REPLY }]) },
        ],
      },
      LangChain: {
        messages: [
          ['HumanMessage', { content: ASK }],
          [
            'AIMessage',
            {
              content: '',
              additional_kwargs: { reasoning_content: THOUGHT },
              tool_calls: [{ id: '1', name: 'find', args }],
            },
          ],
          ['ToolMessage', { content: ERROR, tool_call_id: '1', status: 'error' }],
          ['AIMessage', { content: REPLY }],
        ].map(([name, kwargs]) => ({
          lc: 1,
          type: 'constructor',
          id: ['langchain', name],
          kwargs,
        })),
      },
      'the AI SDK, for models': {
        messages: [
          user(ASK),
          assistant([
            { type: 'reasoning', text: THOUGHT },
            { type: 'tool-call', toolCallId: '1', toolName: 'find', input: args },
          ]),
          {
            role: 'tool',
            content: [
              {
                type: 'tool-result',
                toolCallId: '1',
                output: { type: 'error-text', value: ERROR },
              },
            ],
          },
          assistant(REPLY),
        ],
      },
      'the AI SDK, for pages': {
        messages: [
          { role: 'user', parts: [{ type: 'text', text: ASK }] },
          {
            role: 'assistant',
            parts: [
              { type: 'step-start' },
              { type: 'reasoning', text: THOUGHT, state: 'done' },
              {
                type: 'tool-find',
                toolCallId: '1',
                state: 'output-error',
                input: args,
                errorText: ERROR,
              },
              { type: 'text', text: REPLY },
            ],
          },
        ],
      },
      'Pydantic AI': {
        messages: [
          { kind: 'request', parts: [{ part_kind: 'user-prompt', content: ASK }] },
          {
            kind: 'response',
            parts: [
              { part_kind: 'thinking', content: THOUGHT },
              { part_kind: 'tool-call', tool_name: 'find', args },
            ],
          },
          {
            kind: 'request',
            parts: [{ part_kind: 'retry-prompt', tool_name: 'find', content: ERROR }],
          },
          { kind: 'response', parts: [{ part_kind: 'text', content: REPLY }] },
        ],
      },
    }),
  )('%s', async (_, record) => {
    const { dialogs } = await read(record);
    const unwrapped = dialogs
      .map(script)
      .map((lines) => lines.map((line) => line.replace(/\{"error":"(.*)"\}/, '$1')));
    expect(unwrapped).toEqual([exchange]);
    expect(dialogs[0]!.meta!.reasoning).toEqual([THOUGHT]);
  });

  test.each([
    `<think>${THOUGHT}</think>\n${REPLY}`,
    `${THOUGHT}</think>${REPLY}`,
    `${REPLY} <thinking>${THOUGHT}`,
  ])('%j is reasoning and speech, in any format', async (text) => {
    const { dialogs } = await readDialogFiles({
      'a.jsonl': jsonLines({ id: 'a', turns: [{ speaker: 'system', text }] }),
      'b.jsonl': jsonLines({ messages: [assistant(text)] }),
      'c.csv': `dialog_id,speaker,text\nc,bot,"${text}"\n`,
    });
    expect(dialogs.map((dialog) => [...script(dialog), dialog.meta])).toEqual(
      Array(3).fill([`system: ${REPLY}`, { reasoning: [THOUGHT] }]),
    );
  });

  test('"system" is a prompt beside a bot, and the bot where it answers', async () => {
    const { dialogs } = await readDialogFiles({
      'a.csv':
        'dialog_id,role,text\na,system,x\na,user,x\na,bot,x\nb,system,x\nb,user,x\nc,user,x\nc,system,x\n',
    });
    expect(dialogs.map(({ turns }) => turns.map(({ speaker }) => speaker).join())).toEqual([
      'instruction,user,system',
      'instruction,user',
      'user,system',
    ]);
  });

  test('a cell may hold messages as Python prints them', async () => {
    const { dialogs } = await readDialogFiles({
      'a.csv': `id,messages\na,"[{'role': 'user', 'content': ""It's late"", 'name': None}, {'role': 'assistant', 'content': 'Say ""None""\\nnow'}]"\n`,
    });
    expect(dialogs.map(script)).toEqual([["user: It's late", 'system: Say "None"\nnow']]);
  });
});

const HI = ['user: Hi', 'system: Hello'];
const [hi, hello] = [user('Hi'), assistant('Hello')];

test.each<[string, unknown[], number?]>([
  [
    'a list of messages with their own ids',
    [
      [
        { id: 'm1', role: 'user', parts: [{ type: 'text', text: 'Hi' }] },
        { id: 'm2', ...hello },
      ],
    ],
  ],
  [
    'a list on each line',
    [
      [hi, hello],
      [hi, hello],
    ],
    2,
  ],
  ['lists under their ids', [{ c1: [hi, hello], c2: [hi, hello] }], 2],
  ['a list for each field', [{ turns: { speaker: ['user', 'bot'], utterance: ['Hi', 'Hello'] } }]],
  [
    "a logger's wrappers",
    [{ input: { body: { messages: [hi] } }, output: { body: { output: { message: hello } } } }],
  ],
  ['bare parts as the response', [{ messages: [hi], response: [{ type: 'text', text: 'Hello' }] }]],
  [
    'messages among private notes',
    [{ messages: [hi, { role: 'operator', content: 'An odd one', private: true }, hello] }],
  ],
  [
    'a webhook',
    [{ message: { endedReason: 'x', call: { id: 'c' }, artifact: { messages: [hi, hello] } } }],
  ],
  [
    'parts beside a copy with the reasoning',
    [
      {
        log: [
          hi,
          {
            sender: 'assistant',
            text: 'Hm. Hello',
            content: [
              { type: 'thinking', thinking: 'Hm.' },
              { type: 'text', text: 'Hello' },
            ],
          },
        ],
      },
    ],
  ],
])('dialogs are found in %s', async (_, records, count = 1) => {
  expect(await scripts(...records)).toEqual(Array(count).fill(HI));
});

test('a file of bare items is one dialog, whatever ids its calls and messages have', async () => {
  const call = { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'now', arguments: '{}' };
  const result = { type: 'function_call_output', call_id: 'c1', output: '9' };
  expect(await scripts(hi, call, result, { id: 'msg_1', ...hello })).toEqual([
    ['user: Hi', 'call now: {}', 'result now: 9', 'system: Hello'],
  ]);
});

describe('requests', () => {
  const response = (id: number, previous: number | null, input: unknown, text: string) => ({
    request: { input, previous_response_id: previous && `resp_${previous}` },
    response: {
      id: `resp_${id}`,
      object: 'response',
      text: { format: { type: 'text' } },
      output: [{ type: 'message', ...assistant([{ type: 'output_text', text }]) }],
    },
  });

  test('that name the response before them form a dialog for each branch, in any order', async () => {
    const { dialogs } = await read(
      response(2, 1, 'Bus?', 'At 9'),
      response(9, null, 'Hi', 'Hey'),
      response(1, null, 'Hi', 'Hello'),
      response(3, 1, 'Tram?', 'No'),
    );
    expect(dialogs.map((dialog) => script(dialog).join())).toEqual([
      'user: Hi,system: Hey',
      'user: Hi,system: Hello,user: Bus?,system: At 9',
      'user: Hi,system: Hello,user: Tram?,system: No',
    ]);
  });

  test('in a conversation of the API form one dialog', async () => {
    const inOne = (record: ReturnType<typeof response>) => ({
      ...record,
      request: { ...record.request, conversation: 'conv_1' },
    });
    const { dialogs } = await read(
      inOne(response(1, null, 'yes', 'Sure?')),
      inOne(response(2, null, 'yes', 'Done')),
    );
    expect(dialogs.map((dialog) => [dialog.id, dialog.turns.length])).toEqual([['conv_1', 4]]);
  });

  test('continue one earlier request each, and whole chats continue none', async () => {
    const opening = { messages: [user('Hi')], response: assistant('Hello') };
    const longer = {
      messages: [user('Hi'), assistant('Hello'), user('Bus?')],
      response: assistant('At 9'),
    };
    expect((await scripts(opening, opening, opening, longer)).map(({ length }) => length)).toEqual([
      2, 2, 4,
    ]);
    const chat = (...texts: string[]) => ({
      messages: texts.map((text, at) => (at % 2 ? assistant : user)(text)),
    });
    expect(await scripts(chat('Hi'), chat('Hi', 'Hello'), chat('Hi', 'Hello'))).toHaveLength(3);
  });

  test('of one session join by time, whether they send its history or not', async () => {
    const call = {
      ...assistant(null),
      tool_calls: [{ id: '1', function: { name: 'now', arguments: '{}' } }],
    };
    const sent = (second: number, messages: unknown[], response: unknown) => ({
      session_id: 's',
      timestamp: 1790000000 + second,
      request: { messages },
      response,
    });
    const result = { role: 'tool', tool_call_id: '1', content: '9' };
    expect(
      await scripts(
        sent(9, [user('Bye')], assistant('Bye')),
        sent(1, [hi], call),
        sent(2, [hi, call, result], hello),
      ),
    ).toEqual([
      ['user: Hi', 'call now: {}', 'result now: 9', 'system: Hello', 'user: Bye', 'system: Bye'],
    ]);
  });

  test('hand their start to the one that continues them, also past a login', async () => {
    const { dialogs } = await read(
      { created: 1790000000, messages: [user('Hi')], response: assistant('Hello') },
      {
        created: 1790000060,
        user: 'u9',
        messages: [user('Hi'), assistant('Hello'), user('Bus?')],
        response: assistant('At 9'),
      },
    );
    expect(dialogs).toMatchObject([{ user: 'u9', startedAt: '2026-09-21T14:13:20.000Z' }]);
  });
});

test('the end user is found wherever a log names them', async () => {
  const messages = [user('Hi')];
  const { dialogs } = await readDialogFiles({
    'a.jsonl': jsonLines(
      { id: 'a', messages, metadata: { user_id: 'u9' } },
      { id: 'b', request: { messages, user: 'u9' } },
      { id: 'c', messages, safety_identifier: 'u9' },
      { id: 'd', request: { messages, metadata: { user_id: 'u9' } } },
    ),
    'b.jsonl': jsonLines({
      id: 'e',
      meta: { user_id: 'u9' },
      turns: [{ speaker: 'user', text: 'Hi' }],
    }),
    'c.csv': 'dialog_id,user_id,speaker,text\nf,guest-1,user,Hi\nf,u9,user,It is me\n',
  });
  expect(dialogs.map((dialog) => dialog.user)).toEqual(Array(6).fill('u9'));
});

describe('spans', () => {
  const text = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });
  const call = {
    role: 'assistant',
    parts: [{ type: 'tool_call', id: '1', name: 'find', arguments: args }],
  };
  const result = {
    role: 'tool',
    parts: [{ type: 'tool_call_response', id: '1', response: ERROR }],
  };
  const span = (
    traceId: string,
    spanId: string,
    second: number,
    attributes: object,
    more = {},
  ) => ({
    traceId,
    spanId,
    parentSpanId: spanId === 'root' ? '' : 'root',
    startTimeUnixNano: `${1790000000 + second}000000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
    })),
    ...more,
  });
  const chat = (input: object[], output: object) => ({
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': input,
    'gen_ai.output.messages': [output],
  });
  const batch = (...spans: object[]) => ({
    resourceSpans: [
      {
        resource: { attributes: [{ key: 'service.version', value: { stringValue: 'v2' } }] },
        scopeSpans: [{ spans }],
      },
    ],
  });
  const untimed = (lines: string[]) => lines.map((line) => line.replace(/^[\d.]+ /, ''));

  test('in OTLP batches join by trace and by conversation, without the calls on the side', async () => {
    const asked = text('user', ASK);
    const about = { 'gen_ai.conversation.id': 'c1', 'user.id': 'u9' };
    const { dialogs, formats } = await read(
      batch(
        span(
          't2',
          'a',
          60,
          chat(
            [asked, call, result, text('assistant', REPLY), text('user', 'Bye')],
            text('assistant', 'Bye'),
          ),
        ),
        span('t2', 'root', 60, about),
      ),
      batch(
        span('t1', 'c', 3, chat([asked, call, result], text('assistant', REPLY))),
        span(
          't1',
          'b',
          2,
          {
            'gen_ai.operation.name': 'execute_tool',
            'gen_ai.tool.name': 'find',
            'gen_ai.tool.call.result': ERROR,
          },
          { status: { code: 2 } },
        ),
        span(
          't1',
          'd',
          4,
          chat([text('system', 'Give a title.'), asked], text('assistant', 'Bus times')),
        ),
        span('t1', 'a', 1, chat([asked], call)),
      ),
      batch(span('t1', 'root', 0, about), span('t3', 'root', 9, { 'http.route': '/health' })),
    );
    expect(formats).toEqual(['otel']);
    expect(dialogs).toMatchObject([
      { id: 'c1', system: 'v2', user: 'u9', startedAt: '2026-09-21T14:13:20.000Z' },
    ]);
    expect(untimed(script(dialogs[0]!))).toEqual([...exchange, 'user: Bye', 'system: Bye']);
    expect(dialogs[0]!.meta!.other_calls).toContain('Bus times');
  });

  test('of OpenInference are read from their flattened attributes, also in a table', async () => {
    const attributes = {
      'openinference.span.kind': 'LLM',
      'session.id': 's1',
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.contents.0.message_content.type': 'text',
      'llm.input_messages.0.message.contents.0.message_content.text': ASK,
      'llm.output_messages.0.message.role': 'assistant',
      'llm.output_messages.0.message.content': REPLY,
    };
    const row = {
      'context.trace_id': 't',
      'context.span_id': 'a',
      ...Object.fromEntries(
        Object.entries(attributes).map(([key, value]) => [`attributes.${key}`, value]),
      ),
    };
    for (const files of [
      {
        'a.json': JSON.stringify(
          { context: { trace_id: 't', span_id: 'a' }, parent_id: null, attributes },
          null,
          2,
        ),
      },
      { 'a.csv': `${Object.keys(row)}\n${Object.values(row)}\n` },
    ] as Files[]) {
      const { dialogs } = await readDialogFiles(files);
      expect(dialogs.map((dialog) => [dialog.id, ...script(dialog)])).toEqual([
        ['s1', `user: ${ASK}`, `system: ${REPLY}`],
      ]);
    }
  });

  test.each(['root', 'inner'])(
    'with messages that were cut short are refused, in the %s span',
    async (id) => {
      const cut = JSON.stringify([text('user', ASK)]).slice(0, -9);
      await expect(
        read(
          batch(
            span('t', id, 0, { 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': cut }),
          ),
        ),
      ).rejects.toThrow('the messages in input are not valid JSON');
    },
  );

  test("keep a prompt beside the question from becoming the system's speech", async () => {
    const trace = {
      id: 't',
      projectId: 'p',
      input: { prompt: ASK, system: 'Be very brief.' },
      output: REPLY,
    };
    expect(await scripts(trace)).toEqual([
      ['instruction: Be very brief.', `user: ${ASK}`, `system: ${REPLY}`],
    ]);
  });
});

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
