import { parseHTML } from 'linkedom';
import { describe, expect, it } from 'vitest';
import { directionOf } from './direction.ts';
import { transcript } from './transcript.ts';

function shown(...turns) {
  const { document } = parseHTML(`${transcript(turns)}`);
  return (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent);
}

const call = (name, text) => ({ speaker: 'tool', text, tool: { name, phase: 'call' } });
const result = (name, text, failed) => ({
  speaker: 'tool',
  text,
  tool: { name, phase: 'result', failed },
});

describe('Markdown', () => {
  it('hides nothing that looks like a link', () => {
    const text =
      '[phone 1]: mine\n\n[name 1](mobile), <https://a.example> ![a cat](https://a.example/cat)';
    expect(shown({ speaker: 'system', text })('.prose p')).toEqual([
      '[phone 1]: mine',
      'name 1 (mobile), https://a.example Image: a cat',
    ]);
  });

  it('leaves what people typed as it is', () => {
    expect(shown({ speaker: 'user', text: '# 2*3*4' })('p')).toEqual(['# 2*3*4']);
  });
});

describe('tool turns', () => {
  it('pairs calls made at once with their results', () => {
    const texts = shown(
      ...[call('a', 'a1'), call('b', 'b1'), call('a', 'a2')],
      ...[result('b', 'B1', true), result('a', 'A1'), result(undefined, 'A2'), result('c', 'C')],
    );
    expect(texts('pre')).toEqual(['a1', 'A1', 'b1', 'B1', 'a2', 'A2', 'C']);
    expect(texts('.failed summary')).toEqual(['Tool b Failed']);
  });

  it('lays out JSON with every digit, and with stand-ins for numbers', () => {
    const json =
      '{"id": 12345678901234567890, "price": 12.50, "card": [number 1], "note": "\\"7\\""}';
    expect(shown(call('pay', json))('dd')).toEqual([
      '12345678901234567890',
      '12.50',
      '[number 1]',
      '"7"',
    ]);
  });

  it.each(['{"cut": "of', '['.repeat(1e5) + ']'.repeat(1e5), `"${'a\\"'.repeat(1e5)}`])(
    'shows what it cannot lay out as it is (%#)',
    (text) => expect(shown(call('f', text))('pre')).toEqual([text]),
  );
});

it.each([
  ['[name 1] مرحبا', 'rtl'],
  ['iPhone שלי לא עובד', 'rtl'],
  ['The word مرحبا means hello', 'ltr'],
  ['[phone 1]', 'ltr'],
])('"%s" runs %s', (text, direction) => expect(directionOf(text)).toBe(direction));
