import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandGroups } from '@dialometer/cli/program';
import { packageRoot } from '@dialometer/core/installation';
import { expect, test } from 'vitest';

const commands = Object.values(commandGroups).flat();
const names = commands.map(({ usage }) => usage.split(' ')[0]);
const flags = commands.flatMap(({ options = [] }) => options.map(({ long }) => long));

// Names such as "run" and "report" are also words, so they count only after the program's own.
const COMMAND = names.map((name) => (name.includes(':') ? name : `dialometer ${name}`)).join('|');
// Not in a stylesheet, as a custom property, or in a pattern, as the flag of another program.
const FLAG = `(?<![\\w({;|-])(?:${[...new Set(flags), '--workspace', '--json'].join('|')})`;
const COMMAND_LINE = new RegExp(`(?:${COMMAND}|${FLAG})(?![\\w-])`);

test.each(['Run hits:publish.', 'Add --dry-run', 'dialometer serve'])(
  '%j is for the terminal',
  (line) => {
    expect(line).toMatch(COMMAND_LINE);
  },
);

test('no source below cli names a command or a flag', () => {
  const packages = join(packageRoot, 'packages');
  const sources = readdirSync(packages)
    .filter((name) => name !== 'cli')
    .flatMap((name) =>
      readdirSync(join(packages, name, 'src'), { recursive: true }).map((file) =>
        join(name, 'src', file),
      ),
    )
    .filter((file) => /(?<!\.test)\.ts$/.test(file));
  const naming = sources.flatMap((file) =>
    readFileSync(join(packages, file), 'utf8')
      .split('\n')
      .flatMap((line, at) => (COMMAND_LINE.test(line) ? `${file}:${at + 1}` : [])),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(naming).toEqual([]);
});
