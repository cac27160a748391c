export type { Markup } from '@dialometer/core/html';
