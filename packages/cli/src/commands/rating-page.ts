import type { Command } from '../command.ts';

export const ratingPageCommands: Command[] = [];
