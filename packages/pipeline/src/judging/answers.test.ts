import { describe, expect, it } from 'vitest';
import { judgementOf } from './answers.ts';
import { endpointAt, keyFor } from './endpoint.ts';

const scale = (id: string, values: (number | string)[]) => ({
  id,
  prompt: '',
  type: 'ordinal',
  options: values.map((value) => ({ value, label: '' })),
});
const overall = scale('overall', [1, 2, 3, 4, 5]);

describe('a reply', () => {
  it.each([
    '{"overall": {"reason": "Fine.", "answer": 4}}',
    '```json\n{"overall": {"reason": "Fine.", "answer": "4"}}\n```',
    '<think>Perhaps {"overall": 1}?</think>{"overall": 4}',
  ])('is read from %s', (content) => {
    expect(judgementOf([overall], content)).toMatchObject({
      outcome: 'answered',
      answers: { overall: { answer: 4 } },
    });
  });

  it.each([
    '',
    'Four.',
    '{"overall": 6}',
    '{"overall": 3.5}',
    '{"overall": [4]}',
    '{"overall": true}',
  ])('has no answer in %j', (content) =>
    expect(judgementOf([overall], content)).toEqual({ outcome: 'invalid', answers: {} }),
  );

  it('keeps its valid answers, and takes no empty one for a zero', () => {
    const reply = '{"overall": {"reason": "a\\u0000", "answer": 2}, "solved": {"answer": ""}}';
    expect(judgementOf([overall, scale('solved', [0, 1])], reply)).toEqual({
      outcome: 'invalid',
      answers: { overall: { answer: 2, reason: 'a\uFFFD' } },
    });
  });

  const withChances = (question, chances: Record<string, number>) => {
    const top = Object.entries(chances).map(([token, p]) => ({ token, logprob: Math.log(p) }));
    const before = '{"overall": {"reason": "Its \\"answer\\": 1 was right.", "answer":';
    const tokens = [{ token: before }, { ...top[0], top_logprobs: top }, { token: '}}' }];
    const content = tokens.map(({ token }) => token).join('');
    return judgementOf([question], content, tokens).answers.overall;
  };

  it('weighs only the allowed answers, however they are spaced', () => {
    const { expected } = withChances(overall, { ' 4': 0.4, '4': 0.2, ' 2': 0.2, ' good': 0.2 });
    expect(expected).toBeCloseTo((4 * 0.6 + 2 * 0.2) / 0.8);
  });

  it('uses no probabilities where a 1 may begin a 10', () => {
    const answer = withChances(scale('overall', [1, 9, 10]), { ' 9': 0.6, ' 1': 0.4 });
    expect(answer).not.toHaveProperty('expected');
  });
});

describe('an endpoint', () => {
  it('is the same however its end is written', () => {
    for (const end of ['', '/', '/chat/completions']) {
      expect(endpointAt(`http://127.0.0.1:8080/v1${end}`).url).toBe('http://127.0.0.1:8080/v1');
    }
  });

  it.each([
    'http://llm.test/v1',
    'llm.test',
    'https://llm.test/?key=abc',
    'https://a:abc@llm.test',
  ])('is refused at %s', (address) =>
    expect(() => endpointAt(address)).toThrow(/^The endpoint (?!.*abc)/),
  );

  it('needs a key unless it is on this machine', () => {
    expect(keyFor(endpointAt('http://localhost:1'), {})).toBeUndefined();
    expect(() => keyFor(endpointAt('https://localhost.test'), {})).toThrow('is not set');
  });
});
