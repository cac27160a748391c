import { groupBy, sumOf } from '@dialometer/core/collections';
import { counted, listed, percent, quoted } from '@dialometer/core/phrases';
import { type Estimate, valueOrNull } from '@dialometer/core/statistic';
import { connectedParts } from '@dialometer/stats/connected-parts';
import { bradleyTerry, type Comparison } from '@dialometer/stats/estimates/bradley-terry';
import { criticalValue } from '@dialometer/stats/estimates/intervals';
import { balanceSides } from '@dialometer/stats/estimates/side-bias';
import { pairsOf, rankingOf } from './comparisons.ts';
import { criticalValueFor } from './looks.ts';
import { isRated, LARGEST_CLUSTER, type ScoredDialog } from './population.ts';
import { isDrawn } from './randomness.ts';
import type { ReleaseOptions } from './release-check.ts';
import { bySystem, countsOf, inOrder } from './scorer.ts';
import {
  type Difference,
  type Figure,
  NO_FIGURE,
  type Preferences,
  type QuestionScores,
  type Score,
  YES_OR_NO,
} from './system-scores.ts';

/** A system's figure is its win rate, and a difference is the wins less the losses of a match-up. */
export function scorePreferences(
  id: string,
  dialogs: readonly ScoredDialog[],
  options: ReleaseOptions,
): QuestionScores {
  const given = comparisonsOf(dialogs);
  const { comparisons, firstSideWins, oneSided } = balanceSides(given);
  const model = bradleyTerry(comparisons);
  const groupOf = new Map(model.groups.flatMap((group) => group.map((system) => [system, group])));
  const groups = inOrder(bySystem(dialogs));
  // A baseline's dialogs may be from an older draw, so the most cautious system decides.
  const z = Math.max(criticalValue(), ...groups.map(([, own]) => criticalValueFor(own)));
  const systems = groups.map(([system, own]) => ({
    system,
    score: scoreOf(own, groupOf.has(system) ? model.winRate(system, z) : undefined),
  }));

  function differencesOf(options: ReleaseOptions): Difference[] {
    const compared = systems.filter(({ system }) => groupOf.has(system));
    const pairs = pairsOf(compared, options).filter(
      ([a, b]) => groupOf.get(a.system) === groupOf.get(b.system),
    );
    return pairs.map(([{ system }, { system: baseline }]) => {
      // A release check counts the pairs of those two alone, since preferences can go in a circle.
      const met =
        options.baseline === undefined ? [] : comparisons.filter(isBetween(system, baseline));
      const source = met.length > 0 ? bradleyTerry(met) : model;
      const { estimate, low, high } = source.chance(
        system,
        baseline,
        criticalValue(pairs.length, z),
      );
      const lead = { estimate: 2 * estimate - 1, low: 2 * low - 1, high: 2 * high - 1 };
      return { system, baseline, goodShare: lead, meanRating: lead };
    });
  }

  const allPairs = differencesOf({});
  const ranking = rankingOf(systems, YES_OR_NO, allPairs);
  const ranked = ranking.filter(({ system }) => groupOf.has(system));
  return {
    id,
    about: 'pair',
    scale: YES_OR_NO,
    usesModel: false,
    overall: { ...scoreOf(dialogs, undefined), basis: given.length > 0 ? 'sample' : 'none' },
    systems: systems.map(({ system, score }) => ({ system, ...score })),
    differences: options.baseline === undefined ? allPairs : differencesOf(options),
    ranking,
    preferences: {
      comparisons: given.length,
      systems: ranked.map(({ system }) => ({
        system,
        ...recordOf(system, given),
        winRate: model.winRate(system, z),
        strength: model.strength(system, z),
      })),
      groups: model.groups,
      firstSideWins: valueOrNull(firstSideWins),
      oneSidedMatchUps: oneSided,
    },
  };
}

function isBetween(...systems: string[]) {
  return ({ first, second }: Comparison) => systems.includes(first) && systems.includes(second);
}

