import type { Ground } from '@dialometer/core/submission';
import { prolific } from '@dialometer/crowd/platforms/prolific/platform';
import type { Attempt } from '@dialometer/store/batches/attempts';
import type { PaidBatch } from '@dialometer/store/batches/batches';
import { expect, it } from 'vitest';
import { withholdingDecider } from './withholding.ts';

const batch = { estimatedSeconds: 300, completionCode: 'OK' } as PaidBatch;
const work = { intact: true, dialogs: 5, usedDialogs: 0, seconds: 300, checksFailed: 0 };

function attempt(submission: object, done: Partial<typeof work> | null = {}): Attempt {
  const seen = { id: 's', seconds: 300, code: 'OK', ...submission } as Attempt['submission'];
  return { rater: 'r', submission: seen, work: done && { ...work, ...done } };
}

const others = Array.from({ length: 30 }, (_, index) => attempt({ seconds: 270 + 2 * index }));

it.each<[Ground, Attempt, boolean]>([
  ['too-fast', attempt({ seconds: 20 }), true],
  ['too-fast', attempt({ seconds: 260 }), false],
  ['too-fast', attempt({ seconds: null }), false],
  ['failed-checks', attempt({}, { checksFailed: 2 }), true],
  ['failed-checks', attempt({}, { checksFailed: 1 }), false],
  ['no-work', attempt({ code: 'NOCODE' }, null), true],
  ['no-work', attempt({}, null), false],
  ['no-work', attempt({ code: 'NOCODE', id: 'displaced' }, null), false],
  ['no-work', attempt({ code: 'NOCODE' }), false],
  ['no-work', attempt({ code: 'NOCODE' }, { dialogs: 0, intact: false }), false],
])('judges %s by the records (%#)', (ground, suspect, holds) => {
  const against = withholdingDecider(
    prolific,
    batch,
    [...others, suspect],
    new Set(['displaced']),
    {
      withhold: [ground],
    },
  );
  const rejection = { action: 'reject', ground, message: expect.stringMatching(/.{100}/) };
  expect(against(suspect)).toEqual(holds ? rejection : undefined);
});
