import { existsSync } from 'node:fs';
import { counted, listed } from '@dialometer/core/phrases';
import type { ImportDialogsOptions } from '@dialometer/pipeline/import/import-dialogs';
import type { ImportRatingsOptions } from '@dialometer/pipeline/import/import-ratings';
import type { ImportScoresOptions } from '@dialometer/pipeline/import/import-scores';
import { type Command, command } from '../command.ts';
import {
  corpusOption,
  inputOptions,
  option,
  scopeOptions,
  speakersOption,
} from '../options/common.ts';
import {
  DRY_RUN,
  describeAdded,
  describeDialogCounts,
  describeInputReport,
  describePreview,
} from '../output/import-summary.ts';
import { FIRST_BATCH, next, orElse, suggest } from '../output/lines.ts';
import { corpusCommands } from './corpora.ts';

const corpusImport = command({
  usage: 'corpus:import <files...>',
  summary: 'Load dialogs from files, folders or standard input (-)',
  examples: [
    'corpus:import dialogs.jsonl',
    'corpus:import logs/ --corpus support --system v2 --dry-run',
    'corpus:import turns.csv --map dialog_id=Call,speaker=Side,text=Words --speakers A=system,B=user',
  ],
  options: [
    option('--corpus <name>', 'the corpus to add to (default: "default")'),
    option('--system <name>', 'the system of dialogs whose log names none'),
    option('--format <name>', 'such as openai, table, otel or vapi (default: recognised)'),
    speakersOption,
    ...inputOptions,
    option(
      '--questionnaire <id or file>',
      'of ratings that the log holds (--map rating.QUESTION=PATH)',
    ),
    option('--hand-picked', 'the dialogs with such ratings are no random sample'),
    option('--dry-run', 'show what the files hold, and write nothing'),
  ],
  opensWorkspace: ({ dryRun }: ImportDialogsOptions) => !dryRun,
  async run({ args: files, workspace, workspaceOptions, reporter }, options: ImportDialogsOptions) {
    if (options.dryRun) {
      const { previewDialogs } = await import('@dialometer/pipeline/import/preview');
      const { databaseFolder } = await import('@dialometer/pipeline/workspace/layout');
      const { loadSettings } = await import('@dialometer/pipeline/workspace/settings');
      const { directory, databaseUrl } = workspaceOptions;
      const { readers } = (await loadSettings(directory)).extensions;
      // A dry run makes no workspace.
      const stored =
        databaseUrl || existsSync(databaseFolder(directory)) ? await workspace() : undefined;
      return previewDialogs({ ...options, files, readers }, reporter, stored);
    }
    const { importDialogs } = await import('@dialometer/pipeline/import/import-dialogs');
    return importDialogs(await workspace(), { ...options, files });
  },
  show: (result) =>
    'sample' in result
      ? describePreview(result)
      : [
          ...describeDialogCounts(result),
          ...describeInputReport(result),
          ...(result.ratings > 0
            ? [next('run')]
            : [next(FIRST_BATCH), orElse('ratings:import FILE', 'for ratings that you have')]),
        ],
});

const ratingsImport = command({
  usage: 'ratings:import <files...>',
  summary: 'Load ratings that you already have',
  examples: [
    'ratings:import ratings.csv --questionnaire questionnaire.json',
    'ratings:import survey.xlsx --map dialog_id=Call,rater_id=Name,success=Q1 --hand-picked',
  ],
  options: [
    ...scopeOptions,
    option('--hand-picked', 'the rated dialogs are no random sample, so they only train'),
    option('--format <name>', 'such as long, raters, dialogs or mturk (default: recognised)'),
    option('--question <id>', 'the question of ratings that name none (default: the target)'),
    ...inputOptions,
    option('--dry-run', 'show what would happen, and keep nothing'),
  ],
  async run({ args: files, workspace }, options: ImportRatingsOptions) {
    const { importRatings } = await import('@dialometer/pipeline/import/import-ratings');
    return importRatings(await workspace(), { ...options, files });
  },
  show: (result, { handPicked, dryRun }) => [
    dryRun && `Dry run, reading the format ${listed(result.formats)}. The import would say:`,
    describeAdded(result, 'rating'),
    result.decided > 0 && `Updated the status of ${counted(result.decided, 'assignment')}.`,
    result.newlyRated > 0 &&
      (handPicked
        ? `Recorded ${counted(result.newlyRated, 'dialog')} as hand-picked: such labels train the model, and scores do not rest on them.`
        : `Recorded ${counted(result.newlyRated, 'newly rated dialog')} as a random sample within each system. Ratings of dialogs that someone chose need --hand-picked.`),
    result.added > 0 &&
      result.markedHandPicked > 0 &&
      `The file marks ${counted(result.markedHandPicked, 'dialog')} as hand-picked, and scores do not rest on those.`,
    handPicked &&
      result.alreadyHad > 0 &&
      'Ratings that it already had stay as they were recorded. To change that, take their import back with ratings:remove.',
    ...describeInputReport(result),
    result.importId !== null &&
      suggest('To take this back', [
        'ratings:remove',
        `${result.importId}`,
        '--corpus',
        result.corpus,
      ]),
    dryRun ? DRY_RUN : next('run'),
  ],
});

const scoresImport = command({
  usage: 'scores:import <files...>',
  summary: "Load scores from elsewhere, such as an LLM judge's, for the model to learn from",
  examples: ['scores:import judge.csv'],
  options: [
    corpusOption,
    option('--replace', 'overwrite stored scores of the same name'),
    ...inputOptions,
  ],
  async run({ args: files, workspace }, options: ImportScoresOptions) {
    const { importScores } = await import('@dialometer/pipeline/import/import-scores');
    return importScores(await workspace(), { ...options, files });
  },
  show: (result) => [
    describeAdded(result, 'score'),
    result.replaced > 0 && `Replaced ${counted(result.replaced, 'score')}.`,
    `Names: ${listed(result.names)}. They are features for the model, and never count as ratings.`,
    ...describeInputReport(result),
    next('run'),
  ],
});

export const importCommands: Command[] = [
  corpusImport,
  ratingsImport,
  scoresImport,
  ...corpusCommands,
];
