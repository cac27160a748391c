import { expect, test } from 'vitest';
import { Spool } from './spool.ts';

test('gives each partition back in order, from the file and from memory', () => {
  const spool = new Spool<string>(40);
  const items = Array.from({ length: 50 }, (_, index) => `é\n${index}`);
  for (const [index, item] of items.entries()) spool.add(item, index % 2);
  expect([...spool.items(1)]).toEqual(items.filter((_, index) => index % 2 === 1));
  expect([...spool.items(0)]).toEqual(items.filter((_, index) => index % 2 === 0));
  spool.close();
});
