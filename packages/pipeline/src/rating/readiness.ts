import { advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { warn } from '@dialometer/core/reporter';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { listBatches } from '@dialometer/store/batches/batches';
import { type PlatformOptions, receptionOf } from '../batches/platform-of.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Tells the user of a broken pattern or a missing API token before the first rater meets it. */
export async function checkReadiness(
  workspace: Workspace,
  { environment }: PlatformOptions,
): Promise<void> {
  const { db, settings, reporter } = workspace;
  createMasker(settings.masking);
  for (const batch of await listBatches(db)) {
    if (batch.state === 'closed') continue;
    await receptionOf(workspace, batch, environment).catch((error) => {
      if (!(error instanceof DialometerError)) throw error;
      const { message, remedy } = error.advice;
      warn(reporter, advice`Batch ${batch.id} cannot admit raters: ${message}. ${remedy}`);
    });
  }
}
