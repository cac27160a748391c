#!/usr/bin/env node
import { describeFailure } from './output/failure.ts';
import { printAside } from './output/terminal.ts';
import { createProgram } from './program.ts';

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
