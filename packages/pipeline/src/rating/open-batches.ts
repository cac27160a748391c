import { listBatches } from '@dialometer/store/batches/batches';
import { linkOf } from '../batches/link.ts';
import type { Workspace } from '../workspace.ts';

/** The batches that anyone with the link can join. */
export async function openBatches({ db }: Workspace): Promise<{ batch: number; link: string }[]> {
  return (await listBatches(db))
    .filter(
      ({ platform, state, invitedOnly }) =>
        platform === 'direct' && state === 'open' && !invitedOnly,
    )
    .map((batch) => ({ batch: batch.id, link: linkOf(batch) }));
}
