import { isPaid } from '@dialometer/store/batches/batches';
import type { AdvanceOptions } from '../rounds/advance.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { type BatchOptions, chooseBatches } from './choose-batch.ts';
import { collectBatch } from './fetch-work.ts';
import { connectBatch } from './platform-of.ts';
import { type BatchStatus, batchStatus } from './status.ts';

export interface Collection {
  /** The assignments that were fetched for the first time. Work on our own page needs no fetching. */
  readonly collected: number;
  readonly batches: BatchStatus[];
}

/**
 * Fetches new work and the state of every submission, and opens the rounds that are due, for all
 * batches unless one is named.
 */
export async function collectHits(
  opened: Workspace,
  options: BatchOptions & AdvanceOptions & Abortable = {},
): Promise<Collection> {
  const workspace = abortable(opened, options);
  let collected = 0;
  const batches: BatchStatus[] = [];
  for (const batch of await chooseBatches(workspace, options)) {
    // A batch that is over must not need its platform, or its secret, for ever.
    const isDue = options.batch || !(await batchStatus(workspace, batch.id)).settled;
    if (isDue && batch.schedule) {
      const { advanceBatch } = await import('../rounds/advance.ts');
      collected += await advanceBatch(workspace, batch, options);
    } else if (isDue && isPaid(batch)) {
      collected += await collectBatch(await connectBatch(workspace, batch, options));
    }
    batches.push(await batchStatus(workspace, batch.id));
  }
  return { collected, batches };
}
