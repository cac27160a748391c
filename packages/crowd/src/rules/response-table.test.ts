import { seededRandom } from '@dialometer/core/random';
import { expect, it } from 'vitest';
import { applyRules, ruleLimits, rulesFor } from './apply-rules.ts';

const questions = [{ id: 'better', prompt: 'Better?', type: 'preference' }];

it('finds a rater who always picks A, where one system is much the better', () => {
  const random = seededRandom(1);
  const raters = Array.from({ length: 12 }, (_, rater) => rater);
  const responses = Array.from({ length: 120 }, (_, pair) => {
    const [dialog, otherDialog] = random.shuffle([pair, 1000 + pair]);
    const lead = (dialog === pair ? 1 : -1) * (2 + 0.7 * random.normal());
    return random.sample(raters, 3).map((rater) => ({
      assignment: { id: 12 * pair + rater, rater },
      dialog,
      otherDialog,
      answers: new Map([['better', rater === 0 || lead + random.normal() > 0 ? 'a' : 'b']]),
    }));
  }).flat();
  const work = { questionnaire: { questions }, responses, words: new Map(), gold: new Map() };
  const found = [...applyRules(work, rulesFor(ruleLimits()))].map(
    ([{ assignment }, [{ rule }]]) => `${assignment.rater} ${rule}`,
  );
  expect(new Set(found)).toEqual(new Set(['0 sameAnswer']));
});
