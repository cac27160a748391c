import { type ChildProcess, execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sumOf } from '@dialometer/core/collections';

export interface Measurement {
  readonly seconds: number;
  /** The sum of the peaks of every Node process that took part: the embedded database is one. */
  readonly megabytes: number;
}

const NOTE_PEAK = `
  import { appendFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => appendFileSync(process.env.PEAKS, process.resourceUsage().maxRSS + ' '));`;

function startMeasuring(env: NodeJS.ProcessEnv) {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-peaks-'));
  const PEAKS = join(folder, 'kilobytes');
  const NODE_OPTIONS = `--import "data:text/javascript,${encodeURIComponent(NOTE_PEAK)}"`;
  const start = performance.now();
  return {
    options: { env: { ...process.env, ...env, PEAKS, NODE_OPTIONS }, maxBuffer: 2 ** 30 },
    finish(): Measurement {
      const seconds = (performance.now() - start) / 1000;
      const megabytes = sumOf(readFileSync(PEAKS, 'utf8').split(' '), Number) / 1024;
      rmSync(folder, { recursive: true });
      return { seconds, megabytes };
    },
  };
}

/** Runs Node with the arguments, and throws if it fails. */
export function timeNode(args: readonly string[], env: NodeJS.ProcessEnv = {}): Measurement {
  const { options, finish } = startMeasuring(env);
  execFileSync(process.execPath, args, { ...options, stdio: 'pipe' });
  return finish();
}

/**
 * Leaves this process free to answer as a stand-in, and returns a failure's message. A command that
 * keeps running is stopped once `drive` is done with it.
 */
export async function timeNodeInBackground(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  drive?: (child: ChildProcess) => Promise<void>,
) {
  const { options, finish } = startMeasuring(env);
  const ended = promisify(execFile)(process.execPath, args, options);
  const [failure] = await Promise.all([
    ended.then(
      () => undefined,
      (error: Error) => error.message,
    ),
    drive?.(ended.child).finally(() => ended.child.kill()),
  ]);
  return { ...finish(), failure };
}
