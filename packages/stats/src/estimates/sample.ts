import { groupBy, sumOf } from '@dialometer/core/collections';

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
  readonly dialogs: number;
  /** The sum of all its dialogs' weights, and their weighted mean prediction. */
  readonly weight: number;
  readonly predicted: number;
  readonly units: readonly Unit[];
}

export interface Stratum {
  readonly dialogs: number;
  /** Its randomly drawn dialogs that are rated. */
  readonly sampled: number;
}

/** A rated dialog of the random sample. */
export interface Observation {
  readonly stratum: Stratum;
  readonly value: number;
  readonly predicted: number;
  /** The weight of all the dialogs that it stands for. */
  readonly weight: number;
}

/** The observations in each cell. A cell is missing where its whole stratum has none. */
export type Sample = ReadonlyMap<Cell, readonly Observation[]>;

/**
 * However many draws took them, the rated dialogs of a stratum are a simple random sample of it.
 * So they share its size among them, which also makes up for drawn dialogs that stayed unrated.
 */
export function sampleOf(cells: readonly Cell[]): Sample {
  const sample = new Map<Cell, Observation[]>();
  for (const [name, members] of groupBy(cells, ({ stratum }) => stratum)) {
    const drawn = members.flatMap(({ units }) => units.filter((unit) => unit.drawn));
    const shareOf = responseShares(drawn);
    const counted = drawn.filter((unit) => shareOf(unit) > 0);
    if (name === undefined || counted.length === 0) continue;

    const stratum = { dialogs: sumOf(members, ({ dialogs }) => dialogs), sampled: counted.length };
    const expansion = stratum.dialogs / sumOf(counted, shareOf);
    for (const cell of members) {
      const observations = cell.units.map((unit) => ({
        stratum,
        value: unit.value!,
        predicted: unit.predicted,
        weight: unit.drawn ? unit.weight * shareOf(unit) * expansion : 0,
      }));
      sample.set(
        cell,
        observations.filter(({ weight }) => weight > 0),
      );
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
  return ({ value, pickedBefore }) => {
    if (value === undefined) return 0;
    return pickedBefore ? response : 1;
  };
}
