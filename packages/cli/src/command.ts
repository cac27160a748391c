import type { Reporter } from '@dialometer/core/reporter';
import type { Workspace, WorkspaceOptions } from '@dialometer/pipeline/workspace/workspace';
import type { Option } from 'commander';
import type { Line } from './output/lines.ts';

export interface Context {
  /** The words after the command's name. */
  readonly args: string[];
  /** For the few commands that do not simply open the workspace. */
  readonly workspaceOptions: WorkspaceOptions & { readonly directory: string };
  readonly reporter: Reporter;
  /** Opens the workspace on first use. It is closed when the command ends. */
  workspace(): Promise<Workspace>;
  /** Asks at the terminal. Without one it refuses, and `remedy` says how to consent in advance. */
  confirm(question: string, remedy: string): Promise<boolean>;
  /** For commands that keep running after their result is printed. `stop` is called at Ctrl-C. */
  keepRunning(stop: () => Promise<void>): void;
}

/**
 * Every command's file is loaded even for `--help`, so it imports only types and light modules
 * at the top, and its step inside `run`.
 */
export interface Command<Options = never, Result = unknown> {
  /** With its arguments, as in `corpus:import <files...>`. */
  readonly usage: string;
  readonly summary: string;
  /** Command lines, without the leading "dialometer". */
  readonly examples: readonly string[];
  readonly options?: readonly Option[];
  /** Unless this says no, the workspace is opened at once, while the step's code is loading. */
  opensWorkspace?(options: Options): boolean;
  run(context: Context, options: Options): Promise<Result>;
  /** What `--json` prints, if not the result itself. */
  json?(result: Result): unknown;
  /** The result for a person to read. */
  show(result: Result, options: Options): readonly Line[];
  exitCode?(result: Result, options: Options): number;
}

export function command<Options, Result>(definition: Command<Options, Result>): Command {
  return definition;
}
