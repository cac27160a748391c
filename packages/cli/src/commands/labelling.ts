import type { Command } from '../command.ts';

export const labellingCommands: Command[] = [];
