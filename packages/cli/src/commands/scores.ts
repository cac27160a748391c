import type { Command } from '../command.ts';

export const scoreCommands: Command[] = [];
