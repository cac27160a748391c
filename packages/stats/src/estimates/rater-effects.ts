// Some raters are harsher than others. A rating is taken to be its group's mean, plus its dialog's
// own quality, plus its rater's effect, plus noise. Raters are compared on the dialogs that they
// share, and on the groups that both have a random part of. The effects are the best linear
// unbiased predictions of that mixed model (Henderson 1975).

import { groupBy, sumOf } from '@dialometer/core/collections';
import { dot } from '../arithmetic.ts';
import { conjugateGradient } from '../conjugate-gradient.ts';
import { connectedParts } from '../connected-parts.ts';
import {
  isSampled,
  type Observation,
  type Rating,
  ratingWeight,
  sampleWeight,
} from './observation.ts';

/** What it does to one mean that its dialogs had these raters and not others. */
export interface RaterCorrection {
  readonly shift: number;
  readonly variance: number;
  /** Means can be compared only where this is the same. Otherwise nothing links their raters. */
  readonly panel: number;
  /** How far the mean leans on each rater, and that times the covariance of their effects. */
  readonly loads: Float64Array;
  readonly covariances: Float64Array;
}

/** With fewer ratings, a rater's effect is noise like any other. */
const FEWEST_RATINGS = 3;
/** So many raters are a sample of a crowd. Fewer are a panel, and scores are by their average. */
export const SMALLEST_CROWD = 8;
/** Of the effects in a panel, which is too small to show it. It is wide, so that the data decide. */
const PANEL_VARIANCE = 0.35 ** 2;
const LEAST_VARIANCE = 1e-6;

/** A dialog's ratings. Raters and groups are given by their index among the model's unknowns. */
interface Block {
  readonly ratings: readonly Rating[];
  /** Undefined for hand-picked dialogs, which are like no group. */
  readonly group: number | undefined;
  readonly weight: number;
}

/** Raters who are linked by dialogs or groups. */
interface Panel {
  readonly id: number;
  /** Each rater's share of the panel's sample. */
  readonly shares: ReadonlyMap<number, number>;
  readonly isCrowd: boolean;
  readonly variance: number;
}

export function raterCovariance(first: RaterCorrection, second: RaterCorrection): number {
  return dot(first.loads, second.covariances);
}

/** Fits the model, and corrects the mean of any sample that is made of whole groups. */
export function raterCorrector(
  groups: readonly (readonly Observation[])[],
  ofRating: (rating: number) => number,
): (sample: readonly Observation[]) => RaterCorrection {
  const { blocks, indexOf, unknowns } = blocksOf(groups, ofRating);
  const { residualOf, noise, ofDialog } = varianceComponents(blocks);
  const { panelOf, crowdId } = panelsOf(blocks, unknowns, residualOf);
  const raters = [...indexOf.values()];

  const ridge = new Float64Array(unknowns);
  for (const rater of raters) ridge[rater] = noise / panelOf(rater).variance;
  /** X'WY for the ratings Y that `outcomeOf` gives, with each dialog's own quality absorbed in W. */
  function weighted(outcomeOf: (rating: Rating, block: Block) => number): Float64Array {
    const sums = new Float64Array(unknowns);
    for (const block of blocks) {
      const { ratings, group } = block;
      const pull = 1 / (ratings.length + (group === undefined ? 0 : noise / ofDialog));
      const quality = pull * sumOf(ratings, (rating) => outcomeOf(rating, block));
      for (const rating of ratings) {
        const rest = outcomeOf(rating, block) - quality;
        if (rating.rater !== undefined) sums[rating.rater]! += rest;
        if (group !== undefined) sums[group]! += rest;
      }
    }
    return sums;
  }
  const diagonal = ridge.map((value) => value + 1);
  for (const { ratings, group } of blocks) {
    for (const index of [group, ...ratings.map(({ rater }) => rater)])
      if (index !== undefined) diagonal[index]!++;
  }
  const solve = conjugateGradient(diagonal, (effects) =>
    weighted(
      ({ rater }, { group }) =>
        (rater === undefined ? 0 : effects[rater]!) + (group === undefined ? 0 : effects[group]!),
    ).map((sum, index) => sum + ridge[index]! * effects[index]!),
  );
  const effects = raters.length > 0 ? solve(weighted(({ value }) => value)) : ridge;

  return (sample) => {
    const loads = new Float64Array(unknowns);
    const byPanel = new Map<Panel, number>();
    const total = sumOf(sample, sampleWeight);
    // The spread of the sample's ratings already shows so much of a crowd's variance.
    let counted = 0;
    for (const dialog of sample) {
      const unit = sampleWeight(dialog) / total / sumOf(dialog.ratings, ratingWeight);
      for (const rating of dialog.ratings) {
        const share = unit * ratingWeight(rating);
        const rater = indexOf.get(rating.rater);
        const panel = panelOf(rater);
        byPanel.set(panel, (byPanel.get(panel) ?? 0) + share);
        if (rater === undefined) continue;
        loads[rater]! += share;
        if (panel.isCrowd) counted += panel.variance * share ** 2;
      }
    }
    for (const [{ shares, isCrowd }, load] of byPanel) {
      if (!isCrowd) for (const [rater, share] of shares) loads[rater]! -= load * share;
    }
    const covariances = solve(loads).map((value) => noise * value);
    const [panel] = byPanel.keys();
    return {
      shift: -dot(loads, effects),
      variance: Math.max(0, dot(loads, covariances) - counted),
      panel: panel!.isCrowd ? crowdId : panel!.id,
      loads,
      covariances,
    };
  };
}

