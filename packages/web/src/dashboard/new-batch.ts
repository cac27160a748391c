// Starts a direct batch from a list of dialogs.

import { invalid } from '@dialometer/core/error';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { dialogIdsOf } from '@dialometer/pipeline/report/find-dialogs';
import { dialogQueryOf, listFor, searchFor } from './dialog-list.ts';
import { numberIn, type Query, scopeQuery, type Visit } from './visit.ts';

export const LARGEST_BATCH = 5000;

export async function startBatch(visit: Visit, form: Query, from: 'list' | 'sample') {
  const { workspace, scope } = visit;
  const [count, raters] = [numberIn(form.dialogs), numberIn(form.raters)];
  if (!count || !raters || count > LARGEST_BATCH) {
    throw invalid(
      'The form is incomplete',
      `Give 1 to ${LARGEST_BATCH} dialogs, and at least one rater.`,
    );
  }
  const { text, system } = dialogQueryOf(visit);
  const list = async () =>
    text === undefined ? listFor(visit) : (await searchFor(visit, text)).found;
  const selection =
    from === 'list'
      ? { dialogs: await dialogIdsOf(workspace, (await list()).slice(0, count)) }
      : { sample: count, systems: system === undefined ? undefined : [system] };
  await publishHits(workspace, { ...scopeQuery(scope), ...selection, raters, url: form.url });
}
