import { isPaid, listBatches } from '@dialometer/store/batches/batches';
import { DEFAULT_URL, linkOf } from '../batches/link.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The batches that anyone with the link can join. One published without an address is at `servedAt`. */
export async function openBatches({ db }: Workspace, servedAt: string) {
  return (await listBatches(db))
    .filter((batch) => !isPaid(batch) && batch.state === 'open' && !batch.invitedOnly)
    .map(({ id, token, publicUrl }) => ({
      batch: id,
      link: linkOf({ token, publicUrl: publicUrl === DEFAULT_URL ? servedAt : publicUrl }),
    }));
}
