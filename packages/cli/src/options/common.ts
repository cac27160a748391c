import { InvalidArgumentError, Option } from 'commander';

export function option(flags: string, description: string, parse?: (text: string) => unknown) {
  const created = new Option(flags, description);
  return parse ? created.argParser((text) => parse(text)) : created;
}

const LARGEST_INTEGER = 2 ** 31 - 1;

export function integer(min: number, max = LARGEST_INTEGER): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max)
      return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function decimal(min = -Infinity, max = Infinity): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (Number.isFinite(value) && value >= min && value <= max) return value;
    const lowest = min > -Infinity ? ` of at least ${min}` : '';
    const range = max < Infinity ? ` from ${min} to ${max}` : lowest;
    throw new InvalidArgumentError(`Give a number${range}, with a point for decimals.`);
  };
}

export function commaSeparated<Item>(parse: (text: string) => Item): (text: string) => Item[] {
  return (text) => text.split(',').map((item) => parse(item.trim()));
}

/** Given once with commas, or several times. */
export function listOption(flags: string, description: string) {
  return option(flags, description).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...commaSeparated(String)(text),
  ]);
}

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

export const corpusOption = option('--corpus <name>', 'the corpus, if there are several');

const questionnaireOption = option(
  '--questionnaire <file>',
  'a questionnaire file, or the id of a stored or built-in one',
);

export const scopeOptions = [corpusOption, questionnaireOption];

export const seedOption = option(
  '--seed <n>',
  'the same seed gives the same result (default: 1)',
  integer(0),
);

export const yesOption = option('--yes', 'do not ask for confirmation');

export const questionOption = option('--question <id>', 'the question, if not the target');

export const periodOptions = [
  option('--since <time>', 'only dialogs from this date or time on, or of a span such as 7d'),
  option('--until <time>', 'only dialogs up to the end of this date, or before this time'),
];

export const everyOption = option('--every <step>', 'add a trend, and alerts').choices([
  'day',
  'week',
]);

export const speakersOption = pairsOption(
  '--speakers <name=speaker,...>',
  'who the names in the log stand for',
);

export const readingOptions = [
  option('--id-prefix <text>', 'put before each dialog’s id, where systems share their ids'),
  option('--encoding <name>', 'such as windows-1251, where it is not recognised'),
  option('--skip-invalid', 'load the rest, and list the bad records'),
];

export const inputOptions = [
  pairsOption('--map <field=column,...>', 'the columns or paths that hold these fields'),
  ...readingOptions,
];
