import { counted } from '@dialometer/core/phrases';
import type { ImportDialogsOptions } from '@dialometer/pipeline/import/import-dialogs';
import type { ImportRatingsOptions } from '@dialometer/pipeline/import/import-ratings';
import { type Command, command } from '../command.ts';
import { option, scopeOptions } from '../options.ts';
import { inputOptions, pairsOption, showAdded, showFindings } from './input-options.ts';

const corpusImport = command({
  usage: 'corpus:import <files...>',
  summary: 'Load dialogs from files, folders or standard input (-)',
  examples: ['corpus:import dialogs.jsonl'],
  options: [
    option('--corpus <name>', 'the corpus to add to (default: "default")'),
    option('--system <name>', 'the system of dialogs whose log names none'),
    option('--format <name>', 'dialometer, openai, table, transcript, dstc, lex, rasa or langfuse'),
    pairsOption('--speakers <name=speaker,...>', 'who the names in the log stand for'),
    ...inputOptions,
  ],
  async run({ args: files, workspace }, options: ImportDialogsOptions) {
    const { importDialogs } = await import('@dialometer/pipeline/import/import-dialogs');
    return importDialogs(await workspace(), { ...options, files });
  },
  show: (result) => [
    showAdded(result, 'dialog'),
    ...showFindings(result),
    'Next: get ratings with hits:publish, or load your own with ratings:import.',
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
    option('--format <name>', 'long, wide, raters, mturk or dstc'),
    ...inputOptions,
  ],
  async run({ args: files, workspace }, options: ImportRatingsOptions) {
    const { importRatings } = await import('@dialometer/pipeline/import/import-ratings');
    return importRatings(await workspace(), { ...options, files });
  },
  show: (result, { handPicked }) => [
    showAdded(result, 'rating'),
    result.decided > 0 && `Updated the status of ${counted(result.decided, 'assignment')}.`,
    result.newlyRated > 0 &&
      (handPicked
        ? `Recorded ${counted(result.newlyRated, 'dialog')} as hand-picked: such labels train the model, and scores do not rest on them.`
        : `Recorded ${counted(result.newlyRated, 'dialog')} as a random sample within each system. Ratings of dialogs that someone chose need --hand-picked.`),
    ...showFindings(result),
    'Next: labels:validate.',
  ],
});

export const importCommands: Command[] = [corpusImport, ratingsImport];
