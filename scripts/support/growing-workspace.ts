// Simulated calls with times, tasks and every kind of rating, in any amount.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { clamp } from '@dialometer/stats/arithmetic';
import { repliesAndPairs } from './daily-logs.ts';

export interface Workload {
  readonly dialogs: number;
  /** About so many of them have two ratings on each of two questions, and ratings of turns and pairs. */
  readonly rated: number;
  readonly days: number;
  /** Each day has files of its own. Otherwise all days are in one. */
  readonly isDaily?: boolean;
}

const RATED_PER_RATER = 10;
const HEADERS = {
  'dialogs.jsonl': '',
  'ratings.csv': 'dialog_id,rater_id,question,value\n',
  'turns.csv': 'dialog_id,rater_id,question,turn,value\n',
  'pairs.csv': 'dialog_a,dialog_b,rater_id,winner\n',
  'scores.csv': 'dialog_id,helpfulness\n',
};

/** Returns the folders of the daily files, in order. The last one holds all other files too. */
export function writeWorkload(folder: string, { dialogs, rated, days, isDaily }: Workload) {
  const random = seededRandom(1);
  const last = isDaily ? days - 1 : 0;
  const folders = Array.from({ length: last + 1 }, (_, day) => join(folder, `day-${day}`));
  const add = (name: keyof typeof HEADERS, line: string, day = last) =>
    appendFileSync(join(folders[isDaily ? day : 0]!, name), `${line}\n`);
  for (const own of folders) {
    mkdirSync(own);
    for (const [name, header] of Object.entries(HEADERS)) writeFileSync(join(own, name), header);
  }
  writeFileSync(join(folders[last]!, 'items.json'), JSON.stringify(repliesAndPairs));

  const raters = Array.from({ length: rated / RATED_PER_RATER }, (_, rater) => `rater-${rater}`);
  const seenBy = (truth: number) => clamp(Math.round(truth + 0.6 * random.normal()), 1, 5);
  let [index, previous] = [0, 0];
  for (const { dialog, trueRating } of simulatedDialogs({ count: dialogs, seed: 1 })) {
    const day = Math.floor((index * days) / dialogs);
    const startedAt = new Date(Date.UTC(2026, 0, 1 + day, 12)).toISOString();
    const meta = { ...dialog.meta, ticket: `T${index}` };
    const task = `task-${index >> 1}`;
    add('dialogs.jsonl', JSON.stringify({ ...dialog, startedAt, task, meta }), day);
    add('scores.csv', `${dialog.id},${seenBy(trueRating)}`);
    // A day's first dialog is always rated, since an import refuses a file without ratings.
    const isRated =
      random.uniform() < rated / dialogs || (isDaily && index % (dialogs / days) === 0);
    for (const rater of isRated ? random.sample(raters, 2) : []) {
      for (const question of ['success', 'understanding'])
        add('ratings.csv', `${dialog.id},${rater},${question},${seenBy(trueRating)}`, day);
      for (const turn of [1, 2])
        add('turns.csv', `${dialog.id},${rater},relevant,${turn},${+(seenBy(trueRating) > 2)}`);
      const winner = seenBy(trueRating) > previous ? 'a' : 'b';
      if (index % 2 === 1) add('pairs.csv', `${dialog.id},call-${index},${rater},${winner}`);
    }
    [index, previous] = [index + 1, trueRating];
  }
  return folders;
}
