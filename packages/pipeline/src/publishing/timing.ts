import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted, numeral, quoted } from '@dialometer/core/phrases';
import { warn } from '@dialometer/core/reporter';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { type HostedForm, pays } from '@dialometer/crowd/platforms/platform';
import type { HitDialog } from '@dialometer/store/batches/hits';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { platformNamed } from '../batches/platform-of.ts';
import { hitForms } from '../rating/hit-forms.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { BatchPlan } from './plan.ts';
import { secondsForHit, secondsToBegin } from './work-time.ts';

export interface TimingOptions {
  /** How long the longest HIT takes. By default this is estimated from its text and recordings. */
  readonly minutes?: number;
  /** The minutes for which a rater may hold a HIT. */
  readonly timeLimit?: number;
}

interface Timing {
  /** In whole minutes, as Prolific takes it. */
  readonly estimatedSeconds: number;
  readonly allowedSeconds: number;
}

const LEAST_DEFAULT_LIMIT_MINUTES = 30;
/** A HIT this many times as long as the usual one makes the batch needlessly dear. */
const UNEVEN = 2;

/** All HITs earn the same, so the longest sets the time. Refuses any that the platform would. */
export async function timeHits(
  workspace: Workspace,
  plan: BatchPlan,
  platformName: string,
  options: TimingOptions,
): Promise<Timing> {
  const { corpus, questionnaire, hits, times } = plan;
  const { reporter } = workspace;

  const platform = platformNamed(workspace, platformName);
  const { hostedForm } = platform;
  if (hostedForm) {
    const formOf = await hitForms(workspace, corpus.id, questionnaire);
    for (const [done, hit] of hits.entries()) {
      await requireFit(workspace, platform.title, hostedForm, hit, await formOf(hit));
      reporter.progress('Reading HITs', done + 1, hits.length);
    }
  }
  const opening = secondsToBegin(questionnaire);
  const lengths = hits
    .map((hit) => Math.ceil((opening + secondsForHit(hit, times)) / 60))
    .sort((a, b) => a - b);
  const estimate = lengths.at(-1) ?? 1;
  const usual = lengths[(lengths.length - 1) >> 1] ?? estimate;
  const { minutes = estimate } = options;
  if (pays(platform) && minutes < estimate) {
    warn(
      reporter,
      advice`The longest HIT takes about ${counted(estimate, 'minute')}, so with ${option('minutes', minutes)} it pays less an hour than stated.`,
    );
  } else if (pays(platform) && estimate > UNEVEN * usual) {
    const { id } = [...times.values()].reduce((a, b) => (b.seconds > a.seconds ? b : a));
    warn(
      reporter,
      advice`Every HIT is paid as the longest, which takes ${counted(estimate, 'minute')} where most take ${usual}. The longest dialog is ${quoted(id)}. A higher ${option('dialogsPerHit')} evens them out, and costs less.`,
    );
  }
  const longest = Math.max(estimate, minutes);
  const { timeLimit = Math.max(LEAST_DEFAULT_LIMIT_MINUTES, Math.ceil(4 * longest)) } = options;
  // Prolific's rule, which is fair to any paid rater.
  const leastLimit = Math.ceil(2 + 2 * minutes + 2 * Math.sqrt(minutes));
  if (pays(platform) && timeLimit < leastLimit) {
    const message = `The time limit is too tight for ${counted(minutes, 'minute')} of paid work`;
    const remedy = advice`Give ${option('timeLimit', leastLimit)} or more.`;
    throw new DialometerError('refused', message, { remedy });
  }
  return { estimatedSeconds: minutes * 60, allowedSeconds: timeLimit * 60 };
}

async function requireFit(
  { db }: Workspace,
  title: string,
  { bytesOf, mostBytes }: HostedForm,
  hit: readonly HitDialog[],
  form: HitForm,
): Promise<void> {
  const bytes = await bytesOf(form);
  if (bytes <= mostBytes) return;
  const alone = await Promise.all(
    form.sheets.map((sheet) => bytesOf({ ...form, sheets: [sheet] })),
  );
  const largest = Math.max(...alone);
  const [dialog] = await dialogsByRowId(db, [hit[alone.indexOf(largest)]?.dialogId ?? 0]);
  const message = `The HIT with dialog "${dialog?.id}" takes ${counted(bytes, 'byte')}, and ${title} allows ${numeral(mostBytes)}`;
  throw new DialometerError('refused', message, {
    remedy:
      largest > mostBytes
        ? 'Nothing was published. That dialog is too long even alone: use prolific or direct.'
        : advice`Nothing was published. Lower ${option('dialogsPerHit')}.`,
  });
}
