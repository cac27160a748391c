#!/usr/bin/env node
import { reportFailure } from './output/failure.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may stop early.
process.stdout.on('error', () => process.exit());
process.on('uncaughtException', (error) => {
  reportFailure(error);
  process.exit();
});

await createProgram().parseAsync().catch(reportFailure);
