import { DialometerError } from '@dialometer/core/error';
import type { Learner } from '@dialometer/ssl/learner';
import type { Database } from '@dialometer/store/database';
import { labelDialogs, learnerOf, type MethodChoice } from '../labelling/labeller.ts';
import { computeFeatures, featureKey } from '../labelling/stored-features.ts';

/** A piece of work, as plain JSON. Doing it twice, or twice at once, does no harm. */
export interface Shard {
  readonly choice: MethodChoice;
  readonly featureSet: string;
  readonly dialogIds: readonly number[];
  /** Label the dialogs with this run's model. Without it, only their features are computed. */
  readonly runId?: number;
}

/** The one function behind the calling thread, its worker threads and other machines. */
export async function runShard(
  db: Database,
  { choice, featureSet, dialogIds, runId }: Shard,
  learner: Learner = learnerOf(choice),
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
  if (runId === undefined) await computeFeatures(db, learner.features, dialogIds);
  else await labelDialogs(db, runId, learner, dialogIds);
}
