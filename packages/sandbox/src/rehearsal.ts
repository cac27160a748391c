import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { DEFAULT_SEED, seededRandom } from '@dialometer/core/random';
import type { Reporter } from '@dialometer/core/reporter';
import { scaleOf } from '@dialometer/core/scale';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { MOST_CENTS } from '@dialometer/pipeline/batches/limits';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import type { PriceOptions } from '@dialometer/pipeline/paying/pricing';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { type PlanOptions, planBatch } from '@dialometer/pipeline/publishing/plan';
import type { Publication } from '@dialometer/pipeline/publishing/publication';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { ANY_LANGUAGE } from '@dialometer/pipeline/publishing/recruitment';
import { withSample } from '@dialometer/pipeline/publishing/selection';
import type { TimingOptions } from '@dialometer/pipeline/publishing/timing';
import { dialogIdsOf } from '@dialometer/pipeline/rating/items';
import { resolveCorpus } from '@dialometer/pipeline/scope/choose';
import { type Validation, validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { settingsFile } from '@dialometer/pipeline/workspace/layout';
import { loadSettings } from '@dialometer/pipeline/workspace/settings';
import { openWorkspace, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { adoptQuestionnaire, targetOf } from '@dialometer/store/questionnaires';
import { storeKnownAnswers } from '@dialometer/store/validation/known-answers';
import { simulateCrowd } from './simulated-crowd.ts';
import { answerAt } from './simulated-rater.ts';
import { type PlatformName, startStandIn } from './start-stand-in.ts';

export interface RehearsalOptions extends PlanOptions, TimingOptions, PriceOptions {
  /** The workspace that has the settings and, without `files`, the dialogs. It is only read. */
  readonly directory: string;
  readonly files?: readonly string[];
  readonly platform?: PlatformName;
  readonly raters?: number;
  readonly reporter?: Reporter;
}

/** Every rating behind these figures is simulated. */
export interface Rehearsal {
  readonly publication: Publication;
  /** Before the top-up. */
  readonly validation: Pick<Validation, 'ratings' | 'rules'>;
  readonly placesAdded: number;
  /** After it. */
  readonly completeDialogs: number;
  readonly spentCents: number | null;
}

const DEFAULT_SAMPLE = 20;
const CARELESS_SHARE = 0.2;

/** Runs a batch from start to end against a stand-in, in a scratch workspace that it removes. */
export async function rehearse(options: RehearsalOptions): Promise<Rehearsal> {
  if (options.platform !== undefined && !Object.hasOwn(startStandIn, options.platform)) {
    throw invalid(
      `There is no stand-in for "${options.platform}"`,
      `Rehearse on ${listed(Object.keys(startStandIn), 'or')}.`,
    );
  }
  const directory = mkdtempSync(join(tmpdir(), 'dialometer-rehearsal-'));
  let scratch: Workspace | undefined;
  try {
    await copySettings(options.directory, directory);
    scratch = await openWorkspace({ directory, reporter: options.reporter });
    return await runBatch(scratch, await copyDialogs(scratch, options), options);
  } finally {
    await scratch?.close();
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** With absolute paths for the extensions, which the settings name from their own folder. */
async function copySettings(from: string, to: string): Promise<void> {
  const { settings, extensions } = await loadSettings(from);
  const modules = extensions.modules.map(({ file }) => file);
  writeFileSync(settingsFile(to), JSON.stringify({ ...settings, extensions: modules }));
}

/** Copies the dialogs that publishing would take into the scratch workspace. */
async function copyDialogs(scratch: Workspace, options: RehearsalOptions) {
  const { files = [], directory, reporter } = options;
  const source = files.length > 0 ? scratch : await openWorkspace({ directory, reporter });
  try {
    if (source === scratch) await importDialogs(scratch, { files, corpus: options.corpus });
    const { hits, selection, questionnaire } = await planBatch(
      source,
      withSample(options, DEFAULT_SAMPLE),
    );
    const rated = new Set(selection.dialogIds);
    const shown = await dialogsByRowId(source.db, [...new Set(hits.flat().flatMap(dialogIdsOf))]);
    const copies = shown.map(({ rowId: _, ...dialog }) => dialog);
    const { corpus } = await importDialogs(scratch, { corpus: randomUUID(), dialogs: copies });
    const idsOf = (isRated: boolean) =>
      shown.filter(({ rowId }) => rated.has(rowId) === isRated).map(({ id }) => id);
    return { corpus, questionnaire, dialogs: idsOf(true), goldDialogs: idsOf(false) };
  } finally {
    if (source !== scratch) await source.close();
  }
}

type Copy = Awaited<ReturnType<typeof copyDialogs>>;

/** Makes up a true rating for each dialog, and gold answers that agree with it. */
async function simulateTrueRatings({ db }: Workspace, copy: Copy, corpusId: number, seed: number) {
  const target = targetOf(await adoptQuestionnaire(db, corpusId, copy.questionnaire));
  const { min, max } = scaleOf(target) ?? { min: 0, max: 1 };
  const qualityOf = (rowId: number) => seededRandom(seed + rowId).uniform();
  const gold = await findDialogKeys(db, corpusId, copy.goldDialogs);
  const answers = Array.from(gold.values(), ({ rowId }) => ({
    dialogId: rowId,
    questionId: target.rowId,
    answer: answerAt(target, qualityOf(rowId)),
  }));
  await storeKnownAnswers(db, 'gold', answers);
  return ({ rowId }: { rowId: number }) => min + qualityOf(rowId) * (max - min);
}

async function runBatch(scratch: Workspace, copy: Copy, options: RehearsalOptions) {
  const { corpus, questionnaire, dialogs } = copy;
  const { platform = 'prolific', seed = DEFAULT_SEED, currency } = options;
  // Only these are passed on. The options that choose dialogs have already done so.
  const { raters, dialogsPerHit, gold, checks, minutes, timeLimit, rewardCents } = options;
  const terms = { raters, dialogsPerHit, gold, checks, minutes, timeLimit, rewardCents, currency };
  const { id: corpusId } = await resolveCorpus(scratch, corpus);
  const trueRating = await simulateTrueRatings(scratch, copy, corpusId, seed);
  const standIn = await startStandIn[platform]();
  if (standIn?.platform === 'prolific' && currency === 'GBP')
    standIn.account.workspaces[0].currency = currency;
  try {
    // An empty environment keeps the user's real secrets out of it.
    const step = { corpus, environment: standIn?.environment ?? {}, confirm: async () => true };
    const publication = await publishHits(scratch, {
      ...step,
      ...terms,
      platform,
      endpoint: standIn?.endpoint,
      fluentIn: ANY_LANGUAGE,
      questionnaire,
      dialogs,
      seed,
    });
    const rateAndValidate = async (seed: number, carelessShare: number) => {
      await simulateCrowd(scratch, {
        batch: Number(publication.batch),
        standIn,
        trueRating,
        seed,
        carelessShare,
      });
      await collectHits(scratch, step);
      return validateLabels(scratch, { corpus });
    };
    const { ratings, rules } = await rateAndValidate(seed, CARELESS_SHARE);
    const { places } = await topUpHits(scratch, { ...step, budgetCents: MOST_CENTS });
    await rateAndValidate(seed + 1, 0);
    if (standIn) await reviewHits(scratch, step);
    const { spending, dialogs: done } = await closeHits(scratch, step);
    return {
      publication: { ...publication, link: null },
      validation: { ratings, rules },
      placesAdded: places,
      completeDialogs: done.complete,
      spentCents: spending?.spentCents ?? null,
    };
  } finally {
    await standIn?.close();
  }
}
