import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted, numeral, quoted } from '@dialometer/core/phrases';
import { type Reporter, warn } from '@dialometer/core/reporter';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { type HostedForm, type Platform, pays } from '@dialometer/crowd/platforms/platform';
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

/** By default, a rater may hold a HIT for this many times its length, and at least this long. */
const DEFAULT_LIMIT = { times: 4, leastMinutes: 30 };
/** A HIT this many times as long as the usual one makes the batch needlessly dear. */
const UNEVEN = 2;

/** All HITs earn the same, so the longest sets the time. Refuses any that the platform would. */
export async function timeHits(
  workspace: Workspace,
  plan: BatchPlan,
  platformName: string,
  options: TimingOptions,
): Promise<Timing> {
  const platform = platformNamed(workspace, platformName);
  await requireAllFit(workspace, platform, plan);
  const opening = secondsToBegin(plan.questionnaire);
  const lengths = plan.hits
    .map((hit) => Math.ceil((opening + secondsForHit(hit, plan.times)) / 60))
    .sort((a, b) => a - b);
  const longest = lengths.at(-1) ?? 1;
  const median = lengths[Math.floor((lengths.length - 1) / 2)] ?? longest;
  const { minutes = longest } = options;
  const ample = Math.ceil(DEFAULT_LIMIT.times * Math.max(longest, minutes));
  const { timeLimit = Math.max(DEFAULT_LIMIT.leastMinutes, ample) } = options;
  if (pays(platform)) {
    warnOfPrice(workspace.reporter, plan, { minutes, longest, median });
    requireFairLimit(timeLimit, minutes);
  }
  return { estimatedSeconds: minutes * 60, allowedSeconds: timeLimit * 60 };
}

function warnOfPrice(
  reporter: Reporter,
  { times }: BatchPlan,
  { minutes, longest, median }: Record<'minutes' | 'longest' | 'median', number>,
): void {
  if (minutes < longest) {
    warn(
      reporter,
      advice`The longest HIT takes about ${counted(longest, 'minute')}, so with ${option('minutes', minutes)} it pays less an hour than stated.`,
    );
  } else if (longest > UNEVEN * median) {
    const { id } = [...times.values()].reduce((a, b) => (b.seconds > a.seconds ? b : a));
    warn(
      reporter,
      advice`Every HIT is paid as the longest, which takes ${counted(longest, 'minute')} where most take ${median}. The longest dialog is ${quoted(id)}. A higher ${option('dialogsPerHit')} evens them out, and costs less.`,
    );
  }
}

/** Prolific's rule, which is fair to any paid rater. */
function requireFairLimit(timeLimit: number, minutes: number): void {
  const least = Math.ceil(2 + 2 * minutes + 2 * Math.sqrt(minutes));
  if (timeLimit >= least) return;
  const message = `The time limit is too tight for ${counted(minutes, 'minute')} of paid work`;
  const remedy = advice`Give ${option('timeLimit', least)} or more.`;
  throw new DialometerError('refused', message, { remedy });
}

/** A platform that hosts the form limits its size. */
async function requireAllFit(
  workspace: Workspace,
  { title, hostedForm }: Platform,
  { corpus, questionnaire, hits }: BatchPlan,
): Promise<void> {
  if (!hostedForm) return;
  const formOf = await hitForms(workspace, corpus.id, questionnaire);
  for (const [done, hit] of hits.entries()) {
    await requireFit(workspace, title, hostedForm, hit, await formOf(hit));
    workspace.reporter.progress('Reading HITs', done + 1, hits.length);
  }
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
