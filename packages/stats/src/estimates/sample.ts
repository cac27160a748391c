import { groupBy, sumOf } from '@dialometer/core/collections';
import { expansionOf, type Stratum, slackOf } from './common-rate.ts';
import { addDialog, emptyTally, type Tally } from './tally.ts';

/** A dialog that has a human label, or that a random draw took. Values run from 0 to 1. */
export interface Unit {
  /** How much the dialog counts in the score. */
  readonly weight: number;
  /** By a model that did not see this dialog's label. */
  readonly predicted: number;
  /** Undefined while it is unrated. */
  readonly value: number | undefined;
  readonly drawn: boolean;
  /** It had been picked for rating before the random draw took it. */
  readonly pickedBefore: boolean;
}

/** Dialogs that no score tells apart. Every score is about a set of cells. */
export interface Cell {
  /** The dialogs of a stratum were equally likely to be drawn. Undefined where none could be. */
  readonly stratum: string | undefined;
  /** Where one simple random sample spans several strata, its rate. */
  readonly commonRate?: number | undefined;
  readonly dialogs: number;
  /** The sum of all its dialogs' weights, and their weighted mean prediction. */
  readonly weight: number;
  readonly predicted: number;
  readonly units: readonly Unit[];
}

/** The sample within one cell. A dialog's weight is that of all the dialogs that it stands for. */
export interface CellSample extends Tally {
  readonly stratum: Stratum & { readonly slack: number };
}

/** A cell is missing where no sample speaks for its stratum. */
export type Sample = ReadonlyMap<Cell, CellSample>;

/**
 * However many draws took them, the rated dialogs of a stratum are a simple random sample of it.
 * So they share its size among them, which also makes up for drawn dialogs that stayed unrated.
 */
export function sampleOf(cells: readonly Cell[]): Sample {
  const sample = new Map<Cell, CellSample>();
  for (const [name, members] of groupBy(cells, ({ stratum }) => stratum)) {
    const drawn = members.flatMap(({ units }) => units.filter((unit) => unit.drawn));
    const shareOf = responseShares(drawn);
    const counted = drawn.filter((unit) => shareOf(unit) > 0);
    const rate = members[0]!.commonRate;
    if (name === undefined || (counted.length === 0 && rate === undefined)) continue;

    const size = { dialogs: sumOf(members, ({ dialogs }) => dialogs), sampled: counted.length };
    const stratum = { ...size, slack: slackOf(size, rate) };
    const expansion = expansionOf({ ...size, sampled: sumOf(counted, shareOf) }, rate);
    for (const cell of members) {
      const tally = emptyTally();
      for (const unit of cell.units) {
        const weight = unit.weight * shareOf(unit) * expansion;
        if (weight > 0) addDialog(tally, weight, unit.predicted, unit.value!);
      }
      sample.set(cell, { ...tally, stratum });
    }
  }
  return sample;
}

/**
 * A dialog that was picked before is rated from the start, while the others may never be. It counts
 * only as far as they have been, or hand-picked dialogs would swamp an unfinished batch.
 */
function responseShares(drawn: readonly Unit[]): (unit: Unit) => number {
  const fresh = drawn.filter(({ pickedBefore }) => !pickedBefore);
  const rated = fresh.filter(({ value }) => value !== undefined);
  const response = fresh.length > 0 ? rated.length / fresh.length : 1;
  return ({ value, drawn, pickedBefore }) => {
    if (value === undefined || !drawn) return 0;
    return pickedBefore ? response : 1;
  };
}
