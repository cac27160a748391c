import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { restore } from '@dialometer/pipeline/workspace/restore';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { type DatabaseKind, type TestWorkspace, testWorkspace } from './workspace.ts';

/** A new workspace, with the data and the settings of the backup. */
export async function restoredWorkspace(file: string, kind?: DatabaseKind) {
  const empty = await testWorkspace(kind);
  await restore(file, empty);
  const restored = await openWorkspace(empty);
  return { ...empty, ...restored, close: () => restored.close().then(empty.close) };
}

/** Backs the workspace up. The function that it returns swaps it for a new one from that backup. */
export async function restorePoint(workspace: TestWorkspace): Promise<() => Promise<void>> {
  const { file } = await backUp(workspace);
  return async () => {
    const restored = await restoredWorkspace(file, workspace.databaseUrl ? 'server' : 'embedded');
    await workspace.close();
    Object.assign(workspace, restored);
  };
}
