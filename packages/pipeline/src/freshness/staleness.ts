import { release } from '@dialometer/core/installation';
import type { Database } from '@dialometer/store/database';
import { changedInputs, type RunScope, storeSettingsFingerprint } from '@dialometer/store/runs';
import type { Configuration } from '../workspace/settings.ts';

type Configured = Configuration & { readonly db: Database };

/** Puts the settings where the fingerprints in SQL see them. */
export async function recordSettings({ db, settings, extensions }: Configured): Promise<void> {
  const { ruleLimits } = await import('@dialometer/crowd/rules/apply-rules');
  const codeOf = (kind: 'rules' | 'learners') => [
    release,
    ...extensions.modules.filter(({ exports }) => exports[kind]).map(({ digest }) => digest),
  ];
  await storeSettingsFingerprint(db, {
    rules: JSON.stringify([...codeOf('rules'), ruleLimits(settings.rules)]),
    learners: JSON.stringify(codeOf('learners')),
  });
}

/** The SQL views decide by the same function. */
export interface Staleness {
  readonly validationStale: boolean;
  /** Says nothing of changes that a stale validation has yet to bring. */
  readonly modelStale: boolean;
  /** What has changed, in words such as "ratings". */
  readonly changes: readonly string[];
}

/** By the keys of the fingerprints. */
const CHANGES: Record<string, string> = {
  ratings: 'ratings',
  ratingsHash: 'ratings',
  decisions: 'your decisions',
  rules: 'the rules',
  questionnaire: 'the questionnaire',
  validation: 'human labels',
  dialogs: 'dialogs',
  dialogsHash: 'dialogs',
  outsideScores: 'outside scores',
  otherCorpora: 'the labels of other corpora',
  learners: 'the learners',
};

export async function stalenessOf(workspace: Configured, scope: RunScope): Promise<Staleness> {
  await recordSettings(workspace);
  const { validation, labelling } = await changedInputs(workspace.db, scope);
  return {
    validationStale: validation.length > 0,
    modelStale: labelling.length > 0,
    changes: [...new Set([...validation, ...labelling].map((key) => CHANGES[key] ?? key))],
  };
}
