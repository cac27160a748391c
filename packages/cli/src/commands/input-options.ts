// What the import commands share.

import { counted } from '@dialometer/core/phrases';
import type { InputReport } from '@dialometer/pipeline/import/input';
import { InvalidArgumentError, Option } from 'commander';
import { option } from '../options.ts';

/** NAME=VALUE pairs, separated by commas or given by repeating the option. */
export function pairsOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text, earlier: object = {}) => {
    const pairs = text.split(/,(?=[^,=]+=)/).map((pair) => {
      const [, name, value] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
      if (name && value) return [name.trim(), value.trim()];
      throw new InvalidArgumentError('Write NAME=VALUE, with commas between several.');
    });
    return { ...earlier, ...Object.fromEntries(pairs) };
  });
}

export const inputOptions = [
  pairsOption('--map <field=column,...>', 'the columns that hold these fields'),
  option('--encoding <name>', 'such as windows-1251, where it is not recognised'),
  option('--skip-invalid', 'load the rest, and list the bad records'),
];

const SHOWN_SKIPS = 20;

export function showFindings({ notes, skipped, skips }: InputReport): string[] {
  const lines = notes.map(
    ({ note, count }) => `Note: ${note}${count > 1 ? ` (${counted(count, 'time')})` : ''}.`,
  );
  if (skipped === 0) return lines;
  const shown = skips.slice(0, SHOWN_SKIPS).map((skip) => `  ${skip}`);
  const more =
    skipped > shown.length
      ? [`  and ${skipped - shown.length} more; --json lists up to 1,000.`]
      : [];
  return [...lines, `Left out ${counted(skipped, 'bad record')}:`, ...shown, ...more];
}

export function showAdded(
  result: { added: number; alreadyHad: number; corpus: string },
  noun: string,
): string {
  const { added, alreadyHad, corpus } = result;
  const repeated = alreadyHad > 0 ? ` It already had ${counted(alreadyHad, noun)}.` : '';
  return `Added ${counted(added, noun)} to corpus "${corpus}".${repeated}`;
}

const SHOWN_SYSTEMS = 5;

export function showSystems(systems: readonly { system: string; dialogs: number }[]): string {
  const shown = systems
    .slice(0, SHOWN_SYSTEMS)
    .map(({ system, dialogs }) => `${system} (${dialogs.toLocaleString('en-US')})`);
  const more = systems.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
