import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import type { RatingPlanOptions } from '@dialometer/pipeline/scores/plan-ratings';
import type { Limit } from '@dialometer/pipeline/scores/release-check';
import type { CheckedScores, ScoreOptions } from '@dialometer/pipeline/scores/score-systems';
import { InvalidArgumentError, Option } from 'commander';
import { type Command, command } from '../command.ts';
import { compositionOptions, type Flags, stepOptions, termsOptions } from '../options/batches.ts';
import {
  commaSeparated,
  decimal,
  everyOption,
  listOption,
  option,
  periodOptions,
  scopeOptions,
} from '../options/common.ts';
import { describePlan } from '../output/plan-summary.ts';
import { describeScores } from '../output/score-summary.ts';

/** 1 is taken: it means that the command itself failed. */
export const EXIT_CODES = { pass: 0, fail: 2, undecided: 3 };

/** As in refund=3,greeting=0.5. */
function amounts(least: number, example: string) {
  const pair = (text: string): [string, number] => {
    const at = text.lastIndexOf('=');
    if (at < 0) throw new InvalidArgumentError(`Give pairs such as ${example}.`);
    return [text.slice(0, at), decimal(least)(text.slice(at + 1))];
  };
  return (text: string) => Object.fromEntries(commaSeparated(pair)(text));
}

/** One amount, or one for each question. Given again, the option adds further questions. */
function limit(least: number) {
  return (text: string, earlier?: unknown): Limit => {
    const isNamed = text.includes('=');
    if (earlier !== undefined && !(isNamed && typeof earlier === 'object')) {
      throw new InvalidArgumentError('To set several, name each question, as in solved=0.7.');
    }
    if (!isNamed) return decimal(least)(text);
    return { ...(earlier as object), ...amounts(least, 'solved=0.7,tone=0.9')(text) };
  };
}

export const scoreOptions = [
  ...scopeOptions,
  option('--question <id>', 'the question to score in detail and to check (default: the target)'),
  listOption('--by <fields>', 'also score each value of these fields of the metadata'),
  option(
    '--typical [field]',
    'weight dialogs by how common their length, or this field’s value, is',
  ),
  option('--weight-by <field>', 'weight dialogs by this field of the metadata'),
  option(
    '--weights <pairs>',
    'the weights of its values, as in refund=3,greeting=0.5',
    amounts(0, 'refund=3,greeting=0.5'),
  ),
  ...periodOptions,
  everyOption,
  option('--summary <file>', 'write a short summary in Markdown'),
  option('--baseline <system>', 'compare with this system only'),
  option('--candidate <system>', 'check this system: exit code 2 if it fails, 3 if undecided'),
  new Option(
    '--margin <share>',
    'how much worse than the baseline it may be (default: 0), or pairs such as solved=0,tone=0.05',
  ).argParser(limit(0)),
  new Option(
    '--at-least <share>',
    'the score that it, or else every system, must reach, or pairs such as solved=0.7,tone=0.9',
  ).argParser(limit(-Infinity)),
];

export function releaseExitCode({ release }: CheckedScores): number {
  return EXIT_CODES[release?.outcome ?? 'pass'];
}

const score = command({
  usage: 'systems:score',
  summary: 'Say how good each system is, with intervals, or check a release',
  examples: [
    'systems:score',
    'systems:score --by line',
    'systems:score --since 30d --every day',
    'systems:score --candidate v2 --baseline v1 --margin 0.05',
  ],
  options: scoreOptions,
  async run({ workspace }, options: ScopeOptions & ScoreOptions) {
    const { scoreSystems } = await import('@dialometer/pipeline/scores/score-systems');
    return scoreSystems(await workspace(), options);
  },
  show: describeScores,
  exitCode: releaseExitCode,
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
    ...periodOptions,
    ...termsOptions('prolific', 'the cheapest'),
  ],
  async run({ workspace }, options: RatingPlanOptions & Flags) {
    const { planRatings } = await import('@dialometer/pipeline/scores/plan-ratings');
    return planRatings(await workspace(), stepOptions(options));
  },
  show: describePlan,
});

export const scoreCommands: Command[] = [score, plan];
