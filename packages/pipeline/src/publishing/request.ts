// Tells a command that is run again, after a crash or by mistake, from a new one.

import { hash } from 'node:crypto';
import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { type Platform, pays } from '@dialometer/crowd/platforms/platform';
import { withSortedKeys } from '@dialometer/formats/input/values';
import { type Batch, listBatches } from '@dialometer/store/batches/batches';
import { hasVisitors } from '@dialometer/store/batches/hits';
import { roundsOf } from '@dialometer/store/batches/rounds';
import type { Database } from '@dialometer/store/database';

/** All that shapes a batch, so not the budget or how consent was given. */
const SHAPING = [
  ...['corpus', 'name', 'platform', 'endpoint', 'publicUrl'],
  ...['invitedOnly', 'participantParam', 'completionCode', 'completionUrl'],
  ...['sample', 'systems', 'unsure', 'abstained', 'dialogs', 'seed'],
  ...['raters', 'dialogsPerHit', 'gold', 'checks', 'minutes', 'timeLimit', 'rewardCents'],
  ...['fluentIn', 'countries', 'approvalRate', 'contentWarning', 'project', 'since', 'until'],
  ...['untilDecided', 'candidate', 'baseline', 'margin', 'daily'],
];

/** Editing the questionnaire makes a new request only where that costs nothing. */
export function requestOf<Options extends { questionnaire: Questionnaire }>(
  platform: Platform,
  options: Options,
): string {
  const { questionnaire } = options;
  const asked = pays(platform) ? questionnaire.id : questionnaire;
  const shape = JSON.stringify({ ...options, platform: platform.name }, SHAPING);
  // The database hands a questionnaire back with its keys in another order.
  return hash('sha256', shape + JSON.stringify(withSortedKeys(asked)));
}

/** The batch that this request has already made. If it is unpaid, only until it is in use. */
export async function earlierBatch(
  db: Database,
  { corpusId, platform, request }: { corpusId: number; platform: Platform; request: string },
): Promise<Batch | undefined> {
  const batches = (await listBatches(db)).filter((batch) => batch.corpusId === corpusId);
  const same = batches.findLast((batch) => batch.request === request);
  if (!pays(platform)) {
    // A scheduled request is repeated every day, so it makes a new batch only after a close by hand.
    if (same?.schedule) {
      const wasClosedByHand =
        same.state === 'closed' && !(await roundsOf(db, same.id)).at(-1)?.final;
      return wasClosedByHand ? undefined : same;
    }
    return same?.state === 'open' && !(await hasVisitors(db, same.id)) ? same : undefined;
  }
  const unfinished = batches.find(({ state }) => state === 'publishing');
  if (same || !unfinished) return same;
  throw new DialometerError('conflict', `Batch ${unfinished.id} is only partly published`, {
    remedy: advice`Finish it with the same options, or give it up with ${step('closeHits', { batch: unfinished.id })}.`,
  });
}
