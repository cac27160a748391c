import { DialometerError } from '@dialometer/core/error';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { listBatches } from '@dialometer/store/batches/batches';
import { type PlatformOptions, receptionOf } from '../batches/platform-of.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Tells the user of a broken pattern or a missing API token before the first rater meets it. */
export async function checkReadiness(
  { db, settings, reporter }: Workspace,
  { environment }: PlatformOptions,
): Promise<void> {
  createMasker(settings.masking);
  for (const batch of await listBatches(db)) {
    if (batch.state === 'closed') continue;
    await receptionOf(db, batch, environment).catch((error) => {
      if (!(error instanceof DialometerError)) throw error;
      reporter.warn(`Batch ${batch.id} cannot admit raters: ${error.message}. ${error.remedy}`);
    });
  }
}
