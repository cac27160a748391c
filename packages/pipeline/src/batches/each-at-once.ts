import PQueue from 'p-queue';
import type { Workspace } from '../workspace/workspace.ts';

const CONCURRENCY = 4;

/** Works on a few items at a time. After a failure it lets those finish, and starts no more. */
export async function eachAtOnce<Item>(
  { reporter }: Workspace,
  activity: string,
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = new PQueue({ concurrency: CONCURRENCY });
  const failures: unknown[] = [];
  let done = 0;
  await queue.addAll(
    items.map((item) => async () => {
      if (failures.length > 0) return;
      await work(item)
        .then(() => reporter.progress(activity, ++done, items.length))
        .catch((error) => failures.push(error));
    }),
  );
  if (failures.length > 0) throw failures[0];
}
