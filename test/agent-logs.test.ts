// The messages that agents and their frameworks log.

import { describe, expect, test } from 'vitest';
import {
  ASK,
  args,
  assistant,
  ERROR,
  exchange,
  HI,
  hello,
  hi,
  REPLY,
  read,
  scripts,
  THOUGHT,
  user,
} from './support/agent-messages.ts';
import { script } from './support/dialog-scripts.ts';
import { jsonLines, readDialogFiles } from './support/log-files.ts';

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
