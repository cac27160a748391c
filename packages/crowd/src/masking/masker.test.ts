import { describe, expect, it } from 'vitest';
import { createMasker } from './masker.ts';
import { shownTurns } from './shown-turns.ts';

const mask = createMasker();

describe('built-in masking', () => {
  it.each([
    ["write to jo.o'neil+bus@mail.example.co.uk.", 'write to [email].'],
    ['müller@bücher.example, please', '[email], please'],
    ['GET /users?mail=jo%40example.com', 'GET /users?mail=[email]'],
    ['it is jo dot smith at example dot com thanks', 'it is [email] thanks'],
    ['jo [at] example.org', '[email]'],
    ['call (412) 555-0134 now', 'call [phone] now'],
    ['call +44 20 7946 0958.', 'call [phone].'],
    ['412.555.0134 or 555-0134', '[phone] or [phone]'],
    ['06.12.34.56.78', '[phone]'],
    ['12.34.56.78.90', '[phone]'],
    ['ring 01223 356 354 at 10:30', 'ring [phone] at 10:30'],
    ['ring 01223356354 10:30', 'ring [number] 10:30'],
    ['(see 412-555-0134)', '(see [phone])'],
    ['٠١٢٣٤٥٦٧٨٩', '[number]'],
    ['4, 1, 2, 5, 5, 5, 0, 1, 3, 4 yes', '[phone] yes'],
    ['four one two five five five oh one three four yes', '[number] yes'],
    ['4111 1111 1111 1111, and 3782-822463-10005', '[card], and [card]'],
    ['the card ending in 4242', 'the card ending in [card]'],
    ['my PIN is 9876', 'my PIN is [card]'],
    ['DE89 3704 0044 0532 0130 00 from me', '[account] from me'],
    ['GB29 NWBK 6016 1331 9268 19', '[account]'],
    ['pay GB29NWBK60161331926819 now', 'pay [account] now'],
    ['my account number is AB-12345.', 'my account number is [account].'],
    ['sort code 20-00-00', 'sort code [account]'],
    ['it is 412 five five five 0134', 'it is [number]'],
    ['four one two uh five five five, um, zero one thirty-four', '[number]'],
    ['oh seven seven double oh nine hundred one two three', '[number]'],
    ['forty-one eleven, eleven eleven, eleven eleven, eleven eleven', '[number]'],
    ['412, 555, 0134 and 4111, 1111, 1111, 1111', '[phone] and [card]'],
    ['the last four digits are 4242', 'the last four digits are [card]'],
    ['card ending in four two four two', 'card ending in [card]'],
    ["my account number, it's 552190", "my account number, it's [account]"],
    ['jo.smith at gmail.com or jo@example dot com', '[email] or [email]'],
    ['account 12345678 USD, $5 412 555 0134', 'account [account] USD, $5 [phone]'],
    ['it is j o e at example dot com', 'it is [email]'],
    [
      '{"account_id": "88213", "tel":"\\n4125550134"}',
      '{"account_id": "[account]", "tel":"\\n[number]"}',
    ],
  ])('hides the private part of %j', (text, masked) => {
    expect(mask(text)).toBe(masked);
  });

  it.each([
    'The 61A leaves at 10:45, 11:05 and 11:25.',
    'Buses at 10:15 10:30 10:45 11:00',
    'on 2024-03-15 or 15.03.2024, from 09:00-17:30',
    '2024-03-15T10:30:00Z',
    'It costs $1,234,567.89 or 12345.50 in the 2023-2024 season.',
    'Blade Runner 2049 (2017)',
    'one ticket for two people at six',
    'meet me @ the station at noon',
    'my account is locked, and the card is new',
    'train TR1234 to CB2 1UF',
    'Order 123456 12/03/24, due March 3 2024 10 am, valid 03/2024 - 04/2025',
    '12/03/24 - 15/03/24, open 0900-1700',
    '1000-2000 dollars, ¥1500000, USD 1250000 or 1.234.567,00',
    'Visa 129.99, and credit my account 250 dollars',
    'Items:\n1. 100\n2. 200',
    'at seven oh five, seven twenty, eight oh five',
    'two hundred forty nine ninety nine in twenty twenty four',
    'look at example.com',
  ])('leaves %j alone', (text) => {
    expect(mask(text)).toBe(text);
  });

  it.each([
    'a',
    '1',
    '1 ',
    '1.',
    '1,',
    'a@',
    'a.',
    'a at ',
    'a ',
    'one ',
    'forty one, ',
    'card ',
    '(',
  ])('gets through a long run of %j', (piece) => {
    // A pattern that backtracks over the whole run would outlast the test's time limit.
    expect(mask(`${piece.repeat(300_000 / piece.length)} x@example.com`)).toMatch(/\[email]$/);
  });
});

describe('settings', () => {
  it('adds the user’s patterns, and hides all of two matches that overlap', () => {
    const own = createMasker({ patterns: { booking: 'BK-\\d{3}', maybe: 'z*' } });
    expect(own('bk-123 and BK-4125550134')).toBe('[booking] and [booking]');
  });

  it('can do without the built-in patterns', () => {
    expect(createMasker({ builtIn: false })('jo@example.com')).toBe('jo@example.com');
  });

  it('names a pattern that is not a regular expression', () => {
    expect(() => createMasker({ patterns: { order: '(' } })).toThrow(/masking\.patterns\.order/);
  });
});

describe('what a rater is shown', () => {
  const forRaters = createMasker({}, ['nova-2', 'Aria (beta)', 'v1', 'new', 'A', '7']);

  it('hides the names of systems, but not ordinary words that serve as names', () => {
    expect(forRaters('I am Nova 2, once aria (beta). {"m":"x\\nv1"} A new 7 supernova-2')).toBe(
      'I am [assistant], once [assistant]. {"m":"x\\n[assistant]"} A new 7 supernova-2',
    );
  });

  it('drops instructions and annotations, and masks tool turns', () => {
    const turns = shownTurns(
      [
        { speaker: 'instruction', text: 'You are helpful.' },
        { speaker: 'user', text: 'Hi\u0007', confidence: 0.4, voice: 'tts' },
        { speaker: 'tool', text: '{"to":"jo@example.com"}', tool: { name: 'nova_2_mail' } },
      ],
      forRaters,
    );
    expect(turns).toEqual([
      { speaker: 'user', text: 'Hi\uFFFD' },
      { speaker: 'tool', text: '{"to":"[email]"}', tool: { name: '[assistant]_mail' } },
    ]);
  });

  it('gives out a recording only if neither its words nor its address tell anything', () => {
    const turns = [
      ['Hello', 'https://example.com/a.wav'],
      ['Hello', 'https://example.com/nova-2/b.wav'],
      ['It is 412 555 0134', 'https://example.com/c.wav#t=0'],
      ['Thanks', 'https://example.com/c.wav#t=9'],
      ['Bye', 'javascript:alert(1)'],
    ].map(([text, audio]) => ({ speaker: 'user' as const, text: text!, audio }));
    const addresses = (relay?: (index: number) => string) =>
      shownTurns(turns, forRaters, relay).flatMap(({ audio }) => audio ?? []);
    expect(addresses()).toEqual(['https://example.com/a.wav']);
    expect(addresses((index) => `relay/${index}`)).toEqual([
      'https://example.com/a.wav',
      'relay/1',
    ]);
  });
});
