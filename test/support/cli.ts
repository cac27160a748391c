import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { builtProgram } from '@dialometer/core/installation';

export const builtCommand = builtProgram('dialometer');

interface Target {
  readonly directory: string;
  readonly databaseUrl?: string;
  readonly cwd?: string;
}

/** Starts `dialometer` as a user would, on the given workspace and never on the user's own. */
export function startCli(target: Target, args: string[], env = {}): ChildProcessWithoutNullStreams {
  const workspace = args.includes('--workspace') ? [] : ['--workspace', target.directory];
  return spawn(process.execPath, [builtCommand, ...args, ...workspace], {
    cwd: target.cwd,
    env: { ...process.env, DATABASE_URL: target.databaseUrl ?? '', ...env },
  });
}

export async function runCli(target: Target, args: string[], env = {}) {
  const child = startCli(target, args, env);
  child.stdin.end();
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, exitCode };
}

/** The parsed `--json` output of a command that has to succeed. */
export async function cliJson(target: Target, args: string[], env = {}) {
  const { stdout, stderr, exitCode } = await runCli(target, [...args, '--json'], env);
  if (exitCode !== 0) throw new Error(`dialometer ${args.join(' ')} failed:\n${stderr}`);
  return JSON.parse(stdout);
}
