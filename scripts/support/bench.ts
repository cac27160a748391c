// What the benchmarks and checks share.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '@dialometer/cli/output/table';
import { percent } from '@dialometer/core/phrases';
import { mean } from '@dialometer/stats/mean';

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
