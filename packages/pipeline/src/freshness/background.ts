// For a server: results that keep themselves current.

import { Advice, advice } from '@dialometer/core/advice';
import { untilNextWrite } from '@dialometer/store/until-next-write';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { inThread } from './jobs.ts';
import { type Staleness, stalenessOf } from './staleness.ts';

export interface UpdateState extends Staleness {
  /** What stopped the last update. */
  readonly obstacle?: Advice | undefined;
}

/** A small corpus is done within this, so its reader never sees a stale figure. */
const PATIENCE_MS = 2500;

/** The function says what is stale, and sets a thread to work on that. */
export function backgroundUpdates(workspace: Workspace): (scope: Scope) => Promise<UpdateState> {
  // Each settles when its update has ended, or is not worth waiting for.
  const running = new Map<string, Promise<void>>();
  const last = new Map<string, { obstacle: Advice | undefined; wasSlow: boolean }>();
  const unchanged = untilNextWrite<Staleness>(workspace.db);

  function start(key: string, scope: Scope) {
    const startedAt = performance.now();
    const wait = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, last.get(key)?.wasSlow ? 0 : PATIENCE_MS);
      void updateInThread(workspace, scope).then((obstacle) => {
        last.set(key, { obstacle, wasSlow: performance.now() - startedAt > PATIENCE_MS });
        running.delete(key);
        clearTimeout(timer);
        resolve();
      });
    });
    running.set(key, wait);
    return wait;
  }

  return async (scope) => {
    const inputs = JSON.stringify([scope.corpus.id, scope.questionnaire.rowId, workspace.settings]);
    const before = await unchanged(inputs, () => stalenessOf(workspace, scope));
    if (before.changes.length === 0) return before;
    const key = `${scope.corpus.id} ${scope.questionnaire.id}`;
    await (running.get(key) ?? start(key, scope));
    const now = running.has(key) ? before : await stalenessOf(workspace, scope);
    return { ...now, obstacle: last.get(key)?.obstacle };
  };
}

async function updateInThread(workspace: Workspace, scope: Scope): Promise<Advice | undefined> {
  try {
    const parts = await inThread('update', workspace, scope);
    return parts && new Advice(parts);
  } catch (error) {
    const cause = `The update failed: ${(error as Error).message}.`;
    workspace.reporter.warn(cause);
    return advice`${cause}`;
  }
}
