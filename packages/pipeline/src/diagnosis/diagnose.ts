import { chunks, groupBy } from '@dialometer/core/collections';
import { shortened } from '@dialometer/core/phrases';
import { ratesDialogs, tickedOptions } from '@dialometer/core/questionnaire';
import { boundedSample, DEFAULT_SEED } from '@dialometer/core/random';
import { isGood } from '@dialometer/core/scale';
import { idMasker } from '@dialometer/crowd/masking/id-masker';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { lonePassage } from '@dialometer/crowd/masking/passages';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { judgeReasons, tickedAnswers } from '@dialometer/store/report/failure-notes';
import { ranked } from '../report/ranking.ts';
import { resolvePeriod } from '../scope/period.ts';
import { type Scope, targetKeyOf, targetOf } from '../scope/scope.ts';
import type { ScoredDialog } from '../scores/population.ts';
import { readPopulation } from '../scores/read-population.ts';
import type { ScoreOptions, Scoring } from '../scores/score-systems.ts';
import { bySystem, inOrder } from '../scores/scorer.ts';
import { isRatedSample } from '../scores/strata.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type GapPart, gapParts, type TaskChange, taskChanges } from './gap.ts';
import { groupReasons, type ReasonGroup } from './judge-reasons.ts';
import { type AllSucceed, allSucceed } from './repeated-trials.ts';
import {
  dialogsToSearch,
  type GoodScale,
  goodnessOf,
  type SearchedDialog,
} from './searched-dialogs.ts';
import { keyOf } from './traits.ts';
import { type FoundWeakSpot, findWeakSpots } from './weak-spots.ts';

/** Why the systems fail. It is plain data, and all of its texts but the ids and traits are masked. */
export interface Diagnosis {
  /** False where the question calls no whole dialog good or bad, or nothing has a label. */
  readonly isSearched: boolean;
  /** Of a large corpus, only a sample is searched. */
  readonly isSample: boolean;
  /** Most harmful first. */
  readonly spots: readonly FoundWeakSpot[];
  readonly gap: Gap | null;
  readonly allSucceed: readonly (AllSucceed & { readonly system: string })[];
  readonly judgeReasons: readonly (ReasonGroup & { system: string; judgedBad: number })[];
}

export interface Gap {
  readonly ahead: string;
  readonly behind: string;
  /** In the share of good dialogs. */
  readonly lead: number;
  /** By confirmed weak spot. */
  readonly parts: readonly GapPart[];
  /** Counts of tasks, and the worst of those that `behind` does worse. */
  readonly tasks: Record<'shared' | 'better' | 'worse', number> & { worst: readonly TaskChange[] };
}

const NOT_SEARCHED: Diagnosis = {
  isSearched: false,
  isSample: false,
  spots: [],
  gap: null,
  allSucceed: [],
  judgeReasons: [],
};

/** Raters wait while the embedded database reads transcripts. */
const TRANSCRIPTS_AT_ONCE = 500;
const MOST_TASKS = 20;
const LONGEST_TASK = 120;
const MOST_REASONS = 3000;

/** `scores` are those of the same scope and options. Without `read`, it reads their dialogs again. */
export async function diagnose(
  workspace: Workspace,
  scope: Scope,
  scores: SystemScores,
  options: ScoreOptions = {},
  read?: Omit<Scoring, 'scores'>,
): Promise<Diagnosis> {
  const { settings } = workspace;
  const question = targetOf(scope.questionnaire);
  if (!ratesDialogs(question) || scores.scale?.threshold === undefined) return NOT_SEARCHED;
  const scale = scores.scale as GoodScale;
  const { population, sample } = read ?? (await readSample(workspace, scope, options));
  const { dialogs } = sample;
  const reasons = await reasonsOfJudge(workspace, scope, dialogs, scale);
  if (scores.overall.rated === 0 && !scores.usesModel) {
    return { ...NOT_SEARCHED, judgeReasons: reasons };
  }

  const searched = await withTranscripts(workspace, scope, dialogsToSearch(dialogs));
  const { spots, dialogsWith } = findWeakSpots(searched, scale, settings.masking);
  const byTask = (some: readonly ScoredDialog[]) =>
    groupBy(
      some.filter(({ index }) => population.tasks[index]),
      ({ index }) => population.tasks[index] as string,
    );

  function gapOf(pair: Pick<Gap, 'ahead' | 'behind' | 'lead'>): Gap {
    const systems = bySystem(searched);
    const [ahead = [], behind = []] = [systems.get(pair.ahead), systems.get(pair.behind)];
    const inLogs = spots.filter(
      ({ system, kind, isConfirmed }) =>
        isConfirmed && kind !== 'tag' && (system === pair.ahead || system === pair.behind),
    );
    const traits = Array.from(groupBy(inLogs, ({ trait }) => keyOf(trait)).values(), (same) => {
      const [{ name, trait }] = same as [FoundWeakSpot];
      return { name, dialogs: dialogsWith(trait) };
    });
    const { worse, ...counts } = taskChanges(byTask(dialogs), pair, scale);
    const mask = idMasker(settings.masking);
    const worst = worse
      .slice(0, MOST_TASKS)
      .map((change) => ({ ...change, task: shortened(mask(change.task), LONGEST_TASK) }));
    const parts = gapParts({ ahead, behind }, traits, scale);
    return { ...pair, parts, tasks: { ...counts, worse: worse.length, worst } };
  }

  const pair = pairOf(scores, options);
  return {
    isSearched: true,
    isSample: searched.length < dialogs.length,
    spots,
    gap: pair ? gapOf(pair) : null,
    allSucceed: inOrder(bySystem(dialogs.filter(isRatedSample))).flatMap(([system, own]) => {
      const tasks = Array.from(byTask(own).values(), (trials) =>
        trials.map((trial) => goodnessOf(trial, scale) as number),
      );
      return allSucceed(tasks).map((figure) => ({ system, ...figure }));
    }),
    judgeReasons: reasons,
  };
}

