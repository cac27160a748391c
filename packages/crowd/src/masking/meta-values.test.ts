import { expect, test } from 'vitest';
import { metaPlaceholders } from './meta-values.ts';

test.each([
  ['patient', ['Al Poe', 'Bo Li']],
  ['seen_by', ['Al Poe', 'Tunde Bakare']],
  ['behandelt', ['jane doe', 'john roe']],
  ['assignee', ['Maria', 'Tunde']],
  ['diagnosis', ['flu', 'gout']],
  ['from', ['web', 'jo@example.com']],
])('no value of the field %s is shown', (field, values) => {
  const placeholders = metaPlaceholders(field, values);
  expect(values.map((value) => placeholders.get(value)?.replace(/[a-z]+/, ''))).toEqual([
    '[ 1]',
    '[ 2]',
  ]);
});

test.each([
  ['channel', ['web', 'WhatsApp', 'Live Chat']],
  ['city', ['Sofia', 'New York', 'Paris']],
  ['restaurant', ['Joe Allen', 'Charlie Chan']],
  ['product', ['Acme Cloud', 'Zentrix Pro']],
  ['phone', ['iPhone', 'Pixel']],
  ['customer', ['new', 'returning']],
  ['topic', ['Lost Baggage', 'Order Status', 'Refund Request']],
])('the values of the field %s stay', (field, values) => {
  expect(metaPlaceholders(field, values).size).toBe(0);
});
