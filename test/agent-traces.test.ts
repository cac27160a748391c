// Logs of single requests and spans, which an import joins into dialogs.

import { describe, expect, test } from 'vitest';
import {
  ASK,
  args,
  assistant,
  ERROR,
  exchange,
  hello,
  hi,
  REPLY,
  read,
  scripts,
  user,
} from './support/agent-messages.ts';
import { script } from './support/dialog-scripts.ts';
import { type Files, jsonLines, readDialogFiles } from './support/log-files.ts';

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
