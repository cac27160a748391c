import { counted, money } from '@dialometer/core/phrases';
import type { RehearsalOptions } from '@dialometer/sandbox/rehearsal';
import { command } from '../command.ts';
import { compositionOptions, type Flags, stepOptions, termsOptions } from '../options/batches.ts';
import { next } from '../output/lines.ts';

import { describePublication } from '../output/publication-summary.ts';

export const rehearseCommand = command({
  usage: 'hits:rehearse [files...]',
  summary: 'Try a batch from start to end with simulated raters, at no cost',
  examples: [
    'hits:rehearse --sample 50 --checks 2',
    'hits:rehearse dialogs.jsonl --questionnaire questionnaire.json --platform direct',
  ],
  options: [...compositionOptions, ...termsOptions('prolific')],
  opensWorkspace: () => false,
  async run(
    { args, workspaceOptions: { directory, databaseUrl }, reporter },
    options: RehearsalOptions & Flags,
  ) {
    if (databaseUrl && args.length === 0) {
      reporter.warn(
        'A rehearsal ignores DATABASE_URL. To rehearse those dialogs, give it their files.',
      );
    }
    const { rehearse } = await import('@dialometer/sandbox/rehearsal');
    return rehearse({
      ...stepOptions(options),
      files: args,
      directory,
      reporter,
    });
  },
  show: ({
    publication,
    validation: { ratings, rules },
    placesAdded,
    completeDialogs,
    spentCents,
  }) => [
    'A rehearsal: raters and ratings are simulated, nothing was sent, and nothing is kept.',
    '',
    ...describePublication(publication),
    '',
    `The rules excluded ${ratings.excluded} of ${counted(ratings.total, 'simulated rating')}.`,
    ...rules.map(({ rule, raters }) => `  ${rule}: ${counted(raters, 'rater')}`),
    `After a top-up of ${counted(placesAdded, 'place')}, ${completeDialogs} of ${counted(publication.dialogs, 'dialog')} had all their ratings.`,
    publication.cost !== null &&
      `Paying everyone came to ${money(spentCents ?? 0, publication.cost.currency)} with fees. Leave room for top-ups in --budget.`,
    '',
    next('hits:preview', 'then hits:publish, with the same options'),
  ],
});
