import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '@dialometer/cli/program';
import { packageRoot } from '@dialometer/core/installation';
import type { CommanderError } from 'commander';

/** The arguments of each `dialometer` command in a page's scripts, or in its part with this title. */
export function documentedCommands(page: string, title?: string): string[][] {
  const text = readFileSync(join(packageRoot, page), 'utf8');
  const part = title ? text.split(/^# /m).find((part) => part.startsWith(title))! : text;
  const blocks = part.matchAll(/^```(?:sh|crontab|yaml)\n(.*?)^```/gms);
  return [...blocks]
    .flatMap(([, block]) => block!.replaceAll('\\\n', ' ').split('\n'))
    .flatMap((line) => /(?:^|[|\s])dialometer (.*)/.exec(line)?.[1] ?? [])
    .map(shellWords);
}

/** Up to a comment, a pipe or a redirection. */
export function shellWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const end = words.findIndex((word) => /^(#|\||>|<|&&)/.test(word));
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

/** What the command line makes of the arguments, short of running the step. */
export function complaintAbout(args: string[]): string[] {
  const program = createProgram();
  for (const command of [program, ...program.commands]) {
    command.exitOverride().configureOutput({ writeErr() {}, writeOut() {} });
  }
  for (const command of program.commands) command.action(() => {});
  try {
    program.parse(args, { from: 'user' });
    return [];
  } catch (error) {
    const { exitCode, message } = error as CommanderError;
    return exitCode === 0 ? [] : [`${args.join(' ')}: ${message}`];
  }
}
