// What the default rules catch from the answers alone, and what they cost: in simulated crowds,
// and with a data folder in real ones.
// Usage: pnpm tsx scripts/bench-rules.ts [DATA_FOLDER] [--trials 1000]

import { parseArgs } from 'node:util';
import { percent } from '@dialometer/core/phrases';
import { mean } from '@dialometer/stats/mean';
import { printTable } from './support/bench.ts';
import { loadCrowdSets } from './support/crowd-sets.ts';
import { accuracyCost, addedSpammersCaught } from './support/rule-costs.ts';
import type { CrowdOptions } from './support/simulated-ratings.ts';
import { spamTrials } from './support/spam-trials.ts';

const { values, positionals } = parseArgs({
  options: { trials: { type: 'string', default: '1000' } },
  allowPositionals: true,
});
const trials = Number(values.trials);
/** A real set takes up to a hundred times as long as a simulated crowd. */
const realTrials = Math.ceil(trials / 50);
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
  'No spammers, one in five very harsh or lenient': { bias: 0.45 },
  'No spammers, each rates only a good or only a bad system': {
    centre: 0.5,
    systemGap: 0.9,
    spread: 0.1,
    leniency: 0.12,
  },
  'No spammers, the same with yes or no': { centre: 0.5, systemGap: 0.6, spread: 0.1, options: 2 },
  'No spammers, nearly all answers the top one': { centre: 1.08, spread: 0.2 },
  'No spammers, agreement near zero': { spread: 0.05, noise: 0.25, leniency: 0.1 },
};

const rows = Object.entries(crowds).map(([name, options]) => {
  const { caught, honestExcluded } = spamTrials(options, trials);
  return [name, caught === undefined ? '-' : percent(caught, 1), percent(honestExcluded, 1)];
});
printTable(['Crowd', 'Spammers caught', 'Honest ratings excluded'], rows);

if (positionals[0]) {
  const sets = loadCrowdSets(positionals[0]).map((set) => {
    const { before, after } = accuracyCost(set);
    return {
      name: set.name,
      figures: [before, after, before - after, addedSpammersCaught(set, realTrials)],
    };
  });
  const means = sets[0]!.figures.map((_, at) => mean(sets.map(({ figures }) => figures[at]!)));
  const lines = [...sets, { name: 'Mean', figures: means }].map(({ name, figures }) => [
    name,
    ...figures.map((figure) => figure.toFixed(4)),
  ]);
  const header = ['Set', 'Accuracy', 'After the rules', 'Cost', 'Added spammers caught'];
  printTable(header, lines);
}
