import { describe, expect, it } from 'vitest';
import { createMasker } from './masker.ts';
import { shownDialog } from './shown-turns.ts';

/** Turns are the user's and the assistant's by turns, unless they say otherwise. */
function shown(turns, masker = createMasker()) {
  const whole = turns.map((turn, index) =>
    typeof turn === 'string' ? { speaker: index % 2 ? 'system' : 'user', text: turn } : turn,
  );
  return shownDialog({ turns: whole }, masker).turns.map(({ text }) => text);
}
const mask = (text, masker?) => shown([text], masker)[0];
const tool = (payload, name = 'lookup') => ({
  speaker: 'tool',
  text: typeof payload === 'string' ? payload : JSON.stringify(payload),
  tool: { name, phase: 'result' },
});

describe('built-in masking', () => {
  it.each([
    ["write to jo.o'neil+bus@mail.example.co.uk.", 'write to [email 1].'],
    ['müller@bücher.example, please', '[email 1], please'],
    ['GET /users?mail=jo%40example.com', 'GET /users?mail=[email 1]'],
    ['it is jo dot smith at example dot com thanks', 'it is [email 1] thanks'],
    ['jo [at] example.org', '[email 1]'],
    ['call (412) 555-0134 now', 'call [phone 1] now'],
    ['call +44 20 7946 0958.', 'call [phone 1].'],
    ['412.555.0134 or 555-0134', '[phone 1] or [phone 2]'],
    ['06.12.34.56.78', '[phone 1]'],
    ['12.34.56.78.90', '[phone 1]'],
    ['ring 01223 356 354 at 10:30', 'ring [phone 1] at 10:30'],
    ['ring 01223356354 10:30', 'ring [number 1] 10:30'],
    ['(see 412-555-0134)', '(see [phone 1])'],
    ['٠١٢٣٤٥٦٧٨٩', '[number 1]'],
    ['4, 1, 2, 5, 5, 5, 0, 1, 3, 4 yes', '[phone 1] yes'],
    ['four one two five five five oh one three four yes', '[number 1] yes'],
    ['4111 1111 1111 1111, and 3782-822463-10005', '[card 1], and [card 2]'],
    ['the card ending in 4242', 'the card ending in [card 1]'],
    ['my PIN is 9876', 'my PIN is [card 1]'],
    ['DE89 3704 0044 0532 0130 00 from me', '[account 1] from me'],
    ['GB29 NWBK 6016 1331 9268 19', '[account 1]'],
    ['pay GB29NWBK60161331926819 now', 'pay [account 1] now'],
    ['my account number is AB-12345.', 'my account number is [account 1].'],
    ['sort code 20-00-00', 'sort code [account 1]'],
    ['it is 412 five five five 0134', 'it is [number 1]'],
    ['four one two uh five five five, um, zero one thirty-four', '[number 1]'],
    ['oh seven seven double oh nine hundred one two three', '[number 1]'],
    ['forty-one eleven, eleven eleven, eleven eleven, eleven eleven', '[number 1]'],
    ['412, 555, 0134 and 4111, 1111, 1111, 1111', '[phone 1] and [card 1]'],
    ['the last four digits are 4242', 'the last four digits are [card 1]'],
    ['card ending in four two four two', 'card ending in [card 1]'],
    ["my account number, it's 552190", "my account number, it's [account 1]"],
    ['jo.smith at gmail.com or jo@example dot com', '[email 1] or [email 2]'],
    ['account 12345678 USD, $5 412 555 0134', 'account [account 1] USD, $5 [phone 1]'],
    ['it is j o e at example dot com', 'it is [email 1]'],
    [
      '{"account_id": "88213", "tel":"\\n4125550134"}',
      '{"account_id": "[account 1]", "tel":"[phone 1]"}',
    ],
    [
      'Cancel 48213377 but keep 48213378, not 48213377',
      'Cancel [number 1] but keep [number 2], not [number 1]',
    ],
    ['+44 20 7946 0958 or 020 7946 0958', '[phone 1] or [phone 1]'],
    [
      'ending in **4242**, or one that ends in 7447',
      'ending in **[card 1]**, or one that ends in [card 2]',
    ],
    [
      '****4242, •••• 1881 and XXXX-XXXX-XXXX-0005',
      '****[card 1], •••• [card 2] and XXXX-XXXX-XXXX-[card 3]',
    ],
    ['the CVV on the back is 737', 'the CVV on the back is [card 1]'],
    ['4111,1111,1111,1111', '[card 1]'],
    ['jane.doe @gmail.com or jane.doe@ gmail.com', '[email 1] or [email 1]'],
    ['我的邮箱是jane@example.com请发给我', '我的邮箱是[email 1]请发给我'],
    ['メールはjo@example.jpです', 'メールは[email 1]です'],
    ['use sk-proj-abc123def456ghi789 or AKIAIOSFODNN7EXAMPLE.', 'use [secret 1] or [secret 2].'],
    ['Authorization: Bearer abc123.def-456', 'Authorization: Bearer [secret 1]'],
    ['it is wJalrXUtnFEMI7K7MDeNGbPx4fiCY9z3Qw', 'it is [secret 1]'],
    ['my password is hunter2, so try hunter2', 'my password is [secret 1], so try [secret 1]'],
    ['the password for my router is swordfish.', 'the password for my router is [secret 1].'],
    ['export OPENAI_API_KEY=abcDEF1234567890abc now', 'export OPENAI_API_KEY=[secret 1] now'],
    ["Hi it's Priya Raman, about my order", "Hi it's [name 1] [name 2], about my order"],
    [
      'On my booking, use one certificate for Aarav and another for Evelyn',
      'On my booking, use one certificate for [name 1] and another for [name 2]',
    ],
    ['DB_PASSWORD=s3cret!x', 'DB_PASSWORD=[secret 1]'],
    ['see postgres://app:pw@db.internal:5432/shop.', 'see [secret 1].'],
    [
      '-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY----- ok',
      '[secret 1] ok',
    ],
    ['the verification code is 482913', 'the verification code is [secret 1]'],
    ['my passport number is X1234567', 'my passport number is [id 1]'],
    ['My name is Priya Raman and I need help', 'My name is [name 1] [name 2] and I need help'],
    ['my name is jared, hello', 'my name is [name 1], hello'],
    ["Hi, I'm José. My wife Anna is ill", "Hi, I'm [name 1]. My wife [name 2] is ill"],
    ['Add Maria de la Cruz to my booking', 'Add [name 1] de la [name 2] to my booking'],
    ['My appointment with Dr. Okafor', 'My appointment with Dr. [name 1]'],
    ['Ich heiße Jürgen Müller', 'Ich heiße [name 1] [name 2]'],
    ['我叫王小明，谢谢', '我叫[name 1]，谢谢'],
    [
      'to 825 Laurel Lane, Suite 5, Houston, TX 77243',
      'to [address 1], [address 2], Houston, TX [address 3]',
    ],
    ['i live at 12 oak drive', 'i live at [address 1]'],
    ['221B Baker Street, London NW1 6XE', '[address 1], London [address 2]'],
    ['Hauptstraße 5 or 10 rue de Rivoli', '[address 1] or [address 2]'],
    [
      'I was born on 3 May 1984, and fly on 3 May 2025',
      'I was born on [birth date 1], and fly on 3 May 2025',
    ],
    ['a date of birth of April 12, 2001', 'a date of birth of [birth date 1]'],
    ['Please tell John Smith that I called', 'Please tell [name 1] [name 2] that I called'],
    ['Book a hotel for Emily Carter', 'Book a hotel for [name 1] [name 2]'],
    ['Flat 3, 27 Rosebery Gardens', '[address 1], [address 2]'],
    ['my password is "blue moon 7"', 'my password is "[secret 1]"'],
    ['Transfer $200 to Chidi Okonkwo', 'Transfer $200 to [name 1] [name 2]'],
    ['Jane Doe, jane@example.com', '[name 1] [name 2], [email 1]'],
    ['jane\\_doe&#64;example.com, \\*\\*\\*\\*4242', '[email 1], \\*\\*\\*\\*[card 1]'],
    ['DOB: 05/03/1984', 'DOB: [birth date 1]'],
    [
      'I was diagnosed with lupus last year, and I take metformin',
      'I was diagnosed with [health 1] last year, and I take [health 2]',
    ],
    ['it is\n412\n555\n0134', 'it is\n[phone 1]'],
    ['forty-one twenty-five fifty-five ten thirty-four', '[number 1]'],
    ['es seis uno dos tres cuatro cinco seis siete ocho', 'es [number 1]'],
    ['four one two five five five oh one three four is 412 555 0134', '[phone 1] is [phone 1]'],
    ['call 36 38 40 42', 'call [phone 1]'],
    ['```\npay("4111111111111111")\n```', '```\npay("[card 1]")\n```'],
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
    'Sizes 36 38 40 42',
    'We have 36 38 40 42, since 1999 2004 2011',
    'Rp 1.500.000, or 2.750.000 in all',
    '12.03.25 - 15.03.25',
    '3.14159265',
    '(1859 - 140) * 2',
    'On my booking, passenger DF89BM wants Azure AD',
    'On my booking, a ticket for Paris, a seat for Friday and one for Economy',
    'client_secret = "YOUR_CLIENT_SECRET"',
    'commit 3f2a1234567bc and 550e8400-e29b-41d4-a716-446655440000',
    '1234 * 5678 = 7006652',
    '```js\nconst day = 86400000;\nseed(12345678)\n```',
    'set `timeout=86400000` or MAX = 2147483647',
    'version 10.0.19045.3803 has 12345678 users',
    'I love Tom Hanks in Saving Private Ryan, and Mrs. Doubtfire',
    'Barack Obama was born on August 4, 1961 in Honolulu',
    'Book a table at Gordon Ramsay in San Antonio',
    'Have you seen 21 Jump Street or 10 Cloverfield Lane?',
    "I'm Canadian, I'm Sorry, and this is Paris",
    'It is a 5 minute drive, 2 blocks down the road',
    'My password is incorrect. The password is expired, so reset the password to continue',
    'password = os.environ["PW"]',
    'the season ending in 2019',
    'getUserAccountDetailsByIdentifierV2',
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
    '{"name":"',
    'a:',
    '[',
    '\\',
    '"dob":"',
    'Jo ',
    'my name is Jo ',
    '1 Oak ',
    '<think>',
    '`',
    'password is ',
    'sk-',
    '1\n',
    'é',
    '我',
    ' ',
  ])('gets through a long run of %j', (piece) => {
    // A pattern that backtracks over the whole run would outlast the test's time limit.
    expect(mask(`${piece.repeat(100_000 / piece.length)}; x@example.com`)).toMatch(/\[email \d]$/);
  });
});

