import { groupBy } from '@dialometer/core/collections';
import { numeral, percent } from '@dialometer/core/phrases';
import { alertText, figureText } from '@dialometer/pipeline/report/score-text';
import { type Measure, measureOf } from '@dialometer/pipeline/scores/measure';
import type { SystemScores, TrendPoint } from '@dialometer/pipeline/scores/system-scores';
import * as Plot from '@observablehq/plot';
import { html } from 'hono/html';
import { chart, colour, type Tone } from './charts.ts';
import { type Content, card, columns, section, table, tag } from './parts.ts';
import { axisOf, leftOut, tonesOf } from './score-rows.ts';

const MOST_SYSTEMS = 8;
const MOST_LISTED = 120;
const DAY_MS = 86_400_000;

export function trend(scores: SystemScores, linkTo?: (point: TrendPoint) => string): Content {
  const { trend: points = [], alerts = [], every = 'day' } = scores;
  if (points.length === 0) return undefined;
  const measure = measureOf(scores);
  const toneOf = tonesOf(scores);
  const margin = (every === 'day' ? 0.6 : 4) * DAY_MS;
  const domain = [timeOf(points[0]) - margin, timeOf(points.at(-1)) + margin];
  const systems = [...groupBy(points, ({ system }) => system)].sort(
    ([, a], [, b]) => timeOf(b.at(-1)) - timeOf(a.at(-1)),
  );
  const about = `${measure.name} by ${every}, with ${percent(scores.confidence)} intervals. A hollow dot has no interval, and is the model’s guess.`;
  const cards = systems.slice(0, MOST_SYSTEMS).map(([system, own]) => {
    const drops = alerts.filter((alert) => alert.system === system);
    const picture = trendChart(
      system,
      own,
      drops.map(({ since }) => Date.parse(since)),
      measure,
      domain,
      toneOf(system),
      linkTo,
    );
    return card(system, about, [
      drops.map((alert) => html`<p>${tag('Alert', 'bad')} ${alertText(alert, scores)}</p>`),
      html`<div class="picture">${picture}</div>`,
      figures(own, measure, linkTo),
    ]);
  });
  return section('Has it changed?', [
    columns(...cards),
    leftOut(systems.length, 'system', 'reports.trend', MOST_SYSTEMS),
  ]);
}

const timeOf = (point: TrendPoint | undefined) => Date.parse(point?.from ?? '');

function trendChart(
  system: string,
  points: readonly TrendPoint[],
  drops: readonly number[],
  measure: Measure,
  domain: readonly number[],
  tone: Tone,
  linkTo?: (point: TrendPoint) => string,
) {
  const { ticks, write } = axisOf(measure);
  const marks = points.map((point) => ({ point, time: timeOf(point), ...measure.of(point) }));
  const shown = marks.filter(({ estimate }) => estimate !== null);
  const [measured, guessed] = [true, false].map((has) =>
    shown.filter(({ low }) => (low !== null) === has),
  );
  const width = Math.max(1.5, Math.min(8, 240 / points.length));
  const dots = {
    x: 'time',
    y: 'estimate',
    r: Math.max(1.5, width / 2),
    ariaLabel: ({ point }: { point: TrendPoint }) => point.from,
    href: linkTo && (({ point }: { point: TrendPoint }) => linkTo(point)),
  };
  const last = points.at(-1) as TrendPoint;
  const description = `From ${points[0]?.from} to ${last.from}, when it was ${figureText(measure.of(last), measure.write)}.`;
  return chart(
    { title: `${system} over time`, description },
    {
      width: 420,
      height: 220,
      marginLeft: 44,
      marginRight: 22,
      marginBottom: 36,
      x: { type: 'utc', domain, ticks: Math.min(5, points.length), tickSize: 0, label: null },
      y: { domain: [measure.min, measure.max], ticks, tickFormat: write, tickSize: 0, label: null },
      marks: [
        Plot.gridY(ticks, { stroke: 'var(--line)', strokeOpacity: 1 }),
        Plot.ruleX(drops, { stroke: colour('bad'), strokeDasharray: '4 4' }),
        Plot.ruleX(measured, {
          x: 'time',
          y1: 'low',
          y2: 'high',
          stroke: colour(tone),
          strokeOpacity: 0.3,
          strokeWidth: width,
        }),
        Plot.dot(measured, { ...dots, fill: colour(tone) }),
        Plot.dot(guessed, { ...dots, stroke: colour('muted') }),
      ],
    },
  );
}

function figures(
  points: readonly TrendPoint[],
  { of, write }: Measure,
  linkTo?: (point: TrendPoint) => string,
) {
  return html`<details><summary>The figures, newest first</summary>${table(
    points.slice(-MOST_LISTED).reverse(),
    [
      {
        heading: 'From',
        cell: (point) => (linkTo ? html`<a href="${linkTo(point)}">${point.from}</a>` : point.from),
      },
      { heading: 'Score', cell: (point) => figureText(of(point), write), numeric: true },
      { heading: 'Sampled', cell: ({ sampled }) => numeral(sampled), numeric: true },
      { heading: 'Dialogs', cell: ({ dialogs }) => numeral(dialogs), numeric: true },
    ],
  )}${leftOut(points.length, 'point', 'reports.trend', MOST_LISTED)}</details>`;
}
