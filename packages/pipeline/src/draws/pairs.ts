// Dialogs are compared with another system's dialog for the same task.

import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import type { Random } from '@dialometer/core/random';

/** One system's dialog for a task. */
interface Trial {
  readonly id: number;
  readonly system: string;
  readonly task?: string | null | undefined;
}

type DrawableTrial = Trial & { readonly isDrawn: boolean };

export function lacksPartners(cause: string): DialometerError {
  return new DialometerError('not-ready', cause, {
    remedy:
      'A preference compares two systems on one task. Import dialogs with the same "task" for both.',
  });
}

/** The tasks that several systems have tried, each with its dialogs in random order. */
function sharedTasks<Dialog extends Trial>(dialogs: readonly Dialog[], random: Random) {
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
  dialogs: readonly DrawableTrial[],
  size: number,
  random: Random,
): number[][] {
  const tasks = sharedTasks(dialogs, random);
  if (tasks.length === 0) throw lacksPartners('No two systems have dialogs for the same task');
  const sets = tasks.flatMap((own) => setsOfTask(own, random));
  const taken: number[][] = [];
  let left = size;
  for (const set of random.shuffle(sets.filter(({ length }) => length > 1))) {
    if (left < 2) break;
    taken.push(set.slice(0, left).map(({ id }) => id));
    left -= set.length;
  }
  return taken;
}

/** The first set has each system's first dialog that has not been drawn, and so on. */
function setsOfTask(dialogs: readonly DrawableTrial[], random: Random): Trial[][] {
  const drawn = dialogs.filter(({ isDrawn }) => isDrawn);
  const undrawn = dialogs.filter(({ isDrawn }) => !isDrawn);
  const bySystem = [...groupBy(undrawn, ({ system }) => system).values()];
  const count = Math.max(0, ...bySystem.map(({ length }) => length));
  return Array.from({ length: count }, (_, at) => {
    const set = bySystem.flatMap((trials) => trials[at] ?? []);
    const partner = drawn.findIndex(({ system }) => set.length === 1 && system !== set[0]?.system);
    return random.shuffle(partner < 0 ? set : [...set, ...drawn.splice(partner, 1)]);
  });
}

/**
 * Gives side B for each side A, in random order. With `reuse`, a dialog that is left over gets a
 * partner that is in another pair too.
 */
export function pairUp(dialogs: readonly Trial[], reuse: boolean, random: Random) {
  const pairs = new Map<number, number>();
  for (const own of sharedTasks(dialogs, random)) {
    const waiting: Trial[] = [];
    for (const dialog of own) {
      const at = waiting.findIndex(({ system }) => system !== dialog.system);
      if (at < 0) waiting.push(dialog);
      else {
        const [a, b] = random.shuffle([dialog, ...waiting.splice(at, 1)]) as [Trial, Trial];
        pairs.set(a.id, b.id);
      }
    }
    for (const { id, system } of reuse ? waiting : []) {
      const partner = random.pick(own.filter((other) => other.system !== system)).id;
      // A dialog is side A of one pair at most.
      if (pairs.has(partner)) pairs.set(id, partner);
      else pairs.set(partner, id);
    }
  }
  return pairs;
}
