import { InvalidArgumentError, Option } from 'commander';
import { option } from './common.ts';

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
  pairsOption('--map <field=column,...>', 'the columns or paths that hold these fields'),
  option('--encoding <name>', 'such as windows-1251, where it is not recognised'),
  option('--skip-invalid', 'load the rest, and list the bad records'),
];
