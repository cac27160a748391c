import { sumOf } from '@dialometer/core/collections';
import type { Scale } from '@dialometer/core/scale';
import type { Estimate } from '@dialometer/core/statistic';
import {
  criticalValue,
  differenceOf,
  intervalOf,
  type Measurement,
} from '@dialometer/stats/estimates/measurement';
import { borrowStrength } from '@dialometer/stats/estimates/shrinkage';
import { countsOf } from './counts.ts';
import {
  type CorpusPart,
  gaugeOf,
  goodShareOn,
  meanRatingOn,
  modelsGuess,
  type Quantity,
  withoutModel,
} from './gauge.ts';
import { type Basis, type Figure, type Figures, NO_FIGURE, type Score } from './system-scores.ts';

/** A part's score, with the measurements that comparisons and plans need. */
export interface Scored {
  readonly score: Score;
  readonly readings: Record<keyof Figures, Gauged>;
}

export interface Gauged {
  readonly figure: Figure;
  readonly humanOnly: Figure;
  /** From 0 to 1, where the figures span `range`. */
  readonly measurement?: Measurement;
  readonly range: number;
}

/** Scores parts of one kind, such as all systems, which share no dialog. */
export type Scorer = (parts: readonly CorpusPart[]) => Scored[];

const NO_READING: Gauged = { figure: NO_FIGURE, humanOnly: NO_FIGURE, range: 1 };

export function scorerOf(corpus: CorpusPart, scale: Scale | undefined): Scorer {
  const goodShares =
    scale?.threshold === undefined ? undefined : readerOf(corpus, goodShareOn(scale.threshold));
  const meanRatings = scale && readerOf(corpus, meanRatingOn(scale));
  return (parts) => {
    const [shares, means] = [goodShares?.(parts), meanRatings?.(parts)];
    return parts.map((part, index) => {
      const goodShare = shares?.[index] ?? NO_READING;
      const meanRating = means?.[index] ?? NO_READING;
      const { dialogs, rated, sampled, waiting } = countsOf(part);
      const score = {
        dialogs,
        rated,
        sampled,
        waiting,
        unreached: sumOf(part, (group) => (group.stratum ? 0 : group.dialogs)),
        basis: basisOf(meanRating, rated === dialogs),
        goodShare: goodShare.figure,
        meanRating: meanRating.figure,
        humanOnly: { goodShare: goodShare.humanOnly, meanRating: meanRating.humanOnly },
      };
      return { score, readings: { goodShare, meanRating } };
    });
  };
}

/** `first` minus `second`, which both have an interval, as one of so many comparisons. */
export function differenceBetween(first: Scored, second: Scored, comparisons: number): Figures {
  const differenceIn = (name: keyof Figures): Figure => {
    const [a, b] = [first.readings[name], second.readings[name]];
    if (!a.measurement || !b.measurement) return NO_FIGURE;
    const difference = differenceOf(a.measurement, b.measurement, criticalValue(comparisons));
    return stretched(difference, 0, a.range);
  };
  return { goodShare: differenceIn('goodShare'), meanRating: differenceIn('meanRating') };
}

function readerOf(
  corpus: CorpusPart,
  quantity: Quantity,
): (parts: readonly CorpusPart[]) => Gauged[] {
  const range = quantity.max - quantity.min;
  const humans = gaugeOf(corpus, withoutModel(quantity));
  const hasModel = modelsGuess(corpus, quantity) !== null;
  const powered = hasModel ? gaugeOf(corpus, quantity) : humans;
  return (parts) => {
    const measurements = hasModel ? borrowStrength(parts.map(powered)) : parts.map(humans);
    return parts.map((part, index) => {
      const [measurement, human] = [measurements[index], humans(part)];
      if (!measurement || !human) {
        return { ...NO_READING, figure: { ...NO_FIGURE, estimate: modelsGuess(part, quantity) } };
      }
      const reached =
        measurement.least === measurement.most || part.every(({ stratum }) => stratum);
      const figureOf = (measured: Measurement) => {
        const figure = stretched(intervalOf(measured), quantity.min, range);
        return reached ? figure : { ...NO_FIGURE, estimate: figure.estimate };
      };
      return { figure: figureOf(measurement), humanOnly: figureOf(human), measurement, range };
    });
  };
}

function stretched({ estimate, low, high }: Estimate, min: number, range: number): Estimate {
  return { estimate: min + range * estimate, low: min + range * low, high: min + range * high };
}

function basisOf(reading: Gauged, isAllRated: boolean): Basis {
  if (reading.figure.low !== null) return isAllRated ? 'census' : 'sample';
  if (reading.measurement) return 'partial';
  return reading.figure.estimate === null ? 'none' : 'model';
}
