// The Python peers run only in benchmarks, from a scratch environment.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '@dialometer/core/installation';

const environment = process.env.PEERS_ENV ?? join(tmpdir(), 'dialometer-peers');
const python = join(environment, 'bin', 'python');

/** Installs packages from PyPI, unless the environment has them. */
export function installPeers(packages: readonly string[]): void {
  if (!existsSync(python)) execFileSync('python3', ['-m', 'venv', environment]);
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', ...packages], {
    stdio: ['ignore', 2, 2],
  });
}

/** The program and arguments that run a script in scripts/peers/. */
export function peerCommand(script: string, args: readonly string[]): [string, string[]] {
  return [python, [join(packageRoot, 'scripts', 'peers', script), ...args]];
}

/** Runs a script in scripts/peers/ and parses the JSON on its last line of output. */
export function runPeer<Result>(script: string, args: readonly string[]): Result {
  // These two, where set, hold NumPy to a slower kernel.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...env } = process.env;
  const output = execFileSync(...peerCommand(script, args), {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return JSON.parse(output.trim().split('\n').at(-1)!);
}
