import { listed, numeral, quoted } from '@dialometer/core/phrases';
import type { Removal } from '@dialometer/pipeline/import/remove-dialogs';
import { type Command, command } from '../command.ts';
import { corpusOption, option, yesOption } from '../options/common.ts';
import { describeSystems } from '../output/import-summary.ts';
import { next } from '../output/lines.ts';
import { NO_DIALOGS } from '../output/status-summary.ts';
import { table } from '../output/table.ts';

const UNASKED = 'Add --yes to delete without being asked.';
const RECOMPUTE = next('run', 'so that no result rests on them');

const corpusList = command({
  usage: 'corpus:list',
  summary: 'Show the corpora, with their systems and ratings',
  examples: ['corpus:list'],
  async run({ workspace }) {
    const { describeCorpora } = await import('@dialometer/pipeline/import/describe-corpora');
    return describeCorpora(await workspace());
  },
  show: ({ corpora }) =>
    corpora.length === 0
      ? NO_DIALOGS
      : table(
          ['Corpus', 'Dialogs', 'Turns', 'Rated', 'Ratings', 'Questionnaires', 'Systems'],
          corpora.map(
            ({ name, dialogs, turns, ratedDialogs, ratings, questionnaires, systems }) => [
              name,
              ...[dialogs, turns, ratedDialogs, ratings].map(numeral),
              questionnaires.join(', '),
              describeSystems(systems),
            ],
          ),
        ),
});

const corpusRemove = command({
  usage: 'corpus:remove [name]',
  summary: 'Delete a corpus, or the dialogs of one system or end user, with their ratings',
  examples: ['corpus:remove pilot', 'corpus:remove --corpus calls --user u9 --yes'],
  options: [
    corpusOption,
    option(
      '--user <id>',
      "erase only this end user's dialogs, from every corpus unless one is named",
    ),
    option('--system <name>', "delete only this system's dialogs"),
    yesOption,
  ],
  async run(
    { args: [name], workspace, confirm },
    options: { corpus?: string; user?: string; system?: string; yes?: boolean },
  ) {
    const { removeDialogs } = await import('@dialometer/pipeline/import/remove-dialogs');
    return removeDialogs(await workspace(), {
      corpus: name ?? options.corpus,
      user: options.user,
      system: options.system,
      confirm: (question) => options.yes || confirm(question, UNASKED),
    });
  },
  show: (removal, { user }) => [
    describeRemoval(removal),
    ...(removal.removed && user !== undefined ? describeErasure(removal) : []),
  ],
});

const ratingsRemove = command({
  usage: 'ratings:remove [import]',
  summary: 'Take back the latest import of ratings, by the number that it printed',
  examples: ['ratings:remove 2'],
  options: [corpusOption, yesOption],
  async run({ args: [number], workspace, confirm }, options: { corpus?: string; yes?: boolean }) {
    const { removeRatings } = await import('@dialometer/pipeline/import/remove-ratings');
    return removeRatings(await workspace(), {
      corpus: options.corpus,
      importId: Number(number),
      confirm: (question) => options.yes || confirm(question, UNASKED),
    });
  },
  show: (removal) => [describeRemoval(removal), removal.removed && RECOMPUTE],
});

function describeRemoval({
  removed,
  description,
}: {
  removed: boolean;
  description: string;
}): string {
  return removed ? `Deleted ${description}.` : 'Nothing was deleted.';
}

function describeErasure({ overwritten, otherCorpora, backups }: Removal) {
  return [
    'Later imports will leave these dialogs out.',
    !overwritten &&
      'The database server keeps deleted rows in its files, its log and its own backups for a time.',
    otherCorpora.length > 0 && `The user is also in ${listed(otherCorpora.map(quoted))}.`,
    backups.length > 0 && 'These backups still have the user. Make a new one, and delete them:',
    ...backups.map((file) => `  ${file}`),
    'Exports, reports and backups that you saved elsewhere are as they were.',
    RECOMPUTE,
  ];
}

export const corpusCommands: Command[] = [corpusList, corpusRemove, ratingsRemove];
