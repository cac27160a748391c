import {
  DEFAULT_DIALOGS_PER_HIT,
  DEFAULT_RATERS,
  MOST_CENTS,
  MOST_DIALOGS_IN_BATCH,
  ranges,
} from '@dialometer/pipeline/batches/limits';
import { InvalidArgumentError } from 'commander';
import type { Context } from '../command.ts';
import { type Line, textOfLines } from '../output/lines.ts';
import {
  corpusOption,
  integer,
  listOption,
  option,
  periodOptions,
  scopeOptions,
  seedOption,
  yesOption,
} from './common.ts';

/** An amount such as "1.50", in cents. */
export function cents(text: string): number {
  const amount = Math.round(Number(text) * 100);
  if (/^(\d+(\.\d\d?)?|\.\d\d?)$/.test(text) && amount > 0 && amount <= MOST_CENTS) return amount;
  throw new InvalidArgumentError('Give an amount in dollars or pounds, such as 1.50.');
}

/** Which dialogs go into a batch, and how they are dealt into HITs. */
export const compositionOptions = [
  ...scopeOptions,
  option(
    '--sample <n>',
    `draw this many dialogs at random, equally from each system (at most ${MOST_DIALOGS_IN_BATCH})`,
    integer(...ranges.sample),
  ),
  listOption('--system <names>', 'draw from these systems only'),
  ...periodOptions,
  option('--unsure', 'take the dialogs whose human label is unsure (at most --sample)'),
  option('--abstained', 'take the dialogs that the model abstained on (at most --sample)'),
  listOption('--dialogs <ids>', 'take these dialogs'),
  seedOption,
  option(
    '--dialogs-per-hit <n>',
    `the most dialogs in one HIT, up to ${ranges.dialogsPerHit[1]} (default: ${DEFAULT_DIALOGS_PER_HIT})`,
    integer(...ranges.dialogsPerHit),
  ),
  option('--gold <n>', 'add this many gold dialogs to each HIT', integer(...ranges.gold)),
  option(
    '--checks <n>',
    'attention checks in each HIT, at most one for each dialog',
    integer(...ranges.checks),
  ),
];

/** Who does the HITs, and for what. */
export const termsOptions = (platform: string, raters = `${DEFAULT_RATERS}`) => [
  option(
    '--platform <name>',
    'where raters come from: direct, prolific, mturk or an extension’s',
  ).default(platform),
  option(
    '--raters <k>',
    `different raters for each dialog, up to ${ranges.raters[1]} (default: ${raters})`,
    integer(...ranges.raters),
  ),
  option('--reward <amount>', 'the pay for one HIT (default: $12 or £9 an hour)', cents),
  option(
    '--minutes <n>',
    'how long the longest HIT takes (default: estimated)',
    integer(...ranges.minutes),
  ),
  option(
    '--time-limit <minutes>',
    'how long a rater may hold a HIT (default: 30, or four times the longest HIT)',
    integer(...ranges.timeLimit),
  ),
  option(
    '--currency <code>',
    'the account’s currency, for a dry run or where the platform does not show it (default: USD)',
  ),
];

export const batchOptions = [
  option('--batch <n>', 'the batch, if there are several', integer(1)),
  corpusOption,
];

const budgetOption = option(
  '--budget <amount>',
  'the most that the whole batch may cost, with fees, top-ups and bonuses (default: its stored budget, or the cost that you confirm)',
  cents,
);

export const spendingOptions = [
  budgetOption,
  option('--dry-run', 'show what would happen, and send nothing'),
  yesOption,
];

/** The options that the steps know under other names. */
export interface Flags {
  readonly system?: string[];
  readonly rater?: string[];
  readonly reward?: number;
  readonly budget?: number;
}

export function stepOptions<Given extends Flags>({
  system,
  rater,
  reward,
  budget,
  ...rest
}: Given) {
  const renamed = { systems: system, rewardCents: reward, budgetCents: budget };
  return { ...rest, ...renamed, ...(rater && { raters: rater }) };
}

/** Shows a step's preview at the terminal, and asks. */
export function asking<Preview>(
  { confirm }: Context,
  describe: (preview: Preview) => Line[],
  remedy = 'Add --yes to go ahead, or --dry-run to look only.',
) {
  return (preview: Preview) => confirm(textOfLines([...describe(preview), 'Go ahead?']), remedy);
}
