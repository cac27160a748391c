import type { Command } from '../command.ts';

export const reportCommands: Command[] = [];
