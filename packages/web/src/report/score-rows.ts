import { counted } from '@dialometer/core/phrases';
import type { Estimate } from '@dialometer/core/statistic';
import { hasInterval, ranked } from '@dialometer/pipeline/report/ranking';
import { rangeText } from '@dialometer/pipeline/report/score-text';
import type { Measure } from '@dialometer/pipeline/scores/measure';
import type {
  Basis,
  Figures,
  Score,
  SystemScores,
} from '@dialometer/pipeline/scores/system-scores';
import { html } from 'hono/html';
import { type Axis, axisOver, type ChartRow, intervalMarks, type Tone } from './charts.ts';
import { type Content, footnote } from './parts.ts';

/** In one chart. It keeps the file small whatever the corpus holds. */
export const MOST_ROWS = 40;

export function leftOut(count: number, noun: string, view: string, shown = MOST_ROWS): Content {
  return (
    count > shown &&
    footnote(html`${counted(count - shown, `more ${noun}`)} in the SQL view <code>${view}</code>`)
  );
}

const TONES = ['accent', 'second', 'third'] as const;

/** So few systems that each can have its own colour, and its own row in every slice. */
export function areFew({ systems }: SystemScores): boolean {
  return systems.length <= TONES.length;
}

export function tonesOf(scores: SystemScores): (system: string | null) => Tone {
  const order = areFew(scores) ? ranked(scores) : [];
  return (name) => TONES[order.findIndex(({ system }) => system === name)] ?? 'accent';
}

export function axisOf({ min, max, isShare, write }: Measure): Axis {
  if (isShare) return axisOver(min, max, write);
  const range = max - min;
  const steps = Number.isInteger(range) && range <= 6 ? range : 4;
  return axisOver(min, max, (tick) => `${Number(tick.toPrecision(3))}`, steps);
}

const IN_PLACE_OF_INTERVAL: Record<Basis, string> = {
  sample: 'no interval',
  partial: 'no interval',
  model: 'model’s guess',
  none: 'no score',
};

export function estimateText(figures: Figures, { of, write }: Measure): string {
  const { estimate } = of(figures);
  return estimate === null ? '–' : write(estimate);
}

/** "58 to 71%", for a narrow column. */
export function shortRange(figure: Estimate, write: (value: number) => string): string {
  return rangeText(figure, write).replace('% to', ' to');
}

export function scoreRow(label: string, score: Score, measure: Measure, tone: Tone): ChartRow {
  const figure = measure.of(score);
  const measured = hasInterval(figure);
  return {
    label,
    marks: intervalMarks(figure, measured ? tone : 'muted'),
    figure: estimateText(score, measure),
    range: measured ? shortRange(figure, measure.write) : IN_PLACE_OF_INTERVAL[score.basis],
  };
}
