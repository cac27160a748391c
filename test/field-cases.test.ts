// Small invented files, each with the shape of a public log on which an import once went wrong.

import { fileURLToPath } from 'node:url';
import { readDialogs } from '@dialometer/formats/dialogs/read-dialogs';
import { ImportLog } from '@dialometer/formats/input/import-log';
import { expect, test } from 'vitest';
import { script } from './support/dialog-scripts.ts';

async function read(file: string, options = {}) {
  const path = fileURLToPath(new URL(`fixtures/field-cases/${file}`, import.meta.url));
  const log = new ImportLog();
  const dialogs = [];
  for await (const { item } of readDialogs([path], { ...options, log, formats: new Set() }))
    dialogs.push(item);
  return { dialogs, noted: log.notes.map(({ note, count }) => `${count} ${note}`).join('\n') };
}

const booking = [
  '1 user: Book a repair.',
  '2.9 call book: {"day":"monday"}',
  '3.2 result book: Booked.',
  '3.9 system: You are booked.',
];
const library = [
  '0 system: Hello, this is the library.',
  '2 user: Renew my book.',
  '4 call renew: {"book":7}',
  '5 failed renew: Reserved by another reader',
  '6 system: I could not renew it.',
];
const pool = [
  '0 system: Welcome to the pool, our hours',
  '2 user: Book a lane.',
  'call book: {}',
  'failed book: No lane is free.',
  '6 system: All lanes are taken.',
];
const poolTurns = [{}, { bargeIn: true, confidence: 0.62 }, {}, {}, {}];
const meter = [
  '0 system: Gas company, hello.',
  '2.5 user: My meter is stuck.',
  '5.5 system: I will send someone.',
];
const ends = { turns: [{ end: 2 }, { end: 5 }, { end: 8 }] };
const dentist = [
  '0.5 system: Dental office, hello.',
  '2.5 user: Move my visit.',
  'call move: {}',
  'result move: moved',
  '6 system: Done.',
];
const museum = ['user: Is the museum open?', 'system: Until five.'];
const boots = ['system: Hello.', 'user: My boots leak.', 'result: Account opened.'];
const card = ['0 system: How can I help?', '1.4 user: A new card, please.'];
const picnic = ['0 user: Plan a picnic.', '2 system: Saturday looks dry.'];
const pin = ['1 user: Reset my PIN.', '3 system: I sent you a link.'];
const wind = ['0 user: Is it windy?', 'system: A little.'];

