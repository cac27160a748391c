import type { Turn } from '@dialometer/core/dialog';
import { expect, it } from 'vitest';
import { liFeatures } from './features.ts';

function featuresOf(turns: Turn[]) {
  const { values } = liFeatures.extract({ id: 'a', turns });
  return Object.fromEntries(liFeatures.columns.map((name, column) => [name, values[column]]));
}

it("gives the ten features of Li's Table 2", () => {
  const features = featuresOf([
    { speaker: 'instruction', text: 'Be brief?' },
    { speaker: 'system', text: 'What can I do for you?' },
    { speaker: 'user', text: 'when is the  bus', start: 1, end: 3, confidence: 0.5, bargeIn: true },
    { speaker: 'system', text: 'Say help at any time.' },
    { speaker: 'user', text: 'HELP me', start: 5, end: 7, confidence: 1, dtmf: true },
  ]);
  expect(features).toEqual({
    system_turns: 2,
    user_turns: 2,
    words_per_user_turn: 3,
    system_questions: 1,
    user_questions: 1,
    speaking_rate: 1.5,
    dtmf_share: 0.5,
    barge_ins: 1,
    recognition_confidence: 0.75,
    help_requests: 1,
  });
});

it('marks what a text log cannot supply as missing, not as zero', () => {
  expect(featuresOf([{ speaker: 'user', text: 'helpful' }])).toMatchObject({
    speaking_rate: Number.NaN,
    dtmf_share: Number.NaN,
    barge_ins: Number.NaN,
    recognition_confidence: Number.NaN,
    help_requests: 0,
  });
});
