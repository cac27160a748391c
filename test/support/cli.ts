import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { builtProgram } from '@dialometer/core/installation';
import { type Outcome, reusedProcesses, reusesProcesses } from './reused-processes.ts';

export const builtCommand = builtProgram('dialometer');

interface Target {
  readonly directory: string;
  readonly databaseUrl?: string;
  readonly cwd?: string;
}

/** On the given workspace, and never on the user's own. */
function invocation({ directory, databaseUrl = '', cwd }: Target, args: string[], env: object) {
  return {
    args: args.includes('--workspace') ? args : [...args, '--workspace', directory],
    cwd: cwd ?? process.cwd(),
    env: { ...process.env, DATABASE_URL: databaseUrl, ...env },
  };
}

/** Starts `dialometer` as a user would. */
export function startCli(target: Target, args: string[], env = {}): ChildProcessWithoutNullStreams {
  const { args: allArgs, ...options } = invocation(target, args, env);
  return spawn(process.execPath, [builtCommand, ...allArgs], options);
}

export async function runCliInNewProcess(target: Target, args: string[], env = {}) {
  const child = startCli(target, args, env);
  child.stdin.end();
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, exitCode };
}

const runCommand = reusedProcesses('dialometer');

export function runCli(target: Target, args: string[], env = {}): Promise<Outcome> {
  return reusesProcesses
    ? runCommand(invocation(target, args, env))
    : runCliInNewProcess(target, args, env);
}

/** The parsed `--json` output of a command that has to succeed. */
export async function cliJson(target: Target, args: string[], env = {}) {
  const { stdout, stderr, exitCode } = await runCli(target, [...args, '--json'], env);
  if (exitCode !== 0) throw new Error(`dialometer ${args.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout);
}
