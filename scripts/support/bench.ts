// What the benchmarks and checks share.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '@dialometer/cli/output/table';
import { percent } from '@dialometer/core/phrases';
import { hasInterval } from '@dialometer/pipeline/report/ranking';
import type { Figure } from '@dialometer/pipeline/scores/system-scores';
import { mean } from '@dialometer/stats/mean';

/** The script's first argument. */
export function dataFolderIn([folder]: readonly string[]): string {
  if (folder) return folder;
  throw new Error('Give the data folder. The top of the script shows its usage.');
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** A figure without an interval counts as a miss. */
export function covers(figure: Figure, truth: number): boolean {
  return hasInterval(figure) && figure.low <= truth && truth <= figure.high;
}

export function printTable(...args: Parameters<typeof table>): void {
  console.log(`${table(...args).join('\n')}\n`);
}

export function rateOf(events: readonly boolean[]): string {
  return percent(mean(events.map(Number)), 1);
}

/** The caller removes it. */
export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'dialometer-bench-'));
}

export function cpuTimed<Result>(work: () => Result): { result: Result; seconds: number } {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}
