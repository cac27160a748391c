// Simulated ratings of turns and pairs, scored with the product's own code.

import { sumOf } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';
import type { Figure } from '@dialometer/pipeline/scores/system-scores';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { times } from './bench.ts';
import { GOOD_OR_NOT, scoreTrial, type TrialDialog } from './score-trials.ts';

/** Each figure of one simulated campaign, with its true value. */
export type ItemTrial = (random: Random) => (readonly [Figure, number])[];

/** Standard deviations are on the scale where one rating's own noise is 1. */
interface Crowd {
  /** Without a number, every rating has an unknown rater. */
  readonly raters?: number;
  readonly raterSpread?: number;
  readonly ratersEach?: number;
}

function crowdOf({ raters = 0, ratersEach = 1 }: Crowd, random: Random) {
  const everyone = times(raters, Number);
  return () => (raters > 0 ? random.sample(everyone, ratersEach) : times(ratersEach, () => null));
}

const ABOUT_TURNS = { ...GOOD_OR_NOT, about: 'turn' } as const;

/** Half of the dialogs are short and good, and the others long and worse. */
export function turnTrial(design: Crowd & { dialogs: number; dialogSpread: number }): ItemTrial {
  const { dialogs, dialogSpread, raters = 0, raterSpread = 0 } = design;
  const kinds = [
    { replies: 2, quality: 1 },
    { replies: 10, quality: 0.2 },
  ];
  const spread = Math.hypot(1, dialogSpread, raterSpread);
  const truth =
    sumOf(kinds, ({ replies, quality }) => replies * normalCdf(quality, 0, spread)) /
    sumOf(kinds, ({ replies }) => replies);
  return (random) => {
    const ratersOf = crowdOf(design, random);
    const leniency = times(raters, () => raterSpread * random.normal());
    const rated = times(dialogs, (): TrialDialog => {
      const { replies, quality } = random.pick(kinds);
      const own = quality + dialogSpread * random.normal();
      const ratings = ratersOf().flatMap((rater) =>
        times(replies, (reply) => ({
          turn: 2 * reply + 2,
          rater,
          value: Number(own + (leniency[rater ?? -1] ?? 0) + random.normal() > 0),
        })),
      );
      return { system: 'one', isDrawn: true, ratings };
    });
    return [[scoreTrial(rated, false, ABOUT_TURNS).overall.goodShare, truth]];
  };
}

interface PairDesign extends Crowd {
  readonly tasks: number;
  readonly qualities: readonly number[];
  /** Of a system's dialog about a task. */
  readonly dialogSpread: number;
  /** Added to the first dialog, which is the better system's in this share of the pairs. */
  readonly sideBias?: number;
  readonly betterFirst?: number;
}

const TIE_WITHIN = 0.3;

/** Every two systems meet on every task. Raters have their own taste in systems. */
export function pairTrial(design: PairDesign): ItemTrial {
  const { tasks, qualities, dialogSpread, raters = 0, raterSpread = 0 } = design;
  const { sideBias = 0, betterFirst = 0.5 } = design;
  const spread = Math.sqrt(1 + 2 * dialogSpread ** 2 + 2 * raterSpread ** 2);
  const chanceAt = (gap: number) =>
    sumOf([TIE_WITHIN, -TIE_WITHIN], (edge) =>
      sumOf([sideBias, -sideBias], (side) => normalCdf(gap + side + edge, 0, spread) / 4),
    );
  const winRateOf = (own: number) =>
    (sumOf(qualities, (other) => chanceAt(own - other)) - 0.5) / (qualities.length - 1);

  return (random) => {
    const ratersOf = crowdOf(design, random);
    const tastes = times(raters, () => qualities.map(() => raterSpread * random.normal()));
    const dialogs = times(tasks, (task) => {
      const own = qualities.map((quality, system) => ({
        id: task * qualities.length + system,
        system: `${system}`,
        task: `${task}`,
        isDrawn: true,
        quality: quality + dialogSpread * random.normal(),
        ratings: [] as TrialDialog['ratings'][number][],
      }));
      for (const [at, better] of own.entries()) {
        for (const worse of own.slice(at + 1)) {
          const [a, b] = random.uniform() < betterFirst ? [better, worse] : [worse, better];
          for (const rater of ratersOf()) {
            const seen = (dialog: typeof a) =>
              dialog.quality + (tastes[rater ?? -1]?.[+dialog.system] ?? 0);
            const gap = seen(a) - seen(b) + sideBias + random.normal();
            const text = Math.abs(gap) < TIE_WITHIN ? 'tie' : gap > 0 ? 'a' : 'b';
            a.ratings.push({ otherDialogId: b.id, rater, text, value: 0 });
          }
        }
      }
      return own;
    });
    const { systems } = scoreTrial(dialogs.flat(), false, {
      id: 'better',
      prompt: '',
      type: 'preference',
    });
    return systems.map(({ system, goodShare }) => [goodShare, winRateOf(qualities[+system]!)]);
  };
}
