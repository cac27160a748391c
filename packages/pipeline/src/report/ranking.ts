import type { Estimate } from '@dialometer/core/statistic';
import { measureOf } from '../scores/measure.ts';
import type { Figure, Ranked, SystemScore, SystemScores } from '../scores/system-scores.ts';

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
export function ranked({
  systems,
  ranking,
}: Pick<SystemScores, 'systems' | 'ranking'>): (SystemScore & Ranked)[] {
  const byName = new Map(systems.map((score) => [score.system, score]));
  return ranking.map((place) => ({ ...(byName.get(place.system) as SystemScore), ...place }));
}

/** "2", or "1 to 3" where the evidence allows several. */
export function rankText({ rank: { low, high } }: Ranked): string {
  return low === high ? `${low}` : `${low} to ${high}`;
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
      return { ahead, behind, lead, clear: lead.low > 0 };
    })
    .sort((a, b) => rankOf(a.ahead) - rankOf(b.ahead) || rankOf(a.behind) - rankOf(b.behind));
}

export function negated({ estimate, low, high }: Estimate): Estimate {
  return { estimate: -estimate, low: -high, high: -low };
}
