import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { restore } from '@dialometer/pipeline/workspace/restore';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { scratchDatabase, type TestWorkspace } from './workspace.ts';

/** Backs the workspace up. The function that it returns swaps it for a new one from that backup. */
export async function restorePoint(workspace: TestWorkspace): Promise<() => Promise<void>> {
  const directory = mkdtempSync(join(tmpdir(), 'dialometer-restored-'));
  const { file } = await backUp(workspace, { out: join(directory, 'backup.jsonl.gz') });
  return async () => {
    const server = workspace.databaseUrl ? await scratchDatabase() : undefined;
    const location = { directory, databaseUrl: server?.url, reporter: workspace.reporter };
    await workspace.close();
    await restore(file, location);
    const restored = await openWorkspace(location);
    Object.assign(workspace, restored, {
      async close() {
        await restored.close();
        await server?.drop();
        rmSync(directory, { recursive: true, force: true });
      },
    });
  };
}
