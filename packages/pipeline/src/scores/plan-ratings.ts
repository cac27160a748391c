import { sumOf } from '@dialometer/core/collections';
import { invalid } from '@dialometer/core/error';
import { pays } from '@dialometer/crowd/platforms/platform';
import { furtherSample } from '@dialometer/stats/estimates/sample-size';
import { withRollback } from '@dialometer/store/database';
import { adoptQuestionnaire, targetOf } from '@dialometer/store/questionnaires';
import { checkRanges, DEFAULT_DIALOGS_PER_HIT, DEFAULT_RATERS } from '../batches/limits.ts';
import { platformNamed } from '../batches/platform-of.ts';
import { onlySystems } from '../draws/random-draw.ts';
import { type PriceOptions, priceHit } from '../paying/pricing.ts';
import { planBatch } from '../publishing/plan.ts';
import { type TimingOptions, timeHits } from '../publishing/timing.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { type PeriodOptions, resolvePeriod } from '../scope/period.ts';
import type { ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ScoredSystem } from './comparisons.ts';
import { type Measure, measureOf } from './measure.ts';
import { isDrawn, type Stratum } from './randomness.ts';
import { readPopulation } from './read-population.ts';
import { scoredScale, scoreEachSystem } from './score-question.ts';
import { isRatedSample } from './strata.ts';

export interface RatingPlanOptions
  extends ScopeOptions,
    PeriodOptions,
    TimingOptions,
    PriceOptions {
  /** Of each system's interval, from end to end: a share of the dialogs, or else of the scale. */
  readonly width?: number;
  readonly systems?: readonly string[];
  readonly platform?: string;
  readonly raters?: number;
  readonly dialogsPerHit?: number;
}

export interface SystemPlan {
  readonly system: string;
  readonly dialogs: number;
  readonly sampled: number;
  /** Drawn but unrated. The plan does not count on them. */
  readonly waiting: number;
  /** Null where there is no interval yet. */
  readonly widthNow: number | null;
  /** How many more dialogs to draw. */
  readonly sample: number;
  /** False where the width also takes ratings for the waiting dialogs, or more dialogs. */
  readonly suffices: boolean;
}

export interface RatingPlan {
  readonly width: number;
  readonly platform: string;
  readonly systems: readonly SystemPlan[];
  /** In all, with one batch for each system. */
  readonly sample: number;
  readonly raters: number;
  readonly ratings: number;
  readonly hits: number;
  /** For one HIT. Null where nothing is needed. */
  readonly minutes: number | null;
  /** At list prices. Null where nothing is paid. */
  readonly cost: { currency: string; rewardCents: number; totalCents: number } | null;
}

const DEFAULT_WIDTH = 0.1;
/** So many dialogs tell how long a HIT takes. */
const TIMED_DIALOGS = 500;

/** How many more ratings give each system an interval of the wanted width. Nothing is written. */
export async function planRatings(
  workspace: Workspace,
  options: RatingPlanOptions = {},
): Promise<RatingPlan> {
  const { width = DEFAULT_WIDTH, platform = 'prolific', raters = DEFAULT_RATERS } = options;
  const { dialogsPerHit = DEFAULT_DIALOGS_PER_HIT } = options;
  checkRanges(options);
  const source = platformNamed(workspace, platform);
  if (!(width > 0 && width < 1)) {
    throw invalid(
      `An interval cannot be ${width} wide`,
      'Give a share between 0 and 1: 0.1 is an interval such as 60% to 70%.',
    );
  }
  const systems = await planSystems(workspace, options, width);
  const sample = sumOf(systems, (system) => system.sample);
  const hits = sumOf(systems, (system) => Math.ceil(system.sample / dialogsPerHit));
  const plan = { width, platform, systems, sample, raters, ratings: sample * raters, hits };
  if (sample === 0) return { ...plan, minutes: null, cost: null };

  const batch = await planBatch(workspace, {
    ...options,
    sample: Math.min(sample, TIMED_DIALOGS),
    systems: systems.filter((system) => system.sample > 0).map(({ system }) => system),
  });
  const { estimatedSeconds: seconds } = await timeHits(workspace, batch, platform, options);
  if (!pays(source)) return { ...plan, minutes: seconds / 60, cost: null };
  const hit = { platform: source, raters, seconds };
  const { currency, rewardCents, placeCents } = await priceHit(workspace, hit, options);
  const cost = { currency, rewardCents, totalCents: placeCents * raters * hits };
  return { ...plan, minutes: seconds / 60, cost };
}

async function planSystems(workspace: Workspace, options: RatingPlanOptions, width: number) {
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const period = await resolvePeriod(workspace, corpus.id, options);
  const { dialogs, strata, scale } = await withRollback(workspace.db, async (db) => {
    const questionnaire = await adoptQuestionnaire(db, corpus.id, definition);
    const target = targetOf(questionnaire);
    const { sampleFor } = await readPopulation(db, { corpus, questionnaire }, { period });
    return { ...(await sampleFor(target.rowId)), scale: scoredScale(target) };
  });
  if (!scale) {
    throw invalid(
      `Question "${definition.target}" has no scores`,
      'Give a questionnaire whose target question has numbers as its values.',
    );
  }
  const plans = scoreEachSystem(dialogs, scale).systems.map((scored) =>
    planSystem(scored, strata, measureOf({ scale }), width),
  );
  return onlySystems(plans, options.systems);
}

function planSystem(
  { system, score, means }: ScoredSystem,
  strata: readonly Stratum[],
  { key, min, max }: Measure,
  width: number,
): SystemPlan {
  const { dialogs, sampled, waiting, unreached } = score;
  const { low, high } = score[key];
  const widthNow = low === null || high === null ? null : (high - low) / (max - min);
  const own = strata
    .map((stratum) => stratum.dialogs.filter((dialog) => dialog.system === system))
    .filter(({ length }) => length > 0)
    .map((part) => ({
      dialogs: part.length,
      sampled: part.filter(isRatedSample).length,
      undrawn: part.filter((dialog) => !isDrawn(dialog)).length,
    }));
  const isNarrow = widthNow !== null && widthNow <= width && unreached === 0;
  const needed = isNarrow ? 0 : furtherSample(own, width, means[key]);
  const undrawn = dialogs - sampled - waiting;
  const sample = Math.min(needed, undrawn);
  return { system, dialogs, sampled, waiting, widthNow, sample, suffices: needed <= undrawn };
}
