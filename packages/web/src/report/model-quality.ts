import type { Markup } from '@dialometer/core/html';
import { coefficient, numeral, percent } from '@dialometer/core/phrases';
import type { Evidence } from '@dialometer/pipeline/report/evidence';
import { rangeText } from '@dialometer/pipeline/report/score-text';
import type { Performance, RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import * as Plot from '@observablehq/plot';
import { html } from 'hono/html';
import { axisOver, type ChartRow, chart, chartTable, colour, intervalMarks } from './charts.ts';
import { card, columns, missing, section } from './parts.ts';

export function modelQuality({ model }: Evidence): Markup {
  return section(
    'Can the model be trusted?',
    model
      ? [
          baselines(model.method, model.quality),
          columns(calibration(model.quality), learningCurve(model.quality)),
        ]
      : missing('No model has been trained on this question.'),
  );
}

function baselines(method: string, quality: RunQuality): Markup {
  const row = (label: string, { auc, accuracy }: Performance): ChartRow => ({
    label,
    marks: intervalMarks({ estimate: auc, low: null, high: null }, 'muted'),
    figure: auc === null ? '–' : coefficient(auc),
    more: [accuracy === null ? '–' : percent(accuracy)],
  });
  const { aucInterval } = quality;
  const own = aucInterval && {
    marks: intervalMarks(aucInterval, 'accent'),
    range: rangeText(aucInterval, coefficient),
  };
  const rows = [
    { ...row('The model', quality.model), note: method, ...own },
    row('Supervised baseline', quality.baseline),
    row('Majority guess', quality.majority),
  ];
  const axis = { ...axisOver(0, 1, String), reference: 0.5 };
  const about = `${quality.summary} AUC is the chance of ranking a good dialog above a bad one, measured on labels that were held out.`;
  return card(
    'Against its baselines',
    about,
    chartTable({ headings: ['Method', 'AUC', 'Accuracy'], axis, groups: [{ rows }] }),
  );
}

const FRAME = {
  width: 420,
  height: 270,
  marginLeft: 44,
  marginBottom: 44,
  marginTop: 28,
  marginRight: 22,
};
const GRID = { stroke: 'var(--line)', strokeOpacity: 1 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const tooFew = missing('There are too few labels to draw it.');

function curve(points: readonly (readonly [number, number])[]): Plot.Markish[] {
  return [
    Plot.line(points, { stroke: colour('accent'), strokeWidth: 2 }),
    Plot.dot(points, { r: 4.5, fill: colour('accent'), stroke: 'var(--card)', strokeWidth: 1.5 }),
  ];
}

function calibration({ calibration: bins }: RunQuality): Markup {
  const title = 'Calibration';
  const about = 'On the dashed line, the model’s probabilities mean what they say.';
  if (bins.length < 2) return card(title, about, tooFew);
  const description = bins
    .map(({ predicted, observed }) => `${percent(predicted)} predicted, ${percent(observed)} good`)
    .join('; ');
  const scale = {
    domain: [0, 1],
    ticks: QUARTERS,
    tickSize: 0,
    tickFormat: (tick: number) => percent(tick),
    labelArrow: 'none',
  } as const;
  const picture = chart(
    { title, description },
    {
      ...FRAME,
      x: { ...scale, label: 'Predicted chance of good', labelAnchor: 'center' },
      y: { ...scale, label: 'Rated good' },
      marks: [
        Plot.gridY(QUARTERS, GRID),
        Plot.line(QUARTERS, {
          x: Number,
          y: Number,
          stroke: colour('muted'),
          strokeDasharray: '4 4',
        }),
        curve(bins.map(({ predicted, observed }) => [predicted, observed])),
      ],
    },
  );
  return card(title, about, html`<div class="picture">${picture}</div>`);
}

function learningCurve({ learningCurve: points }: RunQuality): Markup {
  const title = 'Learning curve';
  const about = 'While it still rises, more ratings should give a better model.';
  if (points.length < 2) return card(title, about, tooFew);
  const description = points
    .map(({ labels, auc }) => `AUC ${coefficient(auc)} with ${labels} labels`)
    .join('; ');
  const lowest = Math.min(0.5, ...points.map(({ auc }) => Math.floor(auc * 10) / 10));
  const plain = { tickSize: 0, labelArrow: 'none' } as const;
  const picture = chart(
    { title, description },
    {
      ...FRAME,
      x: {
        ...plain,
        type: 'point',
        padding: 0.25,
        tickFormat: numeral,
        label: 'Human labels trained on',
      },
      y: { ...plain, domain: [lowest, 1], ticks: 5, label: 'AUC' },
      marks: [
        Plot.gridY({ ...GRID, ticks: 5 }),
        Plot.ruleY([0.5], { stroke: colour('muted'), strokeDasharray: '4 4' }),
        curve(points.map(({ labels, auc }) => [labels, auc])),
        Plot.text(points, { x: 'labels', y: 'auc', text: ({ auc }) => coefficient(auc), dy: -14 }),
      ],
    },
  );
  return card(title, about, html`<div class="picture">${picture}</div>`);
}
