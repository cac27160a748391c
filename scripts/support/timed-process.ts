import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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

/** Runs Node with the arguments, and throws if it fails. */
export function timeNode(args: readonly string[], env: NodeJS.ProcessEnv = {}): Measurement {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-peaks-'));
  const PEAKS = join(folder, 'kilobytes');
  const NODE_OPTIONS = `--import "data:text/javascript,${encodeURIComponent(NOTE_PEAK)}"`;
  const start = performance.now();
  execFileSync(process.execPath, args, {
    env: { ...process.env, ...env, PEAKS, NODE_OPTIONS },
    stdio: 'pipe',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  const megabytes = sumOf(readFileSync(PEAKS, 'utf8').split(' '), Number) / 1024;
  rmSync(folder, { recursive: true });
  return { seconds, megabytes };
}
