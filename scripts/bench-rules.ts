// What the default rules catch in simulated crowds, from the answers alone, and what they cost.
// Usage: pnpm tsx scripts/bench-rules.ts

import { table } from '@dialometer/cli/output/table';
import { percent } from '@dialometer/core/phrases';
import type { CrowdOptions } from './support/simulated-ratings.ts';
import { spamTrials } from './support/spam-trials.ts';

const TRIALS = 40;
const spamShare = 0.3;

const crowds: Record<string, CrowdOptions> = {
  'One question, 30 dialogs a rater': { spamShare },
  'One question, 12 dialogs a rater': { spamShare, dialogs: 180 },
  'Five questions, 12 dialogs a rater': { spamShare, dialogs: 180, questions: 5 },
  'Three raters a dialog': { spamShare, dialogs: 600, ratersPerDialog: 3 },
  'Yes or no': { spamShare, options: 2 },
  'A scale of 101 points': { spamShare, options: 101 },
  'Most dialogs good': { spamShare, centre: 0.82, spread: 0.25 },
  'Noisy honest raters': { spamShare, noise: 0.275 },
  'No spammers': {},
  'No spammers, nearly all answers the top one': { centre: 1.08, spread: 0.2 },
  'No spammers, agreement near zero': { spread: 0.05, noise: 0.25, leniency: 0.1 },
};

const rows = Object.entries(crowds).map(([name, options]) => {
  const { caught, honestExcluded } = spamTrials(options, TRIALS);
  return [name, caught === undefined ? '-' : percent(caught, 1), percent(honestExcluded, 1)];
});
console.log(table(['Crowd', 'Spammers caught', 'Honest ratings excluded'], rows).join('\n'));
