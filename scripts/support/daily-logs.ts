// Simulated logs of the last few days, in which two systems have the same tasks, and ratings of
// their dialogs, replies and pairs.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';

const DAY_MS = 86_400_000;
const DAYS = 4;

export const repliesAndPairs = {
  id: 'replies-and-pairs',
  target: 'better',
  questions: [
    { id: 'better', prompt: 'Which assistant helped more?', type: 'preference' },
    {
      id: 'relevant',
      prompt: 'Does this reply answer the user?',
      about: 'turn',
      type: 'ordinal',
      options: [
        { value: 0, label: 'No' },
        { value: 1, label: 'Yes' },
      ],
      goodFrom: 1,
    },
  ],
};

/** The first `rated` dialogs have two raters each, and the newest day is in a file of its own. */
export function writeDailyLogs(folder: string, count: number, rated: number) {
  const daysAgo = (index: number) => DAYS - Math.floor((index * DAYS) / count);
  const calls = Array.from(simulatedDialogs({ count, seed: 2 }), (call, index) => ({
    ...call.dialog,
    task: `task-${index >> 1}`,
    startedAt: new Date(Date.now() - daysAgo(index) * DAY_MS).toISOString(),
    trueRating: call.trueRating,
  }));
  const ratingOf = new Map(calls.map(({ id, trueRating }) => [id, trueRating]));
  const lines = calls.map(({ trueRating: _, ...dialog }) => JSON.stringify(dialog));
  const newest = count - count / DAYS;

  mkdirSync(folder, { recursive: true });
  const write = (name: string, content: string[]) => {
    writeFileSync(join(folder, name), content.join('\n'));
    return join(folder, name);
  };
  const byEachRater = (row: (call: (typeof calls)[number], rater: string) => string[]) =>
    calls.slice(0, rated).flatMap((call) => ['first', 'second'].flatMap((name) => row(call, name)));

  return {
    trueRating: ({ id }: { id: string }) => ratingOf.get(id) ?? 3,
    user: calls[0]!.user!,
    logs: write('logs.jsonl', lines.slice(0, newest)),
    newestDay: write('newest-day.jsonl', lines.slice(newest)),
    questionnaire: write('replies-and-pairs.json', [JSON.stringify(repliesAndPairs)]),
    ratings: write('ratings.csv', [
      'dialog_id,rater_id,question,value',
      ...byEachRater(({ id, trueRating }, rater) => [`${id},${rater},success,${trueRating}`]),
    ]),
    turnRatings: write('turn-ratings.csv', [
      'dialog_id,rater_id,question,turn,value',
      ...byEachRater(({ id, trueRating }, rater) => [
        `${id},${rater},relevant,1,${Number(trueRating > 2)}`,
      ]),
    ]),
    preferences: write('preferences.csv', [
      'dialog_a,dialog_b,rater_id,winner',
      ...byEachRater((a, rater) => {
        const b = calls.find(({ task, id }) => task === a.task && id !== a.id)!;
        const winner = ['b', 'tie', 'a'][Math.sign(a.trueRating - b.trueRating) + 1];
        return a.system === 'v1' ? [`${a.id},${b.id},${rater},${winner}`] : [];
      }),
    ]),
  };
}
