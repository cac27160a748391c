import type { Command } from '../command.ts';

export const batchCommands: Command[] = [];
