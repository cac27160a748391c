import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { loadExamples } from '@dialometer/pipeline/labelling/examples';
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

    // As numbers, since the bits of a NaN depend on how V8 has compiled the code.
    const ids = imported.map(({ dialogId }) => dialogId);
    const fromImport = await loadExamples(workspace.db, { features }, ids);
    await workspace.db.deleteFrom('features').execute();
    expect(await loadExamples(workspace.db, { features }, ids)).toEqual(fromImport);
    const [first, erased, last] = await stored();

    await removeDialogs(workspace, { user: 'u1', confirm: () => true });
    expect(await stored()).toEqual([first, last]);

    // As from a thread that read the dialog just before its erasure.
    await insertFeatures(workspace.db, erased.featureSet, [erased]);
    expect(await stored()).toEqual([first, last]);
  });
});
