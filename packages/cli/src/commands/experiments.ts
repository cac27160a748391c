import type { Command } from '../command.ts';

export const experimentCommands: Command[] = [];