async function readSample(workspace: Workspace, scope: Scope, options: ScoreOptions) {
  const period = await resolvePeriod(workspace, scope.corpus.id, options);
  const { population, sampleFor } = await readPopulation(workspace.db, scope, { period });
  return { population, sample: await sampleFor(targetOf(scope.questionnaire).rowId) };
}

/** The two systems that the options name, or else the best two. */
function pairOf(scores: SystemScores, { baseline, candidate }: ScoreOptions) {
  const named = [baseline, candidate].filter((name) => name !== undefined);
  const measured = ranked(scores).filter(({ basis }) => basis === 'sample');
  const others = measured.filter(({ system }) => !named.includes(system));
  const wanted = [...named, ...others.map(({ system }) => system)].slice(0, 2);
  const [ahead, behind] = measured.filter(({ system }) => wanted.includes(system));
  if (!ahead || !behind) return undefined;
  const lead = Number(ahead.goodShare.estimate) - Number(behind.goodShare.estimate);
  return { ahead: ahead.system, behind: behind.system, lead };
}

async function withTranscripts(
  workspace: Workspace,
  scope: Scope,
  dialogs: readonly ScoredDialog[],
): Promise<SearchedDialog[]> {
  const tagsOf = await raterTags(workspace, scope);
  const searched: SearchedDialog[] = [];
  for (const chunk of chunks(dialogs, TRANSCRIPTS_AT_ONCE)) {
    const byId = new Map(chunk.map((scored) => [scored.id, scored]));
    for (const dialog of await dialogsByRowId(workspace.db, [...byId.keys()])) {
      const scored = byId.get(dialog.rowId) as ScoredDialog;
      searched.push({ ...scored, dialog, tags: tagsOf(scored) });
    }
  }
  return searched;
}

/** A dialog has the tags that at least half of its raters ticked. */
async function raterTags({ db }: Workspace, { corpus, questionnaire }: Scope) {
  const questions = new Map(
    questionnaire.questions.flatMap((one) =>
      one.type === 'text' && one.options ? [[one.rowId, one]] : [],
    ),
  );
  const answers = await tickedAnswers(db, corpus.id, [...questions.keys()]);
  const byDialog = groupBy(answers, ({ dialogId }) => dialogId);
  return ({ id, ratings, otherRatings }: ScoredDialog): string[] => {
    const ticks = (byDialog.get(id) ?? []).flatMap(({ questionId, answer }) => {
      const question = questions.get(questionId);
      return question ? tickedOptions(question, answer) : [];
    });
    return [...groupBy(ticks, ({ label }) => label)]
      .filter(([, { length }]) => length >= (ratings.length + otherRatings.length) / 2)
      .map(([label]) => label);
  };
}

async function reasonsOfJudge(
  { db, settings }: Workspace,
  scope: Scope,
  dialogs: readonly ScoredDialog[],
  { threshold, lowerIsBetter }: GoodScale,
): Promise<Diagnosis['judgeReasons']> {
  const all = await judgeReasons(db, targetKeyOf(scope));
  const bad = all.filter(({ value }) => !isGood(value, threshold, lowerIsBetter));
  if (bad.length === 0) return [];
  // The judge saw masked text, but the patterns in the settings may have grown since.
  const masker = createMasker(settings.masking);
  const reasons = new Map(
    boundedSample(bad, MOST_REASONS, DEFAULT_SEED).map(({ rowId, text }) => [
      rowId,
      { rowId, text: masker.mask([lonePassage(text)])[0]?.text ?? '' },
    ]),
  );
  return inOrder(bySystem(dialogs)).flatMap(([system, own]) => {
    const judged = own.flatMap(({ id }) => reasons.get(id) ?? []);
    return groupReasons(judged).map((group) => ({ system, judgedBad: judged.length, ...group }));
  });
}
