import { DialometerError } from '@dialometer/core/error';
import type { Learner } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { computeFeatures, featureKey } from '../labelling/examples.ts';
import { labelDialogs, type MethodChoice } from '../labelling/labeller.ts';

/** A piece of work, as plain JSON. Doing it twice, or twice at once, does no harm. */
export interface Shard {
  readonly choice: MethodChoice;
  readonly featureSet: string;
  readonly dialogIds: readonly number[];
  /** Label the dialogs with these runs' models. Without them, only their features are computed. */
  readonly runIds?: readonly number[];
}

/** The one function behind the calling thread, its worker threads and other machines. */
export async function runShard(
  db: Database,
  { featureSet, dialogIds, runIds }: Shard,
  learner: Learner,
): Promise<void> {
  if (featureKey(learner.features) !== featureSet) {
    throw new DialometerError(
      'conflict',
      `This release does not compute the features ${featureSet}`,
      {
        remedy: 'Run the same release of Dialometer on every machine.',
      },
    );
  }
  if (!runIds) await computeFeatures(db, learner.features, dialogIds);
  else await labelDialogs(db, runIds, learner, dialogIds);
}
