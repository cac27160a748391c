import { normalised } from '@dialometer/stats/arithmetic';
import type { FeatureRow } from '../learner.ts';
import { sharesFromLogs } from '../numerics/log-odds.ts';
import { EVENTS } from './features.ts';
import { type Distribution, LEVELS, type LevelledRow } from './levels.ts';

/** The chance of each step from one event to the next, for each level. */
export interface MarkovChain {
  readonly kind: 'markov-chain';
  readonly levels: readonly {
    readonly logPrior: number;
    /** The step from event i to event j is at `i * EVENTS.length + j`. */
    readonly logSteps: readonly number[];
  }[];
}

const SIZE = EVENTS.length;
/**
 * A level's steps from an event are joined by this many that follow all levels' habits. Adding one
 * to every count instead would count each step of a dialog against the rarer levels.
 */
const BORROWED_STEPS = 10;
/** Makes a step that nobody has seen equally unlikely at every level, and not impossible. */
const UNSEEN = 0.01;

export function fitMarkovChain(rows: readonly LevelledRow[]): MarkovChain {
  const usual = rowShares(countSteps(rows).map((count) => count + UNSEEN));
  const levels = LEVELS.map((level) => {
    const own = rows.filter((row) => row.level === level);
    const counts = countSteps(own).map((count, step) => count + BORROWED_STEPS * usual[step]!);
    return { logPrior: Math.log(own.length + 1), logSteps: rowShares(counts).map(Math.log) };
  });
  return { kind: 'markov-chain', levels };
}

export function predictMarkovChain(
  model: MarkovChain,
  rows: readonly FeatureRow[],
): Distribution[] {
  return rows.map(({ tokens = [] }) =>
    sharesFromLogs(
      model.levels.map(({ logPrior, logSteps }) => {
        let sum = logPrior;
        for (let i = 1; i < tokens.length; i++)
          sum += logSteps[tokens[i - 1]! * SIZE + tokens[i]!]!;
        return sum;
      }),
    ),
  );
}

function countSteps(rows: readonly FeatureRow[]): number[] {
  const counts = new Array<number>(SIZE * SIZE).fill(0);
  for (const { tokens = [] } of rows) {
    for (let i = 1; i < tokens.length; i++) counts[tokens[i - 1]! * SIZE + tokens[i]!]!++;
  }
  return counts;
}

function rowShares(counts: readonly number[]): number[] {
  return EVENTS.flatMap((_, from) => normalised(counts.slice(from * SIZE, (from + 1) * SIZE)));
}
