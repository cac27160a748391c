import { type Advice, advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { type Batch, isPaid, listBatches } from '@dialometer/store/batches/batches';
import { listingsOf } from '@dialometer/store/batches/listings';
import { roundsOf } from '@dialometer/store/batches/rounds';
import { listCorpora } from '@dialometer/store/corpora';
import { questionnaireByRowId, questionnairesOf, targetOf } from '@dialometer/store/questionnaires';
import { closeHits } from '../batches/close.ts';
import { fetchWork, keepFilled } from '../batches/fetch-work.ts';
import { offerListings } from '../batches/listings.ts';
import { connectBatch, type PlatformOptions } from '../batches/platform-of.ts';
import { stateOf } from '../batches/status.ts';
import type { Scope } from '../scope/scope.ts';
import type { ShardOptions } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { advanceDaily } from './daily.ts';
import { advanceUntilDecided } from './until-decided.ts';

export interface AdvanceOptions extends PlatformOptions, ShardOptions {
  /** The clock for which days are over, and which rounds lapse. */
  readonly now?: () => Date;
}

/**
 * Collects a batch that has a schedule, and takes whichever step is due. It can be killed and run
 * again, also by two commands at once. Returns how much work was new.
 */
export async function advanceBatch(
  workspace: Workspace,
  batch: Batch,
  options: AdvanceOptions,
): Promise<number> {
  const { db } = workspace;
  const isOver = async () => (await roundsOf(db, batch.id)).at(-1)?.final;
  const connected = isPaid(batch) ? await connectBatch(workspace, batch, options) : undefined;
  const fetched = connected && (await fetchWork(connected));
  if (batch.state === 'open' && !(await isOver())) await openDueRounds(workspace, batch, options);

  if (await isOver()) {
    if ((await stateOf(db, batch)) !== 'closed')
      await closeHits(workspace, { ...options, batch: batch.id });
  } else if (connected) {
    const isDue = (await listingsOf(db, batch.id)).some((one) => one.offered < one.ordered);
    if (isDue && batch.state === 'open') await offerListings(connected);
    // Only now, so that raters whom the platform sends anyway go to the new round.
    await keepFilled(connected, isDue ? [] : (fetched?.idle ?? []));
  }
  return fetched?.collected ?? 0;
}

async function openDueRounds(workspace: Workspace, batch: Batch, options: AdvanceOptions) {
  const { schedule } = batch;
  const { now = () => new Date() } = options;
  const scopes = await scopesOf(workspace, batch);
  const { current, published } = scopes;
  if (targetOf(current.questionnaire).rowId !== targetOf(published.questionnaire).rowId) {
    const message = `The target question of batch ${batch.id} has been reworded`;
    throw new DialometerError('conflict', message, {
      remedy: advice`Run ${step('closeHits', { batch: batch.id })}, and publish another batch.`,
    });
  }
  if (schedule?.kind === 'daily') {
    await advanceDaily(workspace, { ...batch, schedule }, published, now());
  } else if (schedule) {
    await advanceUntilDecided(workspace, { ...batch, schedule }, scopes, options);
  }
}

/** Raters get the questionnaire as it was published, and scores follow its current version. */
export async function scopesOf({ db }: Workspace, { corpusId, questionnaireId }: Batch) {
  const corpus = (await listCorpora(db)).find(({ id }) => id === corpusId) as Scope['corpus'];
  const published = await questionnaireByRowId(db, questionnaireId);
  const current = (await questionnairesOf(db, corpusId)).find(({ id }) => id === published.id);
  return {
    published: { corpus, questionnaire: published },
    current: { corpus, questionnaire: current ?? published },
  };
}

/** For steps with other work to do, which a platform that is down must not stop. Returns the failures. */
export async function advanceBatches(
  workspace: Workspace,
  only: (batch: Batch) => boolean,
  options: AdvanceOptions = {},
): Promise<Advice[]> {
  const failures: Advice[] = [];
  for (const batch of (await listBatches(workspace.db)).filter(only)) {
    if (!batch.schedule || (await stateOf(workspace.db, batch)) === 'closed') continue;
    await advanceBatch(workspace, batch, options).catch((error) => {
      if (!(error instanceof DialometerError)) throw error;
      const { message, remedy } = error.advice;
      failures.push(advice`Batch ${batch.id} was not moved on: ${message}. ${remedy}`);
    });
  }
  return failures;
}
