import { seededRandom } from '@dialometer/core/random';
import { expect, it } from 'vitest';
import { evenOut } from './compose-hits.ts';
import { secondsForHit, secondsForSheet, secondsToBegin } from './work-time.ts';

const HUNDRED_WORDS = 'x'.repeat(550);

it.each([
  ['text', [{ text: HUNDRED_WORDS }], 30],
  ['a tool’s output, which is folded', [{ speaker: 'tool', text: HUNDRED_WORDS.repeat(9) }], 10.91],
  ['a recording of unknown length', [{ text: HUNDRED_WORDS, audio: 'a' }], 40],
  [
    'clips, without the time between them',
    [
      { text: '', audio: 'a', start: 0, end: 60 },
      { text: '', audio: 'b', start: 900, end: 960 },
    ],
    120,
  ],
  [
    'one recording, with its silence',
    [
      { text: '', audio: 'a#t=0', start: 0, end: 60 },
      { text: '', audio: 'a#t=900', start: 900, end: 960 },
    ],
    960,
  ],
])('times %s', (_, turns, seconds) => {
  expect(secondsForSheet({ turns, fields: [] })).toBeCloseTo(seconds);
});

it('counts the reference text once', () => {
  expect(secondsToBegin({ reference: HUNDRED_WORDS })).toBeCloseTo(60);
});

it('evens HITs out, and leaves gold dialogs, checks and a task’s dialogs where they are', () => {
  const random = seededRandom(1);
  const times = new Map(
    Array.from({ length: 200 }, (_, id) => [
      id,
      { id: `${id}`, seconds: 20 + id, pinned: id === 7 },
    ]),
  );
  const hits = Array.from({ length: 40 }, (_, hit) =>
    [0, 1, 2, 3, 4].map((at) => ({
      dialogId: hit * 5 + at,
      gold: hit * 5 + at === 9,
      attentionCheck: at === 0,
    })),
  );
  const even = evenOut(hits, times, random);
  const longest = (all: typeof even) => Math.max(...all.map((hit) => secondsForHit(hit, times)));
  const mean = 5 + 5 * 119.5;
  expect(longest(hits) / mean).toBeGreaterThan(1.7);
  expect(longest(even) / mean).toBeLessThan(1.1);
  expect(new Set(even.flat().map(({ dialogId }) => dialogId)).size).toBe(200);
  expect(even[1]).toMatchObject([
    { attentionCheck: true },
    {},
    { dialogId: 7 },
    {},
    { dialogId: 9, gold: true },
  ]);
});
