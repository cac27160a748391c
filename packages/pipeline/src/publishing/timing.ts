import { advice, option } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { counted, numeral } from '@dialometer/core/phrases';
import type { HitForm } from '@dialometer/crowd/form/hit-form';
import { type HostedForm, pays } from '@dialometer/crowd/platforms/platform';
import { mean } from '@dialometer/stats/mean';
import type { HitDialog } from '@dialometer/store/batches/hits';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { platformNamed } from '../batches/platform-of.ts';
import { hitForms } from '../rating/hit-forms.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { BatchPlan } from './plan.ts';

export interface TimingOptions {
  /** How long a HIT takes. By default this is estimated from its length. */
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
/** A few hundred HITs tell how long one takes. */
const TIMED_HITS = 200;
const INSTRUCTION_SECONDS = 30;
const SECONDS_PER_WORD = 60 / 200;
/** For text without spaces too: a word is taken to be this many bytes of UTF-8. */
const BYTES_PER_WORD = 5.5;
const SECONDS_PER_QUESTION = 5;

/** How long a careful rater needs for a HIT. */
function secondsFor({ sheets }: HitForm): number {
  return INSTRUCTION_SECONDS + sumOf(sheets, secondsForSheet);
}

export function secondsForSheet(sheet: {
  turns: readonly { text: string }[];
  fields: readonly unknown[];
}): number {
  const words = sumOf(sheet.turns, ({ text }) => Buffer.byteLength(text)) / BYTES_PER_WORD;
  return words * SECONDS_PER_WORD + sheet.fields.length * SECONDS_PER_QUESTION;
}

/** Reads the HITs as raters will see them, and refuses any that the platform would. */
export async function timeHits(
  workspace: Workspace,
  { corpus, questionnaire, hits }: BatchPlan,
  platformName: string,
  options: TimingOptions,
): Promise<Timing> {
  const formOf = await hitForms(workspace, corpus.id, questionnaire);
  const platform = platformNamed(workspace, platformName);
  const { hostedForm } = platform;
  const read = hostedForm ? hits : hits.slice(0, TIMED_HITS);
  const lengths: number[] = [];
  for (const hit of read) {
    const form = await formOf(hit);
    if (hostedForm) await requireFit(workspace, platform.title, hostedForm, hit, form);
    workspace.reporter.progress('Reading HITs', lengths.push(secondsFor(form)), read.length);
  }
  const { minutes = Math.ceil(mean(lengths) / 60) } = options;
  const longest = lengths.reduce((most, seconds) => Math.max(most, seconds / 60), minutes);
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
