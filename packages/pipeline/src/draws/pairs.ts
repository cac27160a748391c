// Dialogs are compared with another system's dialog for the same task.

import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import type { Random } from '@dialometer/core/random';

export interface Attempt {
  readonly id: number;
  readonly system: string;
  readonly task?: string | null | undefined;
}

export function lacksPartners(cause: string): DialometerError {
  return new DialometerError('not-ready', cause, {
    remedy:
      'A preference compares two systems on one task. Import dialogs with the same "task" for both.',
  });
}

/** The tasks that several systems have tried, each with its dialogs in random order. */
function sharedTasks<Dialog extends Attempt>(dialogs: readonly Dialog[], random: Random) {
  const byTask = groupBy(
    dialogs.filter(({ task }) => task != null),
    ({ task }) => task,
  );
  return [...byTask.values()]
    .filter((own) => own.some(({ system }) => system !== own[0]?.system))
    .map((own) => random.shuffle(own));
}

/**
 * A random sample of sets that have one dialog each from several systems, `size` dialogs in all. A new
 * system's dialog is joined by one that was drawn before, if there is no other.
 */
export function matchedSample(
  dialogs: readonly (Attempt & { readonly isDrawn: boolean })[],
  size: number,
  random: Random,
): number[][] {
  const tasks = sharedTasks(dialogs, random);
  if (tasks.length === 0) throw lacksPartners('No two systems have dialogs for the same task');
  const sets = tasks.flatMap((own) => {
    const spare = own.filter(({ isDrawn }) => isDrawn);
    const bySystem = [
      ...groupBy(
        own.filter(({ isDrawn }) => !isDrawn),
        ({ system }) => system,
      ).values(),
    ];
    const trials = Math.max(0, ...bySystem.map(({ length }) => length));
    return Array.from({ length: trials }, (_, trial) => {
      const set = bySystem.flatMap((tries) => tries[trial] ?? []);
      const partner =
        set.length > 1 ? -1 : spare.findIndex(({ system }) => system !== set[0]?.system);
      return random.shuffle(partner < 0 ? set : [...set, ...spare.splice(partner, 1)]);
    });
  });
  const taken: number[][] = [];
  let left = size;
  for (const set of random.shuffle(sets.filter(({ length }) => length > 1))) {
    if (left < 2) break;
    taken.push(set.slice(0, left).map(({ id }) => id));
    left -= set.length;
  }
  return taken;
}

/**
 * Gives side B for each side A, in random order. With `reuse`, a dialog that is left over gets a
 * partner that is in another pair too.
 */
export function pairUp(dialogs: readonly Attempt[], reuse: boolean, random: Random) {
  const pairs = new Map<number, number>();
  for (const own of sharedTasks(dialogs, random)) {
    const waiting: Attempt[] = [];
    for (const dialog of own) {
      const at = waiting.findIndex(({ system }) => system !== dialog.system);
      if (at < 0) waiting.push(dialog);
      else {
        const [a, b] = random.shuffle([dialog, ...waiting.splice(at, 1)]) as [Attempt, Attempt];
        pairs.set(a.id, b.id);
      }
    }
    for (const { id, system } of reuse ? waiting : []) {
      const partner = random.pick(own.filter((other) => other.system !== system)).id;
      // A dialog leads one pair at most.
      if (pairs.has(partner)) pairs.set(id, partner);
      else pairs.set(partner, id);
    }
  }
  return pairs;
}
