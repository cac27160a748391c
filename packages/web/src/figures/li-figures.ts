import { counted, percent } from '@dialometer/core/phrases';
import type { Comparison } from '@dialometer/pipeline/experiments/compare';
import * as Plot from '@observablehq/plot';
import { figureSvg, PALETTE } from './svg.ts';

const PANELS_IN_A_ROW = 4;
const MOST_TICKS = 3;
const PANEL = { width: 220, height: 170 };
/** A file has no page behind it, and a viewer's backdrop may be dark. */
const style = { fontSize: '12px', color: 'black', background: 'white' };

/** Figures 2 to 4 of Li et al., and the same curve for AUC, by file name. */
export function liFigures(comparison: Comparison): Record<string, string> {
  return {
    'figure-2-ratings.svg': ratingsFigure(comparison),
    'figure-3-accuracy.svg': curvesFigure(comparison, 'accuracy', 'Accuracy'),
    'figure-4-f-score.svg': curvesFigure(comparison, 'f1', 'F-score'),
    'figure-5-auc.svg': curvesFigure(comparison, 'auc', 'AUC'),
  };
}

function ratingsFigure({ ratings, dialogs, goodShare, question }: Comparison): string {
  const caption = {
    title: `Ratings of "${question}"`,
    description: `${percent(goodShare)} of ${counted(dialogs, 'labelled dialog')} are good.`,
  };
  const bar = { x: 'rating', y: 'dialogs' };
  return figureSvg(caption, {
    style,
    height: 360,
    marginTop: 36,
    marginLeft: 56,
    marginBottom: 44,
    x: { type: 'band', label: `${question} (good dialogs in blue)`, tickFormat: String },
    y: { label: 'Dialogs', grid: true },
    color: { domain: [false, true], range: [PALETTE.orange, PALETTE.blue] },
    marks: [
      Plot.barY(ratings, { ...bar, fill: 'good' }),
      Plot.text(ratings, { ...bar, text: 'dialogs', dy: -9 }),
      Plot.ruleY([0]),
    ],
  });
}

/** A panel for each method, since a dozen lines in one panel cannot be told apart. */
function curvesFigure(comparison: Comparison, metric: 'accuracy' | 'f1' | 'auc', label: string) {
  const methods = [...new Set(comparison.results.map(({ method }) => method))];
  const points = comparison.results.map((row) => {
    const [value, error] = [row[metric] ?? Number.NaN, row.standardErrors[metric] ?? 0];
    const rate = row.labels / comparison.dialogs;
    return { method: row.method, rate, value, low: value - error, high: value + error };
  });
  const panel = {
    fx: ({ method }: { method: string }) => methods.indexOf(method) % PANELS_IN_A_ROW,
    fy: ({ method }: { method: string }) => Math.floor(methods.indexOf(method) / PANELS_IN_A_ROW),
  };
  const rates = [...new Set(points.map(({ rate }) => rate))];
  const ticks = rates.filter((_, index) => index % Math.ceil(rates.length / MOST_TICKS) === 0);
  const curve = { x: 'rate', y: 'value', z: 'method' };
  const caption = {
    title: `${label} by training rate`,
    description: 'A panel for each method, with one standard error. The other methods are in grey.',
  };
  return figureSvg(caption, {
    style,
    width: 80 + PANEL.width * Math.min(methods.length, PANELS_IN_A_ROW),
    height: 90 + PANEL.height * Math.ceil(methods.length / PANELS_IN_A_ROW),
    marginTop: 48,
    marginLeft: 52,
    marginBottom: 44,
    x: { type: 'log', label: 'Share of dialogs labelled', tickFormat: '.2~p', ticks, inset: 10 },
    y: { label, labelAnchor: 'top', grid: true, nice: true, ticks: 4 },
    fx: { axis: null },
    fy: { axis: null, padding: 0.2 },
    marks: [
      Plot.line(points, { ...curve, stroke: '#d0d0d0', strokeWidth: 1, marker: 'tick' }),
      Plot.ruleX(points, { ...panel, x: 'rate', y1: 'low', y2: 'high', stroke: PALETTE.blue }),
      Plot.line(points, {
        ...panel,
        ...curve,
        stroke: PALETTE.blue,
        strokeWidth: 2,
        marker: 'dot',
      }),
      Plot.text(
        methods.map((method) => ({ method })),
        { ...panel, text: 'method', frameAnchor: 'top-left', dy: -16, fontWeight: 'bold' },
      ),
    ],
  });
}
