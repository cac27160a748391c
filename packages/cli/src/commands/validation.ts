import type { Command } from '../command.ts';

export const validationCommands: Command[] = [];
