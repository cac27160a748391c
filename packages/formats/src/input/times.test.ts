import { expect, test } from 'vitest';
import { dateOf, isLocalTime } from './times.ts';

test.each([
  '2024-02-13 09:30:00+01',
  '2024-02-13 14:00:00,000+05:30',
  'Tue Feb 13 2024 09:30:00 GMT+0100 (Central European Standard Time)',
  'Tue, 13 Feb 2024 09:30:00 +0100 (CET)',
  'Tue Feb 13 09:30:00 +0100 2024',
  'Tue Feb 13 00:30:00 PST 2024',
  '2024-02-13 16:30:00 +0800 CST',
  '2024-02-13 08:30:00 +0000 UTC',
  '2024-02-13T09:30:00+01:00[Europe/Paris]',
  '2/13/2024 3:30:00 AM -05:00',
  '2024-02-13 09:30:00 UTC+01:00',
  '2024-02-13 09:30 GMT+1',
  '2024-02-13t08:30:00z',
])('keeps the zone of %s', (text) => {
  expect([dateOf(text, () => {}), isLocalTime(text)]).toEqual(['2024-02-13T08:30:00.000Z', false]);
});

test.each(['2024-02-13 08:30', '13-Feb-2024 08:30', '13.02.2024, 08:30:00'])(
  'takes %s as UTC',
  (text) => {
    expect([dateOf(text, () => {}), isLocalTime(text)]).toEqual(['2024-02-13T08:30:00.000Z', true]);
  },
);
