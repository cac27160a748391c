// Most of a short process's time goes to compiling, above all PostgreSQL's WebAssembly. So the
// tests run commands and database owners in processes that have run them before.

import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { builtProgram, type programs } from '@dialometer/core/installation';

/** Benchmarks and checks share these helpers, and always start processes as users do. */
export const reusesProcesses = Boolean(process.env.VITEST) && !process.env.TEST_FRESH_PROCESSES;

interface Invocation {
  readonly args: string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface Outcome {
  stdout: string;
  stderr: string;
  exitCode: number | null;
}

type Message = { stream?: 'stdout' | 'stderr'; text?: string; exitCode?: number };

/** Returns a function that runs the program in an idle process, or else in a new one. */
export function reusedProcesses(program: keyof typeof programs, execArgv: string[] = []) {
  const idle: ChildProcess[] = [];
  const start = () =>
    fork(join(import.meta.dirname, 'reused-process.js'), [builtProgram(program)], {
      execArgv,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });

  return (invocation: Invocation, onMessage = (_: unknown) => {}) =>
    new Promise<Outcome>((resolve) => {
      const child = idle.pop() ?? start();
      const output = { stdout: '', stderr: '' };
      function finish(exitCode: number | null) {
        child.removeAllListeners('message').off('close', finish);
        if (child.connected) idle.push(child);
        resolve({ ...output, exitCode });
      }
      child.on('close', finish).on('message', (message: Message) => {
        if (message.stream) output[message.stream] += message.text;
        else if (message.exitCode === undefined) onMessage(message);
        else finish(message.exitCode);
      });
      child.send(invocation);
    });
}
