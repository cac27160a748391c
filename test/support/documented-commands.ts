import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@dialometer/core/installation';

/** The arguments of each `dialometer` command in the shell blocks of a page. */
export function documentedCommands(page: string): string[][] {
  const blocks = readFileSync(join(packageRoot, page), 'utf8').matchAll(/^```sh\n(.*?)^```/gms);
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
