import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import type { Ground, PayDecision } from '@dialometer/core/submission';
import type { PaidPlatform } from '@dialometer/crowd/platforms/platform';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { Attempt } from '@dialometer/store/batches/attempts';
import type { PaidBatch } from '@dialometer/store/batches/batches';
import { checkMessage } from './raters.ts';
import { timesTaken } from './spending.ts';

export interface WithholdingOptions {
  /** Withhold pay where the records prove one of these. */
  readonly withhold?: readonly Ground[];
  /** Ask those raters to return their work, which unlike a rejection leaves no mark on them. */
  readonly askReturn?: boolean;
  /** Added to what they are told. */
  readonly message?: string;
  readonly raters?: readonly string[];
}

export function checkWithholding(platform: PaidPlatform, options: WithholdingOptions): void {
  const { withhold = [], askReturn, message, raters } = options;
  if (withhold.length === 0 && (askReturn || message !== undefined)) {
    throw invalid(
      'No ground for withholding pay is given',
      advice`Name one with ${option('withhold')}.`,
    );
  }
  if (askReturn && !platform.marketplace.canAskReturn) {
    throw invalid(
      `${platform.title} cannot ask for a return`,
      advice`Leave out ${option('askReturn')}.`,
    );
  }
  if (withhold.includes('low-effort') && (!raters || message === undefined)) {
    throw invalid(
      'Low effort is your own judgement, so it needs names and an explanation',
      advice`Add ${option('raters')}, and ${option('message')} with what you saw.`,
    );
  }
  if (message !== undefined) checkMessage('message', message);
}

/** Prolific's limit: work is too fast if it is this many standard deviations below the mean. */
const OUTLIER_DEVIATIONS = 3;

/** Prolific wants at least 100 characters, which this makes sure of. */
const APPEAL =
  'If you think that this is a mistake, please write to us, and we will look at your work again.';

/** Returns a function that gives the decision against an attempt, if a wanted ground holds. */
export function withholdingDecider(
  { marketplace }: PaidPlatform,
  batch: PaidBatch,
  attempts: readonly Attempt[],
  displaced: ReadonlySet<string | null>,
  { withhold = [], askReturn, message }: WithholdingOptions,
): (attempt: Attempt) => PayDecision | undefined {
  const checksToFail = marketplace.failedChecksToWithhold?.(batch.estimatedSeconds) ?? 1;
  const times = timesTaken(attempts);
  const tooFast =
    times.length < 2 ? 0 : mean(times) - OUTLIER_DEVIATIONS * standardDeviation(times);

  const evidence: Record<Ground, (attempt: Attempt) => string | false> = {
    'failed-checks': ({ work }) =>
      (work?.checksFailed ?? 0) >= checksToFail &&
      `You failed ${counted(work?.checksFailed ?? 0, 'attention check')} in which we said which answer to choose.`,
    // Whoever came when no work was left, or lost their place, was given the code and is blameless.
    'no-work': ({ work, submission }) =>
      (!work || (work.intact && work.dialogs === 0)) &&
      !displaced.has(submission?.id ?? '') &&
      (batch.completionCode === null || submission?.code !== batch.completionCode) &&
      'We did not receive a finished set of answers from you.',
    'too-fast': ({ submission }) =>
      (submission?.seconds ?? tooFast) < tooFast &&
      `You took ${counted(Math.round(submission?.seconds ?? 0), 'second')}, which is over three standard deviations below the mean of ${Math.round(mean(times))}.`,
    'low-effort': () => 'Your answers show low effort throughout.',
  };

  return (attempt) => {
    for (const ground of withhold) {
      const finding = evidence[ground](attempt);
      if (!finding) continue;
      const told = [finding, message, APPEAL].filter(Boolean).join(' ');
      return { action: askReturn ? 'ask-return' : 'reject', ground, message: told };
    }
    return undefined;
  };
}