describe('a whole dialog', () => {
  it('hides what a tool holds wherever the dialog has it, however it is spelled', () => {
    const customer = {
      name: { first_name: 'Will', last_name: 'McKay' },
      address: { address1: '825 The Oaks', city: 'Houston' },
      dob: '1950-06-24',
      card: { brand: 'visa', last_four: '7447' },
    };
    expect(
      shown([
        'will mckay here (will_mckay_72), June 24th, 1950. I will pay $7447 with 7447',
        tool(customer),
        'MCKAY, 24/06/1950, at 825 the oaks in Houston',
      ]),
    ).toEqual([
      '[name 1] [name 2] here ([name 1]_[name 2]_72), [birth date 1]. I will pay $7447 with [card 1]',
      '{"name":{"first_name":"[name 1]","last_name":"[name 2]"},"address":{"address1":"[address 1]","city":"Houston"},"dob":"[birth date 1]","card":{"brand":"visa","last_four":"[card 1]"}}',
      '[name 2], [birth date 1], at [address 1] in Houston',
    ]);
  });

  it.each([
    '{"customerName": "Zo\\u00eb Okafor"}',
    JSON.stringify({ body: JSON.stringify({ full_name: 'Zoë Okafor' }) }),
    "{'patient': 'Zoë Okafor', 'age': 4",
    '<guest><LastName>Okafor</LastName><FirstName>Zoë</FirstName></guest>',
    '{"passengers": ["Al Poe", "Zoë Okafor"]}',
    '{"name": [{"family": "Okafor", "given": ["Zoë"]}]}',
    '{"results": [{"name": "Zoë Okafor", "email": null}]}',
    '{"title": "Ms", "name": "Zoë Okafor", "item": "shoes", "price": 40}',
    '{"hotel_booking": {"name": "Zoë Okafor"}}',
    'status: open\nname: Zoë Okafor',
    'find(first_name="Zoë", last_name="Okafor")',
  ])('reads the fields of %s', (payload) => {
    expect(shown([tool(payload), 'zoe OKAFOR']).join()).not.toMatch(/zo[eë\\]|okafor/i);
  });

  it.each([
    { name: 'Golden Wok', city: 'Paris', cuisine: 'Chinese' },
    { movies: [{ name: 'Annie Hall', cast: [{ name: 'Diane Keaton' }] }] },
    { name: 'Zentrix Pro', price: 40 },
    { name: 'get_weather', customer: 'premium', next_page_token: 'abc' },
  ])('leaves %j alone', (payload) => {
    expect(shown([tool(payload)])).toEqual([JSON.stringify(payload)]);
  });

  it.each([
    ['What is your full name?', 'Sure, Tunde Bakare.', 'Sure, [name 1] [name 2].'],
    ['And your date of birth?', '3/5/84', '[birth date 1]'],
    ['Please enter your PIN.', 'It is 4821', 'It is [card 1]'],
    ['What is your password?', 'tr0ub4dor', '[secret 1]'],
    ['What is your zip code?', '77243', '[address 1]'],
    ['How many would you like?', '250', '250'],
  ])('takes the answer to %j for what was asked', (question, answer, masked) => {
    expect(shown(['Hello', question, answer])[2]).toBe(masked);
  });

  it('hides a number that is given over several turns', () => {
    expect(
      shown(['Hello', 'Your phone number?', '412', 'Yes', '555', 'OK', '0134', '412 it is']),
    ).toEqual([
      'Hello',
      'Your phone number?',
      '[number 1]',
      'Yes',
      '[number 2]',
      'OK',
      '[number 3]',
      '[number 1] it is',
    ]);
  });

  it('leaves the answer to a calculation', () => {
    const turns = [
      'What is 1234 * 5678?',
      tool('7006652'),
      { speaker: 'system', text: 'It is 7006652.' },
    ];
    expect(shown(turns).slice(1)).toEqual(['7006652', 'It is 7006652.']);
  });

  it('hides what its metadata and its instructions hold', () => {
    const dialog = {
      user: 'u-9x',
      meta: { seen: 'Al Poe' },
      turns: [
        {
          speaker: 'instruction',
          text: 'You are Zed, an assistant on nova-2.\nCustomer name: Ngozi',
        },
        { speaker: 'system', text: 'Zed found Poe, Ngozi and u-9x.' },
      ],
    };
    const masker = createMasker({}, ['nova-2']);
    const texts = (options) => shownDialog(dialog, masker, options).turns.map(({ text }) => text);
    expect(texts({})).toEqual(['[assistant] found [name 1], [name 2] and [id 1].']);
    expect(texts({ instructions: true })[0]).toBe(
      'You are [assistant], an assistant on [assistant].\nCustomer name: [name 1]',
    );
  });

  it.each([
    ['<think>They lie.\n</think>\nHello', ['Hello']],
    ['They lie.</think>Hello', ['Hello']],
    ['Hello<thinking>They l', ['Hello']],
    ['<think>They lie.</think>', []],
  ])('drops the reasoning in %j', (text, rest) => {
    expect(shown(['What is <think>?', text])).toEqual(['What is <think>?', ...rest]);
  });

  it('hides a system that is named by an ordinary word only where that is a name', () => {
    const masker = createMasker({}, ['billing', 'green']);
    expect(
      shown(['my billing address is green', 'I am the billing bot. Billing is monthly.'], masker),
    ).toEqual(['my billing address is green', 'I am the [assistant] bot. Billing is monthly.']);
  });

  it.each([
    [{ user: 'guest' }, 'one guest'],
    [{ user: '100' }, '100 ml'],
    [{ meta: { film: 'Annie Hall', email: 'sent' } }, 'I sent Annie Hall'],
  ])('does not take %j for private words', (about, text) => {
    const dialog = { ...about, turns: [{ speaker: 'user', text }] };
    expect(shownDialog(dialog, createMasker()).hidden).toEqual([]);
  });

  it('hides what an assistant calls itself', () => {
    expect(shown(['Is Aria there?', "I'm Aria, a model trained by Acme."])).toEqual([
      'Is [assistant] there?',
      "I'm [assistant], a model trained by [assistant].",
    ]);
  });
});

