import { AGGREGATOR_NAMES } from '@dialometer/core/aggregator-names';
import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import type { OverrideOptions } from '@dialometer/pipeline/validation/decisions';
import type { ValidateOptions } from '@dialometer/pipeline/validation/validate-labels';
import type { ResponseFilter } from '@dialometer/store/validation/verdicts';
import { type Command, command } from '../command.ts';
import { integer, option, questionOption, scopeOptions } from '../options/common.ts';
import { table } from '../output/table.ts';
import { describeValidation, ratingCounts } from '../output/validation-summary.ts';
import { knownAnswerCommands } from './known-answers.ts';

const ROWS_SHOWN = 50;

const filterOptions = [
  option('--rater <id>', 'the ratings of this rater'),
  option('--dialog <id>', 'the ratings of this dialog'),
  option('--assignment <n>', 'the ratings of this assignment', integer(1)),
  option('--rule <name>', 'the ratings that this rule excluded'),
];

const validate = command({
  usage: 'labels:validate',
  summary: 'Exclude careless ratings, measure agreement and make human labels',
  examples: [
    'labels:validate',
    'labels:validate --dry-run',
    'labels:validate --aggregator majority',
  ],
  options: [
    ...scopeOptions,
    option('--aggregator <name>', 'how ratings become a label')
      .choices(AGGREGATOR_NAMES)
      .default('auto'),
    option('--dry-run', 'show what the rules in the settings would do, and change nothing'),
    option('--details', 'show every agreement coefficient'),
  ],
  async run({ workspace }, options: ValidateOptions & { details?: boolean }) {
    const { validateLabels } = await import('@dialometer/pipeline/validation/validate-labels');
    return validateLabels(await workspace(), options);
  },
  show: (validation, { details = false }) => describeValidation(validation, details),
});

const verdicts = command({
  usage: 'labels:verdicts',
  summary: 'List the excluded ratings, with the reasons',
  examples: ['labels:verdicts', 'labels:verdicts --rule workTime'],
  options: [...scopeOptions, ...filterOptions],
  async run({ workspace }, options: ScopeOptions & ResponseFilter) {
    const { findVerdicts } = await import('@dialometer/pipeline/validation/details');
    return findVerdicts(await workspace(), options);
  },
  show(found) {
    if (found.length === 0) return ['No verdicts.'];
    const rows = found.map(({ assignment, dialog, rater, rule, reason }) => [
      assignment,
      dialog,
      rater ?? '-',
      rule,
      reason,
    ]);
    return [
      ...firstRows(['Assignment', 'Dialog', 'Rater', 'Rule', 'Reason'], rows),
      '',
      'To use some of these ratings all the same: labels:override use.',
    ];
  },
});

const raters = command({
  usage: 'labels:raters',
  summary: 'List the raters by how well they agree with the others, worst first',
  examples: ['labels:raters'],
  options: [...scopeOptions, questionOption],
  async run({ workspace }, options: ScopeOptions & { question?: string }) {
    const { rankRaters } = await import('@dialometer/pipeline/validation/details');
    return rankRaters(await workspace(), options);
  },
  show(ranked) {
    if (ranked.length === 0) return ['No rating of this question names its rater.'];
    const rows = ranked.map(({ rater, ratings, used, quality }) => [
      rater,
      ratings,
      used,
      quality?.toFixed(2) ?? '-',
    ]);
    return [
      ...firstRows(['Rater', 'Ratings', 'Used', 'Quality'], rows),
      '',
      'Quality is agreement with the other raters: 1 is perfect and 0 is chance.',
    ];
  },
});

const override = command({
  usage: 'labels:override <use|exclude|clear>',
  summary: 'Use or exclude ratings whatever the rules say, or clear such a decision',
  examples: [
    'labels:override use --rater A17 --note "a fast reader"',
    'labels:override exclude --rater A17 --dialog c17',
    'labels:override clear --rater A17',
  ],
  options: [
    ...scopeOptions,
    ...filterOptions,
    option('--note <text>', 'your reason, for the record'),
  ],
  async run({ workspace, args: [word] }, options: Omit<OverrideOptions, 'decision'>) {
    const decision = (['use', 'exclude', 'clear'] as const).find((known) => known === word);
    if (!decision) {
      const remedy = 'Give use, exclude or clear.';
      throw invalid(`"${word}" is not a decision`, remedy);
    }
    const { overrideVerdicts } = await import('@dialometer/pipeline/validation/decisions');
    return overrideVerdicts(await workspace(), { ...options, decision });
  },
  show: ({ responses, validation }) => [
    `The decision covers ${counted(responses, 'response')}. The labels are up to date.`,
    ratingCounts(validation),
  ],
});

function firstRows(header: string[], rows: (string | number)[][]): string[] {
  const more = rows.length - ROWS_SHOWN;
  const rest = more > 0 ? [`… and ${counted(more, 'more row')}. --json lists all.`] : [];
  return [...table(header, rows.slice(0, ROWS_SHOWN)), ...rest];
}

export const validationCommands: Command[] = [
  validate,
  verdicts,
  raters,
  override,
  ...knownAnswerCommands,
];
