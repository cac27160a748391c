import type { Draws } from './generated.ts';

export type DrawPurpose = Draws['purpose'];
