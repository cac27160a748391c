import { advice, option, publishSample, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { type Batch, isPaid, listBatches, type PaidBatch } from '@dialometer/store/batches/batches';
import { resolveCorpus } from '../scope/choose.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface BatchOptions {
  /** The batch's number. */
  readonly batch?: number;
  readonly corpus?: string;
}

/** The named batch, or else all of the named corpus, or else all. */
export async function chooseBatches(workspace: Workspace, options: BatchOptions): Promise<Batch[]> {
  const corpus =
    options.corpus === undefined ? undefined : await resolveCorpus(workspace, options.corpus);
  const batches = (await listBatches(workspace.db))
    .filter(({ id }) => options.batch === undefined || id === options.batch)
    .filter(({ corpusId }) => corpus === undefined || corpusId === corpus.id);
  if (batches.length > 0 || options.batch === undefined) return batches;
  throw new DialometerError('not-found', `There is no batch ${options.batch}`, {
    remedy: advice`${step('hitStatus')} lists the batches.`,
  });
}

/** For steps that change a batch, which never guess. Of several, only `likely` ones compete. */
export async function chooseBatch(
  workspace: Workspace,
  options: BatchOptions,
  likely: (batch: Batch) => boolean,
): Promise<Batch> {
  const all = await chooseBatches(workspace, options);
  const candidates = all.some(likely) ? all.filter(likely) : all;
  const [batch, other] = candidates;
  if (batch && !other) return batch;
  if (!batch) {
    throw new DialometerError('not-ready', 'Nothing has been published yet', {
      remedy: advice`Start with ${publishSample}.`,
    });
  }
  const numbers = candidates.map(({ id }) => `${id}`);
  throw invalid(
    'There are several batches',
    advice`Add ${option('batch')} with ${listed(numbers, 'or')}. ${step('hitStatus')} describes them.`,
  );
}

export async function choosePaidBatch(
  workspace: Workspace,
  options: BatchOptions,
): Promise<PaidBatch> {
  const batch = await chooseBatch(workspace, options, isPaid);
  if (isPaid(batch)) return batch;
  throw new DialometerError(
    'refused',
    `Batch ${batch.id} is on "${batch.platform}", which pays nobody`,
    {
      remedy: advice`Pay its raters by your own means. ${step('hitStatus', { batch: batch.id })} shows who did how much.`,
    },
  );
}
