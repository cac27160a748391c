import { expect, test } from 'vitest';
import { idMasker, metaStandIns } from './id-masker.ts';

test.each([
  '12345678-1234-4abc-9def-123456789012',
  'conv_3fa912345678901b',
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

test.each([
  ['patient', ['Al Poe', 'Bo Li']],
  ['seen_by', ['Al Poe', 'Tunde Bakare']],
  ['behandelt', ['jane doe', 'john roe']],
  ['assignee', ['Maria', 'Tunde']],
  ['diagnosis', ['flu', 'gout']],
  ['from', ['web', 'jo@example.com']],
])('no value of the field %s is shown', (field, values) => {
  const standIns = metaStandIns(field, values);
  expect(values.map((value) => standIns.get(value)?.replace(/[a-z]+/, ''))).toEqual([
    '[ 1]',
    '[ 2]',
  ]);
});

test.each([
  ['channel', ['web', 'WhatsApp', 'Live Chat']],
  ['city', ['Sofia', 'New York', 'Paris']],
  ['customer', ['new', 'returning']],
  ['topic', ['Lost Baggage', 'Order Status', 'Refund Request']],
])('the values of the field %s stay', (field, values) => {
  expect(metaStandIns(field, values).size).toBe(0);
});
