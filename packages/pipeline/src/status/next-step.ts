import { type NextStep, publishSample, type StepName, step } from '@dialometer/core/advice';
import type { SystemProgress } from '@dialometer/store/progress';
import type { BatchStatus } from '../batches/status.ts';
import { stepForRounds } from '../rounds/status.ts';

/** How far one corpus has come with one questionnaire. */
export interface Standing {
  readonly corpus: string;
  readonly dialogs: number;
  readonly systems: readonly SystemProgress[];
  readonly questionnaire: { id: string; version: number; target: string } | null;
  readonly ratings: number;
  /** Those that are still open, or that someone is still owed for. */
  readonly batches: readonly (Pick<BatchStatus, 'batch' | 'platform' | 'state'> &
    Partial<Pick<BatchStatus, 'rounds'>> &
    Record<'places' | 'finished' | 'unpaid', number> & { readonly paid: boolean })[];
  readonly validation: { total: number; used: number; excluded: number; stale: boolean } | null;
  readonly model: { method: string; stale: boolean; newDialogs: number } | null;
  /** Whether the labels allow a model to be trained. */
  readonly learnable: boolean;
  /** The systems with dialogs that no rated random sample has reached. */
  readonly undersampled: readonly string[];
}

export type Recommendation = NextStep & { readonly why: string };

const SAMPLE_PER_SYSTEM = 50;

/** `ambiguous` says which of the two the step has to name, because there are several. */
export function nextStep(
  standing: Standing,
  ambiguous: Record<'corpus' | 'questionnaire', boolean>,
): Recommendation {
  const { corpus, questionnaire, systems, ratings, batches, validation, model } = standing;
  const scope = {
    corpus: ambiguous.corpus ? corpus : undefined,
    questionnaire: ambiguous.questionnaire ? questionnaire?.id : undefined,
  };
  const inScope = (why: string, name: StepName, options = {}) => ({
    ...step(name, { ...options, ...scope }),
    why,
  });
  const onBatch = (why: string, name: StepName, { batch }: { batch: number }) => ({
    ...step(name, { batch }),
    why,
  });

  const [moveOn] = batches.flatMap(
    ({ batch, rounds }) => (rounds && stepForRounds(batch, rounds)) ?? [],
  );
  if (moveOn) return moveOn;
  if (ratings > 0 && (validation?.stale ?? true)) {
    const why = 'the ratings have not been validated as they and the rules now stand';
    return inScope(why, 'validateLabels');
  }
  const owed = batches.find(({ unpaid }) => unpaid > 0);
  if (owed) return onBatch('raters have finished and are not paid', 'reviewHits', owed);
  const running = batches.find(
    ({ state, finished, places }) => state !== 'open' || finished < places,
  );
  if (running?.paid) return onBatch('a batch is under way', 'hitStatus', running);
  if (running) return { ...step('startServer'), why: 'raters need the rating page' };

  if (systems.every(({ rated }) => rated === 0)) {
    const why = 'no dialog has a label yet; you can also import ratings that you have';
    return inScope(why, 'publishHits', publishSample.options);
  }
  const unfinished = systems.filter(({ dialogs, rated }) => rated < dialogs);
  if (unfinished.length > 0 && standing.learnable) {
    if (!model) return inScope('the other dialogs have no label yet', 'autolabel');
    if (model.stale) return inScope('the model is older than its inputs', 'autolabel');
  }
  const gap = unfinished.find(({ system }) => standing.undersampled.includes(system));
  if (gap) {
    const sample = Math.min(gap.dialogs - gap.rated, SAMPLE_PER_SYSTEM);
    const why = 'the random sample does not reach all of this system';
    return inScope(why, 'publishHits', { systems: [gap.system], sample });
  }
  const why = model?.stale ? 'it brings the labels up to date' : 'the labels are up to date';
  return inScope(why, 'writeReport', { out: 'report.html' });
}
