import { setTimeout as sleep } from 'node:timers/promises';
import { Advice } from '@dialometer/core/advice';
import { warn } from '@dialometer/core/reporter';
import { type Batch, isPaid, listBatches } from '@dialometer/store/batches/batches';
import { hasOpenPlaces, newestDialogId, roundsOf } from '@dialometer/store/batches/rounds';
import type { Database } from '@dialometer/store/database';
import { inThread } from '../freshness/jobs.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { scopesOf } from './advance.ts';

const PAUSE_MS = 2000;
/** Every batch is looked at again each quarter of an hour, which catches midnight in any time zone. */
const RETRY_MS = 15 * 60_000;

/** For a server: moves the unpaid batches on, off the raters' thread, until it is told to stop. */
export function watchRounds(workspace: Workspace): () => Promise<void> {
  const { db, reporter } = workspace;
  const stop = new AbortController();
  const handled = new Map<number, string>();
  let reading: Promise<unknown> | undefined;
  let lastFailure: string | undefined;

  async function dueScopes() {
    const scopes = [];
    for (const batch of await listBatches(db)) {
      const marker = await changeMarker(db, batch);
      const stamp = `${marker} ${Math.floor(Date.now() / RETRY_MS)}`;
      if (marker === undefined || handled.get(batch.id) === stamp) continue;
      handled.set(batch.id, stamp);
      scopes.push((await scopesOf(workspace, batch)).current);
    }
    return scopes;
  }

  async function advanceDue() {
    const scopes = dueScopes();
    reading = scopes.catch(() => {});
    for (const scope of await scopes) {
      if (stop.signal.aborted) return;
      for (const parts of await inThread('advance', workspace, scope))
        warn(reporter, new Advice(parts));
    }
  }

  void (async () => {
    while (!stop.signal.aborted) {
      await advanceDue().catch(({ message }: Error) => {
        handled.clear();
        if (message !== lastFailure && !stop.signal.aborted)
          reporter.warn(`A batch was not moved on: ${message}.`);
        lastFailure = message;
      });
      await sleep(PAUSE_MS, undefined, { ref: false });
    }
  })();
  return async () => {
    stop.abort();
    await reading;
  };
}

/** Something that changes when there may be a step to take. It must be cheap to ask. */
async function changeMarker(db: Database, batch: Batch) {
  if (!batch.schedule || batch.state !== 'open' || isPaid(batch)) return undefined;
  if (batch.schedule.kind === 'daily') return newestDialogId(db);
  const { length } = await roundsOf(db, batch.id);
  return (await hasOpenPlaces(db, batch.id)) ? undefined : length;
}