test.each<[file: string, turns: string[], about?: object, options?: object]>([
  [
    'vapi-empty-turns/calls.json',
    [
      '0 instruction: You answer calls for a bike shop.',
      '0.8 system: Bike shop, how can I help?',
      '3.1 user: Are you open on Sunday?',
      '5.4 system: Yes, from ten.',
    ],
    { id: 'call-a1', system: 'asst-1', startedAt: '2026-09-21T14:13:20.000Z' },
  ],
  ['vapi-tools-and-unanswered/calls.json', booking],
  [
    'vapi-tools-and-unanswered/calls.json',
    booking,
    {},
    { speakers: { tool_calls: 'tool', tool_call_result: 'tool' } },
  ],
  ['elevenlabs-empty-turns/conversation.json', library, { id: 'conv_1', taskSuccess: false }],
  ['elevenlabs-empty-turns/conversation.json', library, {}, { map: { messages: 'transcript' } }],
  [
    'otel-parts-become-brackets/trace.jsonl',
    [
      '0 user: When is the next ferry?',
      'call timetable: {"pier":2}',
      'result timetable: 14:20',
      'system: At twenty past two.',
    ],
  ],
  [
    'request-log-loses-reply/anthropic.jsonl',
    [
      'instruction: You help with train tickets.',
      'user: Can I take a dog?',
      'system: Yes, on a lead.',
    ],
  ],
  [
    'tool-results-as-user/bedrock.jsonl',
    [
      'user: Is room 4 free?',
      'call rooms: {"room":4}',
      'failed rooms: The calendar is offline.',
      'system: I cannot check now.',
    ],
  ],
  ['livekit-voice-fields/history.json', pool, { turns: poolTurns }],
  ['livekit-voice-fields/report.json', pool, { id: 'job_1', turns: poolTurns }],
  ['srt-cues-in-text/call.srt', meter, ends],
  ['srt-cues-in-text/call.vtt', meter, ends],
  [
    'row-per-rater-duplicates/rated.json',
    ['user: Do you like rain?', 'system: Only on weekdays.'],
    { ratings: [2, 4, 4].map((value) => ({ question: 'overall', value })), meta: undefined },
    { map: { transcript: 'context', 'rating.overall': 'overall' } },
  ],
  [
    'numbered-speakers/chat.txt',
    ['user: Good morning', 'system: morning to you', 'user: Any plans?', 'system: just gardening'],
    { meta: { model: 'tiny' } },
  ],
  [
    'nested-turn-lists/conture.json',
    ['user: Tea or coffee?', 'system: tea.'],
    { id: '0', ratings: [{ value: 4 }, { value: 3 }] },
    { map: { 'rating.overall': 'dialog_ratings.*.overall' } },
  ],
  ['nested-turn-lists/abcd.json', boots, { id: '11' }],
  ['nested-turn-lists/abcd.json', boots, {}, { map: { messages: 'original' } }],
  [
    'wrapped-records/tau2.json',
    ['system: How can I help?', 'user: Move my flight.'],
    { id: 'sim1', taskSuccess: true, scores: [{ name: 'reward', value: 1 }] },
  ],
  ['wrapped-records/langfuse-download.json', wind],
  ['wrapped-records/langfuse-download.json', wind, {}, { format: 'langfuse' }],
  ['map-takes-no-paths/contact-lens.json', card],
  ['map-takes-no-paths/contact-lens.json', card, {}, { map: { messages: 'Transcript' } }],
  ['map-takes-no-paths/adk-session.json', picnic],
  ['map-takes-no-paths/adk-session.json', picnic, {}, { map: { messages: 'events' } }],
  ['map-takes-no-paths/botframework.transcript', pin, { id: 'conv-1' }],
  [
    'map-takes-no-paths/botframework.transcript',
    pin,
    { id: 'conv-1' },
    { map: { dialog_id: 'conversation.id', speaker: 'from.role' } },
  ],
  [
    'map-takes-no-paths/intercom.json',
    ['user: My invoice is wrong.', '0 system: I have corrected it.'],
  ],
  [
    'langfuse-trace-scores/traces.jsonl',
    [
      '0 user: Do you ship north?',
      'system: Yes.',
      '60 user: How long does it take?',
      'system: Three days.',
    ],
    { id: 's1', aliases: ['t1', 't2'] },
  ],
  [
    'big-integers/chats.jsonl',
    ['user: Track it.', 'call track: {"parcel":"900719925474099399"}'],
    { meta: { ticket: '900719925474099377' } },
  ],
  ['retell/call.json', dentist, { system: '3', taskSuccess: true }],
  ['retell/call.json', dentist, {}, { map: { messages: 'transcript_with_tool_calls' } }],
  ['langchain-serialised/chats.jsonl', museum, { id: 'lc1' }],
  ['langchain-serialised/history.json', museum],
  [
    'transcript-markdown/chat.txt',
    [
      'user: How do I descale the kettle?',
      'system: Two steps.\n\n---\n\nFill it with vinegar, then rinse.',
      'user: Thanks.',
      'system: You are welcome.',
    ],
  ],
  ['parquet/chats.parquet', ['user: Is it snowing?', 'system: Not yet.'], { id: 'p1' }],
  ['chatgpt-export/conversations.json', ['0 user: Name a soup.', '0 system: Pumpkin.']],
])('%s (%#)', async (file, turns, about = {}, options = {}) => {
  const { dialogs } = await read(file, options);
  expect(dialogs.map(script)).toEqual([turns]);
  expect(dialogs[0]).toMatchObject(about);
});

test('an unanswered call is counted', async () => {
  const { noted } = await read('vapi-tools-and-unanswered/calls.json');
  expect(noted).toContain('1 Unanswered calls');
});

test('is-error-ignored', async () => {
  const { dialogs } = await read('is-error-ignored/chats.jsonl');
  expect(dialogs.map((dialog) => [dialog.turns.length, script(dialog)[2]])).toEqual(
    Array(2).fill([4, 'failed cancel: The order has shipped.']),
  );
});

test('rows with equal turns get a note that names the mapping of their ratings', async () => {
  const { noted } = await read('row-per-rater-duplicates/rated.json');
  expect(noted).toMatch(/2 Dialogs have the same turns.*rating\.QUESTION/);
});

test('ratings in place of dialogs are named as what they are', async () => {
  await expect(read('label-studio/export.json')).rejects.toMatchObject({
    remedy: expect.stringContaining('looks like ratings'),
  });
});
