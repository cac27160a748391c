import { percent, withMinus } from '@dialometer/core/phrases';
import type { Figure, Figures, SystemScores } from './system-scores.ts';

/** What systems are compared on, and how its figures are written. */
export interface Measure {
  readonly key: keyof Figures;
  readonly name: string;
  /** Over a narrow column. */
  readonly heading: string;
  readonly isShare: boolean;
  /** What the figure is a share or a mean of. */
  readonly items: 'dialogs' | 'replies' | 'comparisons';
  /** What the share of them are. */
  readonly quality: 'good' | 'won';
  readonly min: number;
  readonly max: number;
  of(figures: Figures): Figure;
  write(value: number): string;
  /** A difference, as a bare number of `gapUnit`. */
  writeGap(value: number): string;
  readonly gapUnit: string;
}

export const goodShareMeasure: Measure = {
  key: 'goodShare',
  name: 'Share of good dialogs',
  heading: 'Good',
  isShare: true,
  items: 'dialogs',
  quality: 'good',
  min: 0,
  max: 1,
  of: (figures) => figures.goodShare,
  write: (value) => percent(value),
  writeGap: (value) => visibly(value * 100, 0),
  gapUnit: 'percentage points',
};

const winRateMeasure: Measure = {
  ...goodShareMeasure,
  name: 'Win rate',
  heading: 'Win rate',
  items: 'comparisons',
  quality: 'won',
};

export function meanRatingMeasure({ min, max }: { min: number; max: number }): Measure {
  const digits = max - min > 10 ? 1 : 2;
  return {
    key: 'meanRating',
    name: 'Mean rating',
    heading: 'Mean',
    isShare: false,
    items: 'dialogs',
    quality: 'good',
    min,
    max,
    of: (figures) => figures.meanRating,
    write: (value) => value.toFixed(digits),
    writeGap: (value) => visibly(value, digits),
    gapUnit: 'scale points',
  };
}

/** The share of good dialogs, unless the question has no good or bad. */
export function measureOf({ scale, about }: Pick<SystemScores, 'scale' | 'about'>): Measure {
  if (about === 'pair') return winRateMeasure;
  const items = about === 'turn' ? 'replies' : 'dialogs';
  return scale && scale.threshold === undefined
    ? { ...meanRatingMeasure(scale), items }
    : { ...goodShareMeasure, name: `Share of good ${items}`, items };
}

/** A bound that clears zero must not be rounded to it. */
function visibly(value: number, digits: number): string {
  const hidden = value !== 0 && Number(value.toFixed(digits)) === 0;
  return withMinus(hidden ? `${Number(value.toPrecision(1))}` : value.toFixed(digits));
}
