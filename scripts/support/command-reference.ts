// The text of docs/commands.md, from the commands' definitions and the settings' schemas.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandGroups, createProgram } from '@dialometer/cli/program';
import { packageRoot } from '@dialometer/core/installation';
import { Help, type Option } from 'commander';

export const COMMAND_REFERENCE_FILE = join(packageRoot, 'docs/commands.md');

interface Schema {
  readonly description?: string;
  readonly default?: unknown;
  readonly properties?: Record<string, Schema>;
}

export function commandReference(): string {
  const groups = Object.entries(commandGroups).map(([heading, commands]) => ({
    title: heading.replace(':', ''),
    commands: commands.map((command) => ({ ...command, name: command.usage.split(' ')[0]! })),
  }));
  const contents = groups.map(({ title, commands }) => [
    title,
    commands.map(({ name }) => `[${code(name)}](#${name.replace(':', '')})`).join(', '),
  ]);
  const sections = groups.flatMap(({ title, commands }) => [
    `## ${title}`,
    ...commands.flatMap(({ name, usage, summary, examples, options = [] }) => [
      `### ${name}`,
      `${code(usage)}: ${summary}.`,
      ['```sh', ...examples.map((example) => `dialometer ${example}`), '```'].join('\n'),
      ...optionTable(options),
    ]),
  ]);
  const paragraphs = [
    '<!-- Written by `pnpm tsx scripts/generate-commands.ts`. Do not edit it by hand. -->',
    '# Commands and settings',
    '`dialometer COMMAND --help` prints the same for one command. The [settings](#settings) are at the end.',
    table(['Group', 'Commands'], contents),
    'Every command also takes these options:',
    ...optionTable(optionsOfEveryCommand()),
    ...sections,
    '## Settings',
    "These are the fields of the workspace's `settings.json`. All are optional.",
    table(['Setting', 'Meaning'], settingRows()),
    'Each [rule](validation.md#rules) under `rules` is on unless you set it to `false`.',
    table(['Rule', 'When it excludes ratings', 'Limits and their defaults'], ruleRows()),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

function optionsOfEveryCommand(): Option[] {
  const [first, ...others] = createProgram().commands.filter((command) => command.options.length);
  return first!.options.filter(({ flags }) =>
    others.every(({ options }) => options.some((other) => other.flags === flags)),
  );
}

function optionTable(options: readonly Option[]): string[] {
  const help = new Help();
  const rows = options.map((option) => [
    code(option.flags),
    help.optionDescription(option) + (option.mandatory ? ' (required)' : ''),
  ]);
  return rows.length > 0 ? [table(['Option', 'Meaning'], rows)] : [];
}

function settingRows(schema = schemaNamed('settings'), prefix = ''): string[][] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    if (field.properties) return settingRows(field, `${prefix}${name}.`);
    return field.description ? [[code(prefix + name), field.description]] : [];
  });
}

function ruleRows(): string[][] {
  return Object.entries(schemaNamed('rules').properties!).map(([name, rule]) => [
    code(name),
    rule.description!,
    Object.entries(rule.properties ?? {})
      .map(([limit, field]) => `${code(limit)}: ${field.default}`)
      .join(', '),
  ]);
}

function schemaNamed(name: string): Schema {
  return JSON.parse(readFileSync(join(packageRoot, `schemas/${name}.schema.json`), 'utf8'));
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function code(text: string): string {
  return `\`${text}\``;
}