describe('settings', () => {
  it('adds the user’s patterns, and hides all of two matches that overlap', () => {
    const own = createMasker({ patterns: { booking: 'BK-\\d{3}', maybe: 'z*' } });
    expect(mask('bk-123 and BK-4125550134', own)).toBe('[booking 1] and [booking 2]');
    expect(mask('bk-123 or BK-123', own)).toBe('[booking] or [booking]');
  });

  it('can do without the built-in patterns', () => {
    expect(mask('jo@example.com', createMasker({ builtIn: false }))).toBe('jo@example.com');
  });

  it('names a pattern that is not a regular expression', () => {
    expect(() => createMasker({ patterns: { order: '(' } })).toThrow(/masking\.patterns\.order/);
  });
});

describe('what a rater is shown', () => {
  const forRaters = createMasker({}, ['nova-2', 'Aria (beta)', 'v1', 'new', 'A', '7']);

  it('hides the names of systems, but not ordinary words that serve as names', () => {
    expect(
      mask('I am Nova 2, once aria (beta). {"m":"x\\nv1"} A new 7 supernova-2', forRaters),
    ).toBe('I am [assistant], once [assistant]. {"m":"x\\n[assistant]"} A new 7 supernova-2');
  });

  it('drops instructions and annotations, and masks tool turns', () => {
    const { turns } = shownDialog(
      {
        turns: [
          { speaker: 'instruction', text: 'You are helpful.' },
          { speaker: 'user', text: 'Hi\u0007', confidence: 0.4, voice: 'tts' },
          { speaker: 'tool', text: '{"to":"jo@example.com"}', tool: { name: 'nova_2_mail' } },
        ],
      },
      forRaters,
    );
    expect(turns).toEqual([
      { speaker: 'user', text: 'Hi\uFFFD' },
      { speaker: 'tool', text: '{"to":"[email 1]"}', tool: { name: '[assistant]_mail' } },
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
      shownDialog({ turns }, forRaters, { relay }).turns.flatMap(({ audio }) => audio ?? []);
    expect(addresses()).toEqual(['https://example.com/a.wav']);
    expect(addresses((index) => `relay/${index}`)).toEqual([
      'https://example.com/a.wav',
      'relay/1',
    ]);
  });
});