function recordOf(system: string, comparisons: readonly Comparison[]) {
  const outcomes = comparisons.flatMap(({ first, second, outcome }) =>
    first === system ? outcome : second === system ? 1 - outcome : [],
  );
  const count = (wanted: number) => sumOf(outcomes, (outcome) => Number(outcome === wanted));
  return { wins: count(1), ties: count(0.5), losses: count(0) };
}

/** Preferences speak for tasks like those that were compared, so no dialog counts as unreached. */
function scoreOf(dialogs: readonly ScoredDialog[], winRate: Estimate | undefined): Score {
  const figure: Figure = winRate ?? NO_FIGURE;
  const figures = { goodShare: figure, meanRating: figure };
  return {
    ...countsOf(dialogs),
    unreached: 0,
    basis: winRate ? 'sample' : 'none',
    ...figures,
    humanOnly: figures,
    unreachedGuess: { goodShare: null, meanRating: null },
  };
}

/** Each pair of dialogs counts once, however many people compared it. */
function comparisonsOf(dialogs: readonly ScoredDialog[]): Comparison[] {
  const rated = dialogs.filter(
    (dialog) => isRated(dialog) && (isDrawn(dialog) || !dialog.isPicked),
  );
  const byId = new Map(rated.map((dialog) => [dialog.id, dialog]));
  const choices = rated.flatMap((first) =>
    first.ratings.flatMap(({ against, rater, value }) => {
      const second = byId.get(against as number);
      return second && second.system !== first.system ? { first, second, rater, value } : [];
    }),
  );
  // Pairs that share a dialog are alike even where the logs name no task.
  const nodeOf = ({ task, id }: ScoredDialog) => (task === undefined ? id : -1 - task);
  const partOf = connectedParts(
    choices.map(({ first, second }) => [nodeOf(first), nodeOf(second)]),
  );
  const parts = groupBy(choices, ({ first }) => partOf(nodeOf(first)));
  return [...parts.values()].flatMap((part, index) => {
    const isTask = part.length <= LARGEST_CLUSTER * choices.length;
    const pairs = groupBy(part, ({ first, second }) => [first.id, second.id].sort().join());
    return [...pairs.values()].flatMap((own) =>
      own.map(({ first, second, rater, value }) => ({
        first: first.system,
        second: second.system,
        outcome: value,
        weight: (first.weight + second.weight) / 2 / own.length,
        task: isTask ? index : parts.size + Math.min(first.id, second.id),
        // Users who rate their own dialogs come without a rater.
        rater: rater ?? (first.user === undefined ? undefined : -1 - first.user),
      })),
    );
  });
}

/** What a reader must know about a preference question's figures. */
export function* notesOnPreferences(
  { systems }: Pick<QuestionScores, 'systems'>,
  { firstSideWins, oneSidedMatchUps, groups }: Preferences,
): Generator<string> {
  const unmet = systems
    .filter(({ basis }) => basis !== 'sample')
    .map(({ system }) => quoted(system));
  if (unmet.length > 0) {
    yield `No used preference from a random draw sets ${listed(unmet, 'or')} against another system.`;
  }
  if (groups.length > 1) {
    const named = groups.map((group) => listed(group.map(quoted))).join('; ');
    yield `These groups never met, so win rates and strengths hold only within each: ${named}.`;
  }
  if (firstSideWins) {
    const { estimate, low, high } = firstSideWins;
    const leaning =
      low > 0.5
        ? 'Raters favour side A'
        : high < 0.5
          ? 'Raters favour side B'
          : 'No bias towards one side shows';
    yield `${leaning}: A wins ${percent(estimate)} (${percent(low)} to ${percent(high)}). Both orders count equally in the figures.`;
  }
  if (oneSidedMatchUps > 0) {
    yield `In ${counted(oneSidedMatchUps, 'match-up')}, one system was nearly always A. If raters saw them in that order, a bias towards one side would pass for quality.`;
  }
}
