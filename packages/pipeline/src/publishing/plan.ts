import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted, quoted } from '@dialometer/core/phrases';
import { onlyCompares, type Questionnaire } from '@dialometer/core/questionnaire';
import { DEFAULT_SEED, seededRandom } from '@dialometer/core/random';
import { requireTranslatedCheck } from '@dialometer/crowd/form/fields';
import { goldDialogs } from '@dialometer/store/batches/candidates';
import type { HitDialog } from '@dialometer/store/batches/hits';
import type { Corpus } from '@dialometer/store/corpora';
import { type Database, withRollback } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import type { Period } from '@dialometer/store/period';
import { adoptQuestionnaire, targetOf } from '@dialometer/store/questionnaires';
import { checkRanges, DEFAULT_DIALOGS_PER_HIT, MOST_DIALOGS_IN_BATCH } from '../batches/limits.ts';
import { lacksPartners, pairUp } from '../draws/pairs.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { resolvePeriod } from '../scope/period.ts';
import type { Scope, ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { composeHits, evenOut, type Mix, withPartners } from './compose-hits.ts';
import { type Selection, type SelectionOptions, selectDialogs } from './selection.ts';
import { type DialogTimes, timeDialogs } from './work-time.ts';

export interface PlanOptions extends ScopeOptions, SelectionOptions, Partial<Mix> {
  readonly seed?: number;
}

export interface HitsPlan {
  readonly selection: Selection;
  readonly hits: HitDialog[][];
  readonly times: DialogTimes;
}

export interface BatchPlan extends HitsPlan {
  readonly corpus: Corpus;
  readonly questionnaire: Questionnaire;
}

/** The HITs that publishing would make. Nothing is written. */
export function planBatch(workspace: Workspace, options: PlanOptions): Promise<BatchPlan> {
  const mix = mixOf(options);
  return planWithRollback(workspace, options, async ({ db }, scope, period) => {
    const selection = await selectDialogs(db, scope, options, mix.seed, period);
    checkSize(workspace, selection, options.sample);
    return planHits(db, scope, selection, mix);
  });
}

export function mixOf({
  seed = DEFAULT_SEED,
  dialogsPerHit = DEFAULT_DIALOGS_PER_HIT,
  gold = 0,
  checks = 0,
}: PlanOptions) {
  return { seed, dialogsPerHit, gold, checks };
}

/** Draws and gold answers need the questionnaire stored, so `plan` runs in a transaction that is undone. */
export async function planWithRollback<Plan>(
  workspace: Workspace,
  options: PlanOptions,
  plan: (workspace: Workspace, scope: Scope, period: Period) => Promise<Plan>,
) {
  checkRanges(options);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const questionnaire = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  if (options.checks) requireTranslatedCheck(questionnaire);
  const period = await resolvePeriod(workspace, corpus.id, options);
  return withRollback(workspace.db, async (db) => {
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, questionnaire) };
    return { ...(await plan({ ...workspace, db }, scope, period)), corpus, questionnaire };
  });
}

export async function planHits(
  db: Database,
  scope: Scope,
  selection: Selection,
  mix: Mix & { readonly seed: number },
): Promise<HitsPlan> {
  const { dialogIds, sets = dialogIds.map((id) => [id]) } = selection;
  const goldIds = mix.gold > 0 ? await spareGold(db, scope, dialogIds, mix.gold) : [];
  const pairs = await pairsAmong(db, scope, dialogIds, mix.seed);
  const sidesB = new Set(pairs.values());
  // Side B is shown with its side A, and takes no step of its own.
  const steps = sets.map((set) => set.filter((id) => pairs.has(id) || !sidesB.has(id)));
  const hits = composeHits(steps, goldIds, mix, seededRandom(mix.seed));
  const shown = new Set([...hits.flat().map(({ dialogId }) => dialogId), ...sidesB]);
  const times = await timeDialogs(db, [...shown], scope.questionnaire, pairs);
  const even = evenOut(hits, times, seededRandom(mix.seed));
  return { selection, hits: even.map((hit) => withPartners(hit, pairs)), times };
}

/** Side B for each side A. None unless the questionnaire asks for a preference. */
async function pairsAmong(
  db: Database,
  { questionnaire }: Scope,
  ids: readonly number[],
  seed: number,
) {
  const { questions } = questionnaire;
  if (!questions.some(({ type }) => type === 'preference')) return new Map<number, number>();
  const dialogs = await dialogsByRowId(db, ids);
  const trials = dialogs.map(({ rowId: id, system = '', task }) => ({ id, system, task }));
  const pairs = pairUp(trials, onlyCompares(questions), seededRandom(seed));
  const paired = new Set([...pairs].flat());
  const alone = dialogs.find(({ rowId }) => !paired.has(rowId));
  const isUseless = pairs.size === 0 && targetOf(questionnaire).type === 'preference';
  if (alone && (isUseless || onlyCompares(questions))) {
    throw lacksPartners(`Dialog ${quoted(alone.id)} has no partner among those to be rated`);
  }
  return pairs;
}

function checkSize({ reporter }: Workspace, { purpose, dialogIds }: Selection, sample = 0) {
  const dialogs = counted(dialogIds.length, 'dialog');
  if (dialogIds.length > MOST_DIALOGS_IN_BATCH) {
    throw new DialometerError('refused', `${dialogs} are too many for one batch`, {
      remedy: advice`Give ${option('sample', MOST_DIALOGS_IN_BATCH)} or less.`,
    });
  }
  if (purpose === 'random' && dialogIds.length < sample) {
    reporter.warn(`The sample is smaller than asked: there was only room to draw ${dialogs}.`);
  }
}

async function spareGold(db: Database, scope: Scope, taken: readonly number[], needed: number) {
  const questionIds = scope.questionnaire.questions.map(({ rowId }) => rowId);
  const inBatch = new Set(taken);
  const all = await goldDialogs(db, scope.corpus.id, questionIds);
  const spare = all.filter((id) => !inBatch.has(id));
  if (spare.length >= needed) return spare;
  const message = `Each HIT is to have ${counted(needed, 'gold dialog')}, and the corpus has ${spare.length} besides the dialogs to be rated`;
  throw new DialometerError('not-ready', message, {
    remedy: advice`Add gold answers as docs/validation.md describes, or lower ${option('gold')}.`,
  });
}

/** A round of a batch with a schedule, before it is drawn. */
export interface NewRound {
  readonly number: number;
  readonly size: number;
  readonly period: Period;
  readonly criticalValue?: number | undefined;
  readonly day?: string;
}
