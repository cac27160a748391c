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

export function decimal(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a number ${range}, with a point for decimals.`);
  };
}

export function commaSeparated<Item>(parse: (text: string) => Item): (text: string) => Item[] {
  return (text) => text.split(',').map((item) => parse(item.trim()));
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
