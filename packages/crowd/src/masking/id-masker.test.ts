import { expect, test } from 'vitest';
import { idMasker } from './id-masker.ts';

test.each([
  '12345678-1234-4abc-9def-123456789012',
  'conv_3fa912345678901b',
  'chatcmpl-9xKq2LmZ7pQr4TvB8nW1sYd3',
  'CA5f1234567890abcdef1234567890abcd',
])('the random id %s stays whole', (id) => {
  expect(idMasker()(id)).toBe(id);
});

test.each([
  ['call-+14155550123', 'call-[phone 1]'],
  ['4111-1111-1111-1111', '[card 1]'],
  ['DE89370400440532013000', '[account 1]'],
])('the number in %s is hidden', (id, shown) => {
  expect(idMasker()(id)).toBe(shown);
});

test("the user's own patterns apply to random ids too", () => {
  const mask = idMasker({ patterns: { session: 'conv_\\w+' } });
  expect(mask('conv_3fa912345678901b')).toBe('[session]');
});
