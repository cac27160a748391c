import type { Command } from '../command.ts';

export const exportCommands: Command[] = [];
