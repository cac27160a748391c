/** A command that the user may want to run. It is printed so that it can be pasted. */
export interface Suggestion {
  readonly lead: string;
  readonly args: readonly string[];
  readonly why?: string | undefined;
}

/** A falsy line is left out, but an empty string is a blank line. */
export type Line = string | Suggestion | false | undefined;

/** `command` is split at spaces, so arguments that hold the user's text come as a list. */
export function suggest(
  lead: string,
  command: string | readonly string[],
  why?: string,
): Suggestion {
  return { lead, args: typeof command === 'string' ? command.split(' ') : command, why };
}

export const next = suggest.bind(null, 'Next');
export const orElse = suggest.bind(null, '  or');
export const afterwards = suggest.bind(null, 'Then');

export const FIRST_BATCH = 'hits:publish --sample 100';

/** `carriedOver` gives the options that a suggested command needs to work on the same data. */
export function textOfLines(
  lines: readonly Line[],
  carriedOver: (args: readonly string[]) => string[] = () => [],
): string {
  const written = ({ lead, args, why }: Suggestion) =>
    `${lead}: ${commandLine([...args, ...carriedOver(args)])}${why ? ` (${why})` : ''}`;
  return lines
    .flatMap((line) => (typeof line === 'string' ? line : line ? written(line) : []))
    .join('\n');
}

/** Names of corpora and systems may hold anything. */
function commandLine(args: readonly string[]): string {
  const words = args.map((arg) =>
    /^[\w./:=@-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`,
  );
  return ['dialometer', ...words].join(' ');
}
