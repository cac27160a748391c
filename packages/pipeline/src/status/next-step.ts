import type { SystemProgress } from '@dialometer/store/progress';
import type { BatchStatus } from '../batches/status.ts';

/** How far one corpus has come with one questionnaire. */
export interface Standing {
  readonly corpus: string;
  readonly dialogs: number;
  readonly systems: readonly SystemProgress[];
  readonly questionnaire: { id: string; version: number; target: string } | null;
  readonly ratings: number;
  /** Those that are still open, or that someone is still owed for. */
  readonly batches: readonly (Pick<BatchStatus, 'batch' | 'platform' | 'state'> &
    Record<'places' | 'finished' | 'unpaid', number>)[];
  readonly validation: { total: number; used: number; excluded: number; stale: boolean } | null;
  readonly model: { method: string; stale: boolean; newDialogs: number } | null;
}

export interface NextStep {
  /** The arguments of `dialometer`. */
  readonly command: readonly string[];
  readonly why: string;
}

const FIRST_SAMPLE = 100;
const SAMPLE_PER_SYSTEM = 50;

/** `ambiguous` says which of the two the command has to name, because there are several. */
export function nextStep(
  standing: Standing,
  ambiguous: Record<'corpus' | 'questionnaire', boolean>,
): NextStep {
  const { corpus, questionnaire, dialogs, systems, ratings, batches, validation, model } = standing;
  const scope = [
    ...(ambiguous.corpus ? ['--corpus', corpus] : []),
    ...(ambiguous.questionnaire && questionnaire ? ['--questionnaire', questionnaire.id] : []),
  ];
  const step = (why: string, ...command: string[]) => ({ command: [...command, ...scope], why });
  const onBatch = (why: string, name: string, { batch }: { batch: number }) => ({
    command: [name, '--batch', `${batch}`],
    why,
  });

  if (ratings > 0 && (validation?.stale ?? true)) {
    return step(
      'the ratings have not been validated as they and the rules now stand',
      'labels:validate',
    );
  }
  const owed = batches.find(({ unpaid }) => unpaid > 0);
  if (owed) return onBatch('raters have finished and are not paid', 'hits:review', owed);
  const running = batches.find(
    ({ state, finished, places }) => state !== 'open' || finished < places,
  );
  if (running?.platform === 'direct')
    return { command: ['serve'], why: 'raters need the rating page' };
  if (running) return onBatch('a batch is under way', 'hits:status', running);

  const unrated = systems.filter(({ rated }) => rated === 0);
  if (unrated.length === systems.length) {
    const why = 'no dialog has a label yet; ratings:import loads ratings that you already have';
    return step(why, 'hits:publish', '--sample', `${Math.min(dialogs, FIRST_SAMPLE)}`);
  }
  const [newcomer] = unrated;
  if (newcomer && model && !model.stale) {
    const sample = `${Math.min(newcomer.dialogs, SAMPLE_PER_SYSTEM)}`;
    return step(
      'a system without rated dialogs gets no interval',
      'hits:publish',
      '--system',
      newcomer.system,
      '--sample',
      sample,
    );
  }
  if (systems.some(({ dialogs, rated }) => rated < dialogs)) {
    if (!model) return step('the other dialogs have no label yet', 'ssl:autolabel');
    if (model.stale) return step('the model is older than the human labels', 'ssl:autolabel');
    if (model.newDialogs > 0) return step('some dialogs are newer than the model', 'ssl:predict');
  }
  return step('the labels are up to date', 'report', '--out', 'report.html');
}
