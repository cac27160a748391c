// Every rating costs about the same, and a first one of a new dialog tells more than a second one of
// an old dialog. So further raters are bought only to check raters, or where dialogs run out.

import { sumOf } from '@dialometer/core/collections';
import type { Scale } from '@dialometer/core/scale';
import { furtherSample, raterNoise } from '@dialometer/stats/estimates/sample-size';
import { mean } from '@dialometer/stats/mean';
import { DEFAULT_DIALOGS_PER_HIT, DEFAULT_RATERS } from '../batches/limits.ts';
import { onlySystems } from '../draws/random-draw.ts';
import type { ScoredSystem } from './comparisons.ts';
import { measureOf } from './measure.ts';
import type { ScoredDialog } from './population.ts';
import { isDrawn, type Stratum } from './randomness.ts';
import { scoreEachSystem } from './score-question.ts';
import { outcomeOf } from './scorer.ts';
import { isRatedSample } from './strata.ts';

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

export interface Design {
  readonly systems: readonly SystemPlan[];
  /** In all. */
  readonly sample: number;
  readonly raters: number;
  /** The part of the sample that gets more raters, for the rules and for agreement. */
  readonly overlap: { readonly dialogs: number; readonly raters: number } | null;
  readonly ratings: number;
  readonly hits: number;
  /** What to publish. */
  readonly batches: readonly (Record<'sample' | 'raters' | 'hits', number> & {
    readonly systems: readonly string[];
  })[];
}

interface Evidence {
  readonly dialogs: readonly ScoredDialog[];
  readonly strata: readonly Stratum[];
  readonly scale: Scale;
}

interface Goal {
  readonly width: number;
  readonly systems?: readonly string[];
  readonly raters?: number;
  readonly dialogsPerHit?: number;
}

const RATER_COUNTS = [1, 2, 3, 4, 5];
/** Agreement takes this many shared dialogs in all, and the rules this share of new raters' work. */
const OVERLAP = { dialogs: 30, share: 0.1 };

export function cheapestDesign(evidence: Evidence, goal: Goal): Design {
  const { dialogsPerHit = DEFAULT_DIALOGS_PER_HIT } = goal;
  const planners = scoreEachSystem(evidence.dialogs, evidence.scale).systems.map((scored) => ({
    system: scored.system,
    planFor: plannerOf(scored, evidence, goal.width),
  }));
  const choices = (goal.raters === undefined ? RATER_COUNTS : [goal.raters]).map((raters) => {
    const systems = onlySystems(planners, goal.systems).map(({ planFor }) => planFor(raters));
    return { raters, systems, short: sumOf(systems, ({ suffices }) => Number(!suffices)) };
  });
  const { raters, systems } = choices.reduce((a, b) => (b.short < a.short ? b : a));
  const sample = sumOf(systems, (system) => system.sample);

  const shared = evidence.dialogs.filter(({ ratings }) => ratings.length > 1).length;
  const wanted = Math.max(OVERLAP.dialogs - shared, OVERLAP.share * sample);
  const overlap = overlapOf(systems, goal.raters === undefined && raters === 1 ? wanted : 0);
  const batches = [
    { ...overlap, sample: overlap.each * overlap.systems.length, raters: DEFAULT_RATERS },
    ...systems.map(({ system, sample }) => ({
      systems: [system],
      sample: sample - (overlap.systems.includes(system) ? overlap.each : 0),
      raters,
    })),
  ].map(({ systems, sample, raters }) => {
    return { systems, sample, raters, hits: Math.ceil(sample / dialogsPerHit) };
  });
  const dialogs = batches[0]?.sample ?? 0;
  return {
    systems,
    sample,
    raters,
    overlap: dialogs > 0 ? { dialogs, raters: DEFAULT_RATERS } : null,
    ratings: sumOf(batches, (batch) => batch.sample * batch.raters),
    hits: sumOf(batches, ({ hits }) => hits),
    batches: batches.filter((batch) => batch.sample > 0),
  };
}

/** One batch takes equally many of each of its systems, so it leaves out those that need few. */
function overlapOf(plans: readonly SystemPlan[], wanted: number) {
  const largestFirst = plans.toSorted((a, b) => b.sample - a.sample);
  const taking = largestFirst.filter(({ sample }, at) => at === 0 || sample * (at + 1) >= wanted);
  const each = Math.min(Math.ceil(wanted / taking.length), taking.at(-1)?.sample ?? 0);
  return {
    each,
    systems: plans.filter((plan) => taking.includes(plan)).map(({ system }) => system),
  };
}

/** The function gives a system's plan for a number of raters. */
function plannerOf(
  { system, score, means }: ScoredSystem,
  { strata, scale }: Evidence,
  width: number,
): (raters: number) => SystemPlan {
  const { key, min, max } = measureOf({ scale });
  const { dialogs, sampled, waiting, unreached } = score;
  const { low, high } = score[key];
  const widthNow = low === null || high === null ? null : (high - low) / (max - min);
  const parts = strata
    .map((stratum) => stratum.dialogs.filter((dialog) => dialog.system === system))
    .filter(({ length }) => length > 0);
  const own = parts.map((part) => ({
    dialogs: part.length,
    sampled: part.filter(isRatedSample).length,
    undrawn: part.filter((dialog) => !isDrawn(dialog)).length,
  }));
  const { ofRating } = outcomeOf(key, scale, []);
  const answers = parts
    .flatMap((part) => part.filter(isRatedSample))
    .map(({ ratings }) => ratings.map(({ value }) => ofRating(value)));
  const noise = raterNoise(answers);
  const noiseSoFar = noise && noise * mean(answers.map(({ length }) => 1 / length));
  const isNarrow = widthNow !== null && widthNow <= width && unreached === 0;
  const undrawn = dialogs - sampled - waiting;
  return (raters) => {
    const needed = isNarrow
      ? 0
      : furtherSample(own, width, means[key], noise / raters - noiseSoFar);
    const sample = Math.min(needed, undrawn);
    return { system, dialogs, sampled, waiting, widthNow, sample, suffices: needed <= undrawn };
  };
}
