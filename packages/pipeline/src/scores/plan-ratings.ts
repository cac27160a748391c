import { sumOf } from '@dialometer/core/collections';
import { invalid } from '@dialometer/core/error';
import { pays } from '@dialometer/crowd/platforms/platform';
import { withRollback } from '@dialometer/store/database';
import type { NewPrediction } from '@dialometer/store/labelling/models';
import { adoptQuestionnaire, targetOf } from '@dialometer/store/questionnaires';
import { checkRanges } from '../batches/limits.ts';
import { platformNamed } from '../batches/platform-of.ts';
import { modelWithoutJudge } from '../labelling/without-judge.ts';
import { type PriceOptions, priceHit } from '../paying/pricing.ts';
import { planBatch } from '../publishing/plan.ts';
import { type TimingOptions, timeHits } from '../publishing/timing.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { type PeriodOptions, resolvePeriod } from '../scope/period.ts';
import type { ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ScoredDialog } from './population.ts';
import { cheapestDesign, type Design } from './rating-design.ts';
import { readPopulation } from './read-population.ts';
import { scoredScale } from './score-question.ts';

export interface RatingPlanOptions
  extends ScopeOptions,
    PeriodOptions,
    TimingOptions,
    PriceOptions {
  /** Of each system's interval, from end to end: a share of the dialogs, or else of the scale. */
  readonly width?: number;
  readonly systems?: readonly string[];
  readonly platform?: string;
  /** By default, the number that is cheapest. */
  readonly raters?: number;
  readonly dialogsPerHit?: number;
}

/** At list prices. */
interface Cost {
  readonly currency: string;
  readonly rewardCents: number;
  readonly totalCents: number;
}

export interface RatingPlan extends Design {
  readonly width: number;
  readonly platform: string;
  /** For one HIT. Null where nothing is needed. */
  readonly minutes: number | null;
  /** Null where nothing is paid. */
  readonly cost: Cost | null;
  /** What the same width takes with each kind of help that there is. The last is the plan's. */
  readonly comparison: readonly (Pick<Design, 'sample' | 'raters' | 'ratings'> & {
    readonly help: Help;
    readonly suffices: boolean;
    readonly totalCents: number | null;
  })[];
}

/** The judge works through the model, and stands for all outside scores. */
type Help = 'none' | 'model' | 'model and judge';

const DEFAULT_WIDTH = 0.1;
/** So many dialogs tell how long a HIT takes. */
const TIMED_DIALOGS = 500;

/** The cheapest ratings that give each system an interval of the wanted width. Nothing is written. */
export async function planRatings(
  workspace: Workspace,
  options: RatingPlanOptions = {},
): Promise<RatingPlan> {
  const { width = DEFAULT_WIDTH, platform = 'prolific' } = options;
  checkRanges(options);
  platformNamed(workspace, platform);
  if (!(width > 0 && width < 1)) {
    throw invalid(
      `An interval cannot be ${width} wide`,
      'Give a share between 0 and 1: 0.1 is an interval such as 60% to 70%.',
    );
  }
  const { samples, strata, scale } = await samplesByHelp(workspace, options);
  const designs = samples.map(([help, dialogs]) => ({
    help,
    ...cheapestDesign({ dialogs, strata, scale }, { ...options, width }),
  }));
  const { help: _, ...design } = designs.at(-1) as (typeof designs)[number];
  // Where the plan needs nothing, the others may still need a price.
  const timed = designs.findLast(({ sample }) => sample > 0);
  const price = timed && (await priceOf(workspace, platform, timed, options));
  const comparison = designs.map(({ help, sample, raters, ratings, systems, ...rest }) => ({
    ...{ help, sample, raters, ratings },
    suffices: systems.every(({ suffices }) => suffices),
    totalCents: price?.costOf(rest)?.totalCents ?? null,
  }));
  const own = design.sample > 0 ? price : undefined;
  const cost = own?.costOf(design) ?? null;
  return { width, platform, ...design, minutes: own?.minutes ?? null, cost, comparison };
}

async function priceOf(
  workspace: Workspace,
  name: string,
  { sample, systems, raters }: Design,
  options: RatingPlanOptions,
) {
  const batch = await planBatch(workspace, {
    ...options,
    sample: Math.min(sample, TIMED_DIALOGS),
    systems: systems.filter((system) => system.sample > 0).map(({ system }) => system),
  });
  const { estimatedSeconds: seconds } = await timeHits(workspace, batch, name, options);
  const platform = platformNamed(workspace, name);
  const price =
    pays(platform) && (await priceHit(workspace, { platform, raters, seconds }, options));
  function costOf({ batches }: Pick<Design, 'batches'>): Cost | undefined {
    if (!price) return undefined;
    const { currency, rewardCents, placeCents } = price;
    const places = sumOf(batches, ({ hits, raters }) => hits * raters);
    return { currency, rewardCents, totalCents: placeCents * places };
  }
  return { minutes: seconds / 60, costOf };
}

/** The same dialogs and ratings, with the predictions that each kind of help gives. */
async function samplesByHelp(workspace: Workspace, options: RatingPlanOptions) {
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const period = await resolvePeriod(workspace, corpus.id, options);
  const { dialogs, strata, scale, unjudged } = await withRollback(workspace.db, async (db) => {
    const scope = { corpus, questionnaire: await adoptQuestionnaire(db, corpus.id, definition) };
    const target = targetOf(scope.questionnaire);
    if (target.type === 'preference') {
      throw invalid(
        `Question "${target.id}" is a preference, for which there is no plan`,
        'About 100 pairs put a win rate within 10 points either way, and 400 within 5.',
      );
    }
    const { sampleFor } = await readPopulation(db, scope, { period });
    const unjudged = await modelWithoutJudge({ ...workspace, db }, scope);
    return { ...(await sampleFor(target.rowId)), scale: scoredScale(target), unjudged };
  });
  if (!scale) {
    throw invalid(
      `Question "${definition.target}" has no scores`,
      'Give a questionnaire whose target question has numbers as its values.',
    );
  }
  const predictedBy = (predictions?: ReadonlyMap<number, NewPrediction>) =>
    dialogs.map((dialog) => {
      const { pGood, value, expected = value } = predictions?.get(dialog.id) ?? {};
      return { ...dialog, pGood, predictedRating: expected };
    });
  const samples: [Help, readonly ScoredDialog[]][] = [['none', predictedBy()]];
  if (unjudged) samples.push(['model', predictedBy(unjudged())], ['model and judge', dialogs]);
  else if (dialogs.some(({ pGood }) => pGood !== undefined)) samples.push(['model', dialogs]);
  return { samples, strata, scale };
}
