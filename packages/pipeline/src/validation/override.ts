import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { OverrideDecision } from '@dialometer/store/tables/validation';
import { setOverrides } from '@dialometer/store/validation/overrides';
import type { ResponseFilter } from '@dialometer/store/validation/verdicts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DecisionOptions } from './decide.ts';
import { decide } from './decide.ts';
import { responseScope } from './stored-validation.ts';
import type { Validation } from './validate-labels.ts';

export interface OverrideOptions extends DecisionOptions, ResponseFilter {
  /** `clear` hands the ratings back to the rules. */
  readonly decision: OverrideDecision | 'clear';
  readonly note?: string;
}

/**
 * Uses or excludes the matching ratings whatever the rules say, also in later validations. With a
 * rater and nothing else, it covers their later work too.
 */
export async function overrideVerdicts(
  workspace: Workspace,
  options: OverrideOptions,
): Promise<{ responses: number; validation: Validation }> {
  const { decision, note, rater, dialog, assignment, rule } = options;
  if ([rater, dialog, assignment, rule].every((part) => part === undefined)) {
    throw invalid(
      'It is not said which ratings to override',
      advice`Add ${option('rater')}, ${option('dialog')}, ${option('assignment')} or ${option('rule')}.`,
    );
  }
  const ruling = { decision: decision === 'clear' ? null : decision, note };
  return decide(workspace, options, async (db, scope) => {
    const responses = await setOverrides(db, responseScope(scope), options, ruling);
    if (responses > 0) return { responses };
    const message = `No ${decision === 'clear' ? 'overrides' : 'ratings'} match`;
    const remedy = advice`Check the ids against ${step('findVerdicts')} or ${step('rankRaters')}.`;
    throw new DialometerError('not-found', message, { remedy });
  });
}
