#!/usr/bin/env node
import { describeFailure } from './failure.ts';
import { createProgram } from './program.ts';
import { printAside } from './terminal.ts';

function fail(error: unknown): void {
  printAside(describeFailure(error));
  if (process.env.DIALOMETER_DEBUG) console.error(error);
  process.exitCode = 1;
}

// A reader such as `head` may stop early.
process.stdout.on('error', () => process.exit());
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

await createProgram().parseAsync().catch(fail);
