// With `mayBeStale`, a large corpus is not read again for a page that shows no figure of it.

import { scoreOptionsOf } from './choices.ts';
import type { Visit } from './visit.ts';

/** During an update the last scores will do: the page says so, and they are about to change. */
export async function scoresOf(visit: Visit, { mayBeStale = isUpdating(visit) } = {}) {
  return visit.live.scores(await scoreOptionsOf(visit), mayBeStale);
}

export async function diagnosisOf(visit: Visit, { mayBeStale = false } = {}) {
  const { baseline, candidate } = visit.query;
  return visit.live.diagnosis(
    { ...(await scoreOptionsOf(visit)), baseline, candidate },
    mayBeStale,
  );
}

function isUpdating({ update }: Visit): boolean {
  return update.changes.length > 0 && !update.obstacle;
}
