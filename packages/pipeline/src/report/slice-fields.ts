import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { metaPlaceholders } from '@dialometer/crowd/masking/meta-values';
import { kindOfKey } from '@dialometer/crowd/masking/rules/fields';
import { metaFields } from '@dialometer/store/report/meta-fields';
import type { Scope } from '../scope/scope.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';

const SAMPLE = 1000;
const MOST_FIELDS = 3;
const MOST_VALUES = 12;
const FEWEST_DIALOGS_PER_VALUE = 10;
/** Fields whose values may well name people, who do not belong in a report unless asked for. */
const PERSONAL = /(id|name|mail|phone|number|user|caller|customer|account|agent|rater|worker)s?$/i;

export const isPersonalField = (name: string) => PERSONAL.test(name) || Boolean(kindOfKey(name));

/**
 * Scores sliced by the given fields, with placeholders for private values, or else by those fields
 * that look worth it and have none.
 */
export async function slicedScores(
  workspace: Workspace,
  scope: Scope,
  by: readonly string[] | undefined,
  score: (by: readonly string[]) => Promise<SystemScores>,
): Promise<SystemScores> {
  const scores = await score(
    by ?? (await sliceableFields(workspace, scope)).slice(0, MOST_FIELDS),
  ).catch((error) => {
    // A field can have many rare values that the sample did not show.
    if (!by && error instanceof DialometerError && error.code === 'refused') return score([]);
    throw error;
  });
  const slices = [...groupBy(scores.slices, ({ field }) => field)].flatMap(([field, ofField]) => {
    const values = [...new Set(ofField.flatMap(({ value }) => value ?? []))];
    const placeholders = metaPlaceholders(field, values, workspace.settings.masking);
    if (placeholders.size > 0 && !by) return [];
    return ofField.map((slice) => ({
      ...slice,
      value: placeholders.get(slice.value ?? '') ?? slice.value,
    }));
  });
  return { ...scores, slices };
}

/** The fields of `meta` with so few values that each has a fair number of dialogs. Commonest first. */
export async function sliceableFields({ db }: Workspace, { corpus }: Scope, most = MOST_VALUES) {
  return (await metaFields(db, corpus.id, SAMPLE))
    .filter(({ name, followsSystem }) => !followsSystem && !isPersonalField(name))
    .filter(({ values, dialogs }) => values <= Math.min(most, dialogs / FEWEST_DIALOGS_PER_VALUE))
    .map(({ name }) => name);
}