/** The model's unknowns are the groups' means and, after those, the raters' effects. */
function blocksOf(
  groups: readonly (readonly Observation[])[],
  ofRating: (rating: number) => number,
) {
  const found: Block[] = [];
  for (const [group, dialogs] of groups.entries()) {
    for (const dialog of dialogs) {
      const { ratings, otherRatings, isLost } = dialog;
      if (isSampled(dialog)) found.push({ ratings, group, weight: sampleWeight(dialog) });
      const isPicked = !isLost && (!isSampled(dialog) || otherRatings.length > 0);
      if (isPicked && ratings.length + otherRatings.length > 1) {
        found.push({ ratings: [...ratings, ...otherRatings], group: undefined, weight: 0 });
      }
    }
  }
  const byRater = groupBy(
    found.flatMap(({ ratings }) => ratings),
    ({ rater }) => rater,
  );
  const indexOf = new Map<number | undefined, number>();
  for (const [rater, { length }] of byRater) {
    if (rater !== undefined && length >= FEWEST_RATINGS)
      indexOf.set(rater, groups.length + indexOf.size);
  }
  const blocks = found.map(({ ratings, group, weight }) => ({
    group,
    weight,
    ratings: ratings.map(({ rater, value }) => ({
      rater: indexOf.get(rater),
      value: ofRating(value),
    })),
  }));
  return { blocks, indexOf, unknowns: groups.length + indexOf.size };
}

/** By the method of moments. The raters' gaps are left in the noise, which errs on the safe side. */
function varianceComponents(blocks: readonly Block[]) {
  const meanOf = (ratings: readonly Rating[]) =>
    sumOf(ratings, ({ value }) => value) / ratings.length;
  const squaresOf = (ratings: readonly Rating[], mean = meanOf(ratings)) =>
    sumOf(ratings, ({ value }) => (value - mean) ** 2);
  const sampled = blocks.filter(({ group }) => group !== undefined);
  const groups = Array.from(
    groupBy(sampled, ({ group }) => group),
    ([group, members]) => [group, members.flatMap(({ ratings }) => ratings)] as const,
  );
  /** Pooled over the sets, with one degree of freedom more at `prior`. */
  const varianceWithin = (sets: readonly (readonly Rating[])[], prior: number) =>
    (sumOf(sets, (set) => squaresOf(set)) + prior) / (sumOf(sets, ({ length }) => length - 1) + 1);
  const total = varianceWithin(
    groups.map(([, ratings]) => ratings),
    0.25,
  );
  const noise = varianceWithin(
    blocks.map(({ ratings }) => ratings),
    total,
  );
  const means = new Map(groups.map(([group, ratings]) => [group, meanOf(ratings)]));
  return {
    noise,
    ofDialog: Math.max(0, total - noise),
    residualOf: ({ value }: Rating, { group }: Block) => value - means.get(group)!,
  };
}

/** The connected parts of the graph of groups and raters, in which all unknown raters are one. */
function panelsOf(
  blocks: readonly Block[],
  unknownRater: number,
  residualOf: (rating: Rating, block: Block) => number,
) {
  const partOf = connectedParts(
    blocks.flatMap(({ ratings, group }) =>
      ratings.map(
        ({ rater = unknownRater }) => [rater, group ?? ratings[0]!.rater ?? unknownRater] as const,
      ),
    ),
  );
  const rootOf = (node = unknownRater) => partOf(node);

  const sampled = blocks.filter(({ group }) => group !== undefined);
  const panels = new Map<number, Panel>();
  for (const [id, members] of groupBy(sampled, ({ group }) => rootOf(group))) {
    const total = sumOf(members, ({ weight }) => weight);
    const known = members.flatMap((block) =>
      block.ratings
        .filter(({ rater }) => rater !== undefined)
        .map((rating) => ({
          rater: rating.rater!,
          share: block.weight / block.ratings.length / total,
          residual: residualOf(rating, block),
        })),
    );
    const byRater = groupBy(known, ({ rater }) => rater);
    const shares = new Map(
      Array.from(byRater, ([rater, own]) => [rater, sumOf(own, ({ share }) => share)]),
    );
    const size =
      sumOf(shares.values(), Number) ** 2 / sumOf(shares.values(), (share) => share ** 2);
    const isCrowd = size > SMALLEST_CROWD - 0.5;
    const residuals = Array.from(byRater.values(), (own) => own.map(({ residual }) => residual));
    const variance = isCrowd ? crowdVariance(residuals, size) : PANEL_VARIANCE;
    panels.set(id, { id, shares, isCrowd, variance });
  }
  const unsampled = { id: -1, shares: new Map(), isCrowd: false, variance: PANEL_VARIANCE };
  return {
    panelOf: (rater: number | undefined): Panel => panels.get(rootOf(rater)) ?? unsampled,
    crowdId: rootOf(),
  };
}

/** The mean product of two residuals of one rater, raised as Student's t is for a small crowd. */
function crowdVariance(byRater: readonly (readonly number[])[], size: number): number {
  const repeated = byRater.filter(({ length }) => length > 1);
  const products = sumOf(
    repeated,
    (own) =>
      (sumOf(own, Number) ** 2 - sumOf(own, (value) => value ** 2)) / own.length / (own.length - 1),
  );
  return Math.max(LEAST_VARIANCE, ((products / (repeated.length || 1)) * size) / (size - 3));
}
