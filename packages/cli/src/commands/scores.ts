import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import type { RatingPlanOptions } from '@dialometer/pipeline/scores/plan-ratings';
import type { ScoreOptions } from '@dialometer/pipeline/scores/score-systems';
import { InvalidArgumentError } from 'commander';
import { type Command, command } from '../command.ts';
import {
  compositionOptions,
  type Flags,
  listOption,
  stepOptions,
  termsOptions,
} from '../options/batches.ts';
import { commaSeparated, decimal, option, scopeOptions } from '../options/common.ts';
import { planSummary } from '../output/plan-summary.ts';
import { scoreSummary } from '../output/score-summary.ts';

/** 1 is taken: it means that the command itself failed. */
const EXIT_CODES = { pass: 0, fail: 2, undecided: 3 };

function weightPair(text: string): [string, number] {
  const at = text.lastIndexOf('=');
  if (at < 0) throw new InvalidArgumentError('Give pairs such as refund=3,greeting=0.5.');
  return [text.slice(0, at), decimal(0)(text.slice(at + 1))];
}

const score = command({
  usage: 'systems:score',
  summary: 'Say how good each system is, with intervals, or check a release',
  examples: [
    'systems:score',
    'systems:score --by line',
    'systems:score --typical',
    'systems:score --candidate v2 --baseline v1 --margin 0.05',
  ],
  options: [
    ...scopeOptions,
    listOption('--by <fields>', 'also score each value of these fields of the metadata'),
    option(
      '--typical [field]',
      'weight dialogs by how common their length, or this field’s value, is',
    ),
    option('--weight-by <field>', 'weight dialogs by this field of the metadata'),
    option('--weights <pairs>', 'the weights of its values, as in refund=3,greeting=0.5', (text) =>
      Object.fromEntries(commaSeparated(weightPair)(text)),
    ),
    option('--baseline <system>', 'compare with this system only'),
    option('--candidate <system>', 'check this system: exit code 2 if it fails, 3 if undecided'),
    option(
      '--margin <share>',
      'how much worse than the baseline it may be (default: 0)',
      decimal(0),
    ),
    option(
      '--at-least <share>',
      'the score that it, or else every system, must reach',
      decimal(Number.MIN_SAFE_INTEGER),
    ),
  ],
  async run({ workspace }, options: ScopeOptions & ScoreOptions) {
    const { scoreSystems } = await import('@dialometer/pipeline/scores/score-systems');
    return scoreSystems(await workspace(), options);
  },
  show: scoreSummary,
  exitCode: ({ release }) => EXIT_CODES[release?.outcome ?? 'pass'],
});

const plan = command({
  usage: 'hits:plan',
  summary: 'Say how many ratings, at what cost, give intervals of a wanted width',
  examples: ['hits:plan --width 0.1', 'hits:plan --width 0.15 --raters 1 --system v2'],
  options: [
    ...scopeOptions,
    option(
      '--width <share>',
      'of each interval, end to end (default: 0.1, as in 60% to 70%)',
      decimal(0, 1),
    ),
    ...compositionOptions.filter(({ long }) => long === '--system' || long === '--dialogs-per-hit'),
    ...termsOptions('prolific'),
  ],
  async run({ workspace }, options: RatingPlanOptions & Flags) {
    const { planRatings } = await import('@dialometer/pipeline/scores/plan-ratings');
    return planRatings(await workspace(), stepOptions(options));
  },
  show: planSummary,
});

export const scoreCommands: Command[] = [score, plan];
