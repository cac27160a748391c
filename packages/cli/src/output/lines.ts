import { Advice, inWords, type NextStep, type Text } from '@dialometer/core/advice';
import { argumentsOf, terminalWording } from './wording.ts';

/** A command that the user may want to run. It is printed so that it can be pasted. */
export interface Suggestion {
  readonly lead: string;
  readonly args: readonly string[];
  readonly why?: string | undefined;
}

/** `false` and `undefined` are left out. An empty string is a blank line. */
export type Line = Text | Suggestion | false | undefined;

/** A string is split at spaces, so arguments that hold the user's text come as a list or a step. */
export function suggest(
  lead: string,
  command: string | readonly string[] | NextStep,
  why?: string,
): Suggestion {
  if (typeof command === 'string') return { lead, args: command.split(' '), why };
  return { lead, args: 'step' in command ? argumentsOf(command) : command, why };
}

export const next = suggest.bind(null, 'Next');
export const orElse = suggest.bind(null, '  or');
export const afterwards = suggest.bind(null, 'Then');

export const FIRST_BATCH = 'hits:publish --sample 100';

export function suggests(line: Line, command: string): boolean {
  return typeof line === 'object' && 'args' in line && line.args[0] === command;
}

/** With a blank line between those that are not empty. */
export function paragraphs(all: readonly (readonly Line[])[]): Line[] {
  return all.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

export function textOfLines(lines: readonly Line[], wording = terminalWording()): string {
  return lines
    .flatMap((line) => {
      if (typeof line === 'string' || line instanceof Advice) return inWords(line, wording);
      if (!line) return [];
      return `${line.lead}: ${wording.commandLine(line.args)}${line.why ? ` (${line.why})` : ''}`;
    })
    .join('\n');
}
