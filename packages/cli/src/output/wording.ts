// The library's steps and options, as commands and flags.

import type { NextStep, OptionValue, StepName, Wording } from '@dialometer/core/advice';
import { decimalAmount } from '@dialometer/core/phrases';

/** Each step's command, and the option that it takes as its argument, if any. */
export const commandOfStep: Record<StepName, readonly [command: string, argument?: string]> = {
  autolabel: ['ssl:autolabel'],
  backUp: ['db:backup'],
  closeHits: ['hits:close'],
  collectHits: ['hits:collect'],
  exportLabels: ['labels:export'],
  findVerdicts: ['labels:verdicts'],
  hitStatus: ['hits:status'],
  importDialogs: ['corpus:import', 'files'],
  importRatings: ['ratings:import', 'files'],
  importScores: ['scores:import', 'files'],
  inviteRaters: ['hits:invite', 'names'],
  labelNewDialogs: ['ssl:predict'],
  overrideVerdicts: ['labels:override', 'decision'],
  payBonuses: ['hits:bonus'],
  planRatings: ['hits:plan'],
  previewHit: ['hits:preview'],
  previewMasking: ['masking:preview'],
  publishHits: ['hits:publish'],
  rankRaters: ['labels:raters'],
  removeDialogs: ['corpus:remove'],
  removeRatings: ['ratings:remove', 'importId'],
  restore: ['db:restore', 'file'],
  reviewHits: ['hits:review'],
  scoreSystems: ['systems:score'],
  startServer: ['serve'],
  topUpHits: ['hits:topup'],
  validateLabels: ['labels:validate'],
  workspaceStatus: ['status'],
  writeReport: ['report'],
};

/** What stands for an argument that only the user knows. */
const placeholders: Record<string, string> = { files: 'FILE', file: 'FILE', names: 'NAME' };

const renamedFlags: Record<string, string> = {
  budgetCents: '--budget',
  rewardCents: '--reward',
  cents: '--amount',
  directory: '--workspace',
  databaseUrl: 'DATABASE_URL',
  systems: '--system',
  'hits:bonus raters': '--rater',
  'hits:review raters': '--rater',
};

export interface TerminalWording extends Wording {
  /** A command as it can be pasted. */
  commandLine(args: readonly string[]): string;
}

/** `carriedOver` gives the flags that a suggested command needs to work on the same data. */
export function terminalWording(
  currentCommand = '',
  carriedOver: (args: readonly string[]) => string[] = () => [],
): TerminalWording {
  const commandLine = (args: readonly string[]) =>
    forShell(['dialometer', ...args, ...carriedOver(args)]);
  return {
    commandLine,
    step: (next) => commandLine(argumentsOf(next)),
    option: ({ option, value = true }) => forShell(flagOf(currentCommand, option, value)),
  };
}

/** The words after "dialometer". */
export function argumentsOf({ step, options }: NextStep): string[] {
  const [command, argument = ''] = commandOfStep[step];
  const { [argument]: words = placeholders[argument] ?? [], ...rest } = options;
  const flags = Object.entries(rest).flatMap(([name, value = false]) =>
    value === false ? [] : flagOf(command, name, value),
  );
  return [command, ...[words].flat().map(String), ...flags];
}

function flagOf(command: string, name: string, value: OptionValue): string[] {
  const flag =
    renamedFlags[`${command} ${name}`] ??
    renamedFlags[name] ??
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  if (value === true) return [flag];
  if (typeof value === 'number' && /cents$/i.test(name)) return [flag, decimalAmount(value)];
  if (typeof value !== 'object' || Array.isArray(value)) return [flag, `${value}`];
  return [flag, `${Object.entries(value).map((pair) => pair.join('='))}`];
}

/** Names of corpora and systems may hold anything. */
function forShell(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w.,/:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
