// A large simulated corpus for benchmarks: the bus calls as text logs, with a long tail of words.

import { join } from 'node:path';
import { seededRandom } from '@dialometer/core/random';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';

export interface CorpusFiles {
  readonly dialogs: string;
  /** Three ratings each for 300 dialogs, and then for 100 more. */
  readonly ratings: string;
  readonly laterRatings: string;
}

const VOCABULARY = 50_000;
const SYLLABLES = 'ba de ki lo mu na pe ri so tu va we xi yo zu an el in or us'.split(' ');

export async function writeVariedCorpus(folder: string, count: number): Promise<CorpusFiles> {
  const random = seededRandom(count);
  const words = Array.from({ length: VOCABULARY }, (_, rank) =>
    [...rank.toString(SYLLABLES.length)]
      .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
      .join(''),
  );
  // Log-uniform ranks follow Zipf's law.
  const word = () => words[Math.floor(VOCABULARY ** random.uniform()) - 1];
  const padding = () => Array.from({ length: random.below(12) }, word).join(' ');

  const ratings: string[] = [];
  function* lines() {
    let page = '';
    for (const { dialog, trueRating } of simulatedDialogs({ count, seed: 1 })) {
      const turns = dialog.turns.map(({ speaker, text }) => ({
        speaker,
        text: `${text} ${padding()}`,
      }));
      page += `${JSON.stringify({ ...dialog, turns })}\n`;
      if (page.length > 1e6) {
        yield page;
        page = '';
      }
      if (ratings.length >= 3 * 400) continue;
      for (const rater of random.sample([...Array(30).keys()], 3)) {
        const value = Math.min(5, Math.max(1, Math.round(trueRating + 0.6 * random.normal())));
        ratings.push(`${dialog.id},rater-${rater},success,${value}\n`);
      }
    }
    yield page;
  }

  const files = {
    dialogs: join(folder, 'dialogs.jsonl'),
    ratings: join(folder, 'ratings.csv'),
    laterRatings: join(folder, 'later-ratings.csv'),
  };
  const header = 'dialog_id,rater_id,question,value\n';
  await writeFileAtomically(files.dialogs, lines());
  await writeFileAtomically(files.ratings, [header, ...ratings.slice(0, 3 * 300)]);
  await writeFileAtomically(files.laterRatings, [header, ...ratings.slice(3 * 300)]);
  return files;
}
