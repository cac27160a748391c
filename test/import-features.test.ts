import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { computeFeatures } from '@dialometer/pipeline/labelling/examples';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import { insertFeatures } from '@dialometer/store/labelling/features';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const { features } = defaultLearner;
const dialogs = ['Where is it?', 'Half an emoji \ud83d here', 'A NUL\0inside'].map((text, at) => ({
  id: `d${at}`,
  user: `u${at}`,
  turns: [
    { speaker: 'user', text },
    { speaker: 'tool', text: '', tool: { name: 'track', arguments: { b: 1, a: at } } },
    { speaker: 'system', text: 'On its way.' },
  ],
}));

describe.each(databaseKinds)('features from an import, on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());
  const stored = () =>
    workspace.db.selectFrom('features').selectAll().orderBy('dialogId').execute();

  test('are gone with an import that fails', async () => {
    const clashing = [...dialogs, { ...dialogs[0], turns: dialogs[1].turns }];
    await expect(importDialogs(workspace, { dialogs: clashing, features })).rejects.toThrow('d0');
    expect(await stored()).toEqual([]);
  });

  test('equal those of the stored dialogs, and go with them', async () => {
    await importDialogs(workspace, { dialogs: [...dialogs, dialogs[0]], features });
    const imported = await stored();
    expect(imported).toHaveLength(3);

    await workspace.db.deleteFrom('features').execute();
    const ids = imported.map(({ dialogId }) => dialogId);
    await computeFeatures(workspace.db, features, ids);
    expect(await stored()).toEqual(imported);

    await removeDialogs(workspace, { user: 'u1', confirm: () => true });
    expect(await stored()).toEqual([imported[0], imported[2]]);

    // As from a thread that read the dialog just before its erasure.
    await insertFeatures(workspace.db, imported[1].featureSet, [imported[1]]);
    expect(await stored()).toEqual([imported[0], imported[2]]);
  });
});
