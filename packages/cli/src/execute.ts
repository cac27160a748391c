import { once } from 'node:events';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import type { Command } from './command.ts';
import { reportFailure } from './output/failure.ts';
import { textOfLines } from './output/lines.ts';
import { confirm, print, printJson, terminalReporter } from './output/terminal.ts';
import type { TerminalWording } from './output/wording.ts';

interface Invocation {
  readonly args: string[];
  readonly flags: { readonly workspace: string; readonly json?: boolean };
  readonly wording: TerminalWording;
}

/** Runs one command and prints its result. */
export async function execute(command: Command, { args, flags, wording }: Invocation) {
  const { workspace: directory, json, ...rest } = flags;
  const options = rest as never;
  const reporter = terminalReporter(wording);
  const workspaceOptions = {
    directory,
    databaseUrl: process.env.DATABASE_URL || undefined,
    reporter,
  };
  let opening: Promise<Workspace> | undefined;
  let stopped: Promise<void> | undefined;

  /** Resolves as soon as the first request is on its way. */
  async function startOpening() {
    await (await import('@dialometer/pipeline/workspace/warm-up')).warmUp(workspaceOptions);
    const { openWorkspace } = await import('@dialometer/pipeline/workspace/workspace');
    opening = openWorkspace(workspaceOptions);
    // A failure is reported when the command asks for the workspace.
    opening.catch(() => {});
  }

  async function workspace() {
    if (!opening) await startOpening();
    return opening as Promise<Workspace>;
  }

  try {
    if (command.opensWorkspace?.(options) ?? true) await startOpening();
    // The signals are heard before the result is printed, since a script may send one at once.
    const keepRunning = (stop: () => Promise<void>) => {
      stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]).then(stop);
    };
    const context = {
      args,
      workspaceOptions,
      reporter,
      workspace,
      confirm,
      keepRunning,
    };
    const result = await command.run(context, options);
    if (json) printJson(command.json?.(result) ?? result, wording);
    else print(textOfLines(command.show(result, options), wording));
    process.exitCode = command.exitCode?.(result, options);
    await stopped;
  } catch (error) {
    reportFailure(error, wording);
  } finally {
    await (await opening?.catch(() => undefined))?.close();
  }
}
