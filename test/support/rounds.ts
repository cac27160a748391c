import type { Dialog } from '@dialometer/core/dialog';

/** Dialogs "v1-0", "v2-0" and so on. Those with one number are tries at one task. */
export function pairedDialogs(count: number, from = 0): Dialog[] {
  return ['v1', 'v2'].flatMap((system) =>
    Array.from({ length: count }, (_, at) => ({
      id: `${system}-${from + at}`,
      system,
      task: `task ${from + at}`,
      turns: [{ speaker: 'user' as const, text: `Request ${from + at} to ${system}.` }],
    })),
  );
}

/** What a perfect rater says, where each system has this share of good dialogs. */
export function ratingsAt(shares: Record<string, number>) {
  return ({ id, system }: { id: string; system?: string }) => {
    const spread = (Number(id.split('-')[1]) * (system === 'v1' ? 0.618034 : 0.414214)) % 1;
    return spread < shares[system!]! ? 5 : 1;
  };
}

export const UNTIL_DECIDED = { untilDecided: true, candidate: 'v2', baseline: 'v1' };
