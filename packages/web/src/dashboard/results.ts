// With `orEarlier`, a large corpus is not read again for a page that shows no figure of it.

import { scoreOptionsOf } from './choices.ts';
import type { Visit } from './visit.ts';

export async function scoresOf(visit: Visit, orEarlier = false) {
  return visit.live.scores(await scoreOptionsOf(visit), orEarlier);
}

export async function diagnosisOf(visit: Visit, orEarlier = false) {
  const { baseline, candidate } = visit.query;
  return visit.live.diagnosis({ ...(await scoreOptionsOf(visit)), baseline, candidate }, orEarlier);
}
