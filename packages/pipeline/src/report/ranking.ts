import type { Estimate } from '@dialometer/core/statistic';
import { measureOf } from '../scores/measure.ts';
import {
  type Figure,
  ROUNDING,
  type SystemScore,
  type SystemScores,
} from '../scores/system-scores.ts';

/** How far `ahead` leads `behind`. */
export interface SystemLead {
  readonly ahead: string;
  readonly behind: string;
  readonly lead: Estimate;
  /** The interval leaves no room for the opposite. */
  readonly clear: boolean;
}

export function hasInterval(figure: Figure): figure is Estimate {
  return figure.estimate !== null && figure.low !== null && figure.high !== null;
}

/** Best first. Systems without an interval come after those with one. */
export function ranked(scores: SystemScores): SystemScore[] {
  const { of, min } = measureOf(scores);
  const estimate = (score: SystemScore) => of(score).estimate ?? min - 1;
  const measured = (score: SystemScore) => Number(hasInterval(of(score)));
  return scores.systems.toSorted((a, b) => measured(b) - measured(a) || estimate(b) - estimate(a));
}

/** The differences, each with the better system first, in the order of the ranking. */
export function leadsOf(scores: SystemScores): SystemLead[] {
  const { of } = measureOf(scores);
  const ranks = new Map(ranked(scores).map(({ system }, rank) => [system, rank]));
  const rankOf = (system: string) => ranks.get(system) as number;
  return scores.differences
    .flatMap((difference) => {
      const figure = of(difference);
      if (!hasInterval(figure)) return [];
      const { system, baseline } = difference;
      const [ahead, behind, lead] =
        rankOf(system) < rankOf(baseline)
          ? [system, baseline, figure]
          : [baseline, system, negated(figure)];
      return { ahead, behind, lead, clear: lead.low > ROUNDING };
    })
    .sort((a, b) => rankOf(a.ahead) - rankOf(b.ahead) || rankOf(a.behind) - rankOf(b.behind));
}

function negated({ estimate, low, high }: Estimate): Estimate {
  return { estimate: -estimate, low: -high, high: -low };
}
