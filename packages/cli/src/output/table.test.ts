import { expect, test } from 'vitest';
import { table } from './table.ts';

test('cells are measured by their width on screen', () => {
  const rows = [
    ['客服助手', 1],
    ['cafe\u0301', 20],
    ['👍', 3],
  ];
  expect(table(['System', 'n'], rows)).toEqual([
    'System     n',
    '────────  ──',
    '客服助手   1',
    'cafe\u0301      20',
    '👍         3',
  ]);
});
