import { importDialogs, importRatings, publishHits } from '@dialometer/pipeline/index';
import { simulateCrowd } from '@dialometer/sandbox/simulated-crowd';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { expect, onTestFinished, test } from 'vitest';
import { testWorkspace } from './support/workspace.ts';

test('a simulated crowd goes on with its own work, but never joins real ratings', async () => {
  const workspace = await testWorkspace();
  onTestFinished(workspace.close);
  const dialogs = Array.from(simulatedDialogs({ count: 10, seed: 1 }), ({ dialog }) => dialog);
  await importDialogs(workspace, { dialogs });
  const { batch } = await publishHits(workspace, { sample: 4, questionnaire: 'task-success' });
  const simulate = (seed) =>
    simulateCrowd(workspace, { batch, trueRating: () => 4, seed, assignments: 1 });
  expect([await simulate(1), await simulate(2)]).toEqual([1, 1]);

  const ratings = [{ dialogId: dialogs[0].id, question: 'success', value: 2 }];
  await importRatings(workspace, { ratings });
  await expect(simulate(3)).rejects.toThrow('holds real ratings');
});
