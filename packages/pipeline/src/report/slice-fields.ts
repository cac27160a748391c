import { DialometerError } from '@dialometer/core/error';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { metaFields } from '@dialometer/store/report/samples';
import type { Scope } from '../scope/scope.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';

const SAMPLE = 1000;
const MOST_FIELDS = 3;
const MOST_VALUES = 12;
const FEWEST_DIALOGS_PER_VALUE = 10;
/** Fields whose values may well name people, who do not belong in a report unless asked for. */
const PERSONAL = /(id|name|mail|phone|number|user|caller|customer|account|agent|rater|worker)s?$/i;

/** Scores sliced by the given fields or, without any, by those that look worth it. */
export async function slicedScores(
  workspace: Workspace,
  scope: Scope,
  by: readonly string[] | undefined,
  score: (by: readonly string[]) => Promise<SystemScores>,
): Promise<SystemScores> {
  const scores = await score(by ?? (await likelyFields(workspace, scope))).catch((error) => {
    // A field can have many rare values that the sample did not show.
    if (!by && error instanceof DialometerError && error.code === 'refused') return score([]);
    throw error;
  });
  const mask = createMasker(workspace.settings.masking);
  const slices = scores.slices.map((slice) => ({
    ...slice,
    value: slice.value && mask(slice.value),
  }));
  return { ...scores, slices };
}

async function likelyFields({ db }: Workspace, { corpus }: Scope): Promise<string[]> {
  return (await metaFields(db, corpus.id, SAMPLE))
    .filter(({ name, followsSystem }) => !followsSystem && !PERSONAL.test(name))
    .filter(
      ({ values, dialogs }) => values <= Math.min(MOST_VALUES, dialogs / FEWEST_DIALOGS_PER_VALUE),
    )
    .slice(0, MOST_FIELDS)
    .map(({ name }) => name);
}
