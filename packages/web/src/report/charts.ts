import type { Markup } from '@dialometer/core/html';
import { percent } from '@dialometer/core/phrases';
import * as Plot from '@observablehq/plot';
import { html, raw } from 'hono/html';
import { type Caption, type FigureOptions, figureSvg } from '../figures/svg.ts';
import { linked } from './links.ts';

/** A colour of the stylesheet. Colour never stands alone: every mark is also named in text. */
export type Tone = 'accent' | 'second' | 'third' | 'muted' | 'bad';

export const colour = (tone: Tone) => `var(--${tone})`;

/** Plot's own styles are left out, since the page's security policy allows only its stylesheet. */
export function chart(caption: Caption, options: FigureOptions, stretch = false): Markup {
  const svg = figureSvg(caption, { ...options, style: undefined })
    .replace(/<style>[^<]*<\/style>/, '')
    .replace('<svg ', stretch ? '<svg preserveAspectRatio="none" ' : '<svg ');
  return html`${raw(svg)}`;
}

export interface Axis {
  /** Evenly spaced, from one end to the other. */
  readonly ticks: readonly number[];
  write(tick: number): string;
  /** Drawn as a strong line. */
  readonly reference?: number;
}

export function axisOver(min: number, max: number, write: Axis['write'], steps = 4): Axis {
  const ticks = Array.from({ length: steps + 1 }, (_, step) => min + ((max - min) * step) / steps);
  return { ticks, write };
}

/** From 0% to a round share that holds them all. */
export function shareAxis(shares: readonly number[]): Axis {
  const end = [0.2, 0.4, 0.6, 0.8].find((end) => shares.every((share) => share <= end)) ?? 1;
  return axisOver(0, end, (tick) => percent(tick));
}

export interface ChartRow {
  readonly label: string;
  readonly href?: string | undefined;
  readonly note?: string | false;
  readonly marks: readonly Plot.Markish[];
  readonly figure: string;
  readonly range?: string | undefined;
  /** Further cells, which a phone puts in a line below. */
  readonly more?: readonly string[];
}

export interface ChartTable {
  /** Of the labels, the figures and any further cells. */
  readonly headings: readonly [string, string, ...string[]];
  readonly axis: Axis;
  readonly groups: readonly {
    readonly title?: string;
    readonly href?: string | undefined;
    readonly note?: string;
    readonly rows: readonly ChartRow[];
  }[];
}

/**
 * A table with a strip of chart in each row. The text is the page's own, so it wraps, can be
 * copied and stays legible on a phone, while the strips stretch to the room that is left.
 */
export function chartTable({ headings, axis, groups }: ChartTable): Markup {
  const [labels, figures, ...more] = headings;
  return html`<table class="chart ${labelWidth(groups.flatMap(({ rows }) => rows))}"><thead><tr>
<th scope="col">${labels}</th>
<th scope="col" class="strip"><span class="unseen">Chart</span>${tickLabels(axis)}</th>
<th scope="col" class="figure">${figures}</th>
${more.map((heading) => html`<th scope="col" class="more">${heading}</th>`)}
</tr></thead>${groups.map(
    ({ title, href, note, rows }) =>
      html`<tbody>${
        title !== undefined &&
        html`<tr class="group"><th scope="rowgroup" colspan="${headings.length + 1}">${linked(title, href)}${note && html` <small>${note}</small>`}</th></tr>`
      }${rows.map((row) => chartRow(row, axis, more))}</tbody>`,
  )}</table>`;
}

/** The stylesheet's widths, each with the characters that fit on a line of it. */
const LABEL_WIDTHS = { brief: 10, short: 17, medium: 32 };

/** The strips get the room that the labels do not need. */
function labelWidth(rows: readonly ChartRow[]): string {
  const longest = Math.max(...rows.map(({ label, note }) => `${label}${note || ''}`.length));
  return Object.entries(LABEL_WIDTHS).find(([, most]) => longest <= most)?.[0] ?? 'wordy';
}

function tickLabels({ ticks, write }: Axis): Markup {
  return html`<span class="ticks" aria-hidden="true">${ticks.map((tick) => html`<span>${write(tick)}</span>`)}</span>`;
}

function chartRow(row: ChartRow, axis: Axis, headings: readonly string[]): Markup {
  const { label, href, note, figure, range, more = [] } = row;
  return html`<tr>
<th scope="row">${linked(label, href)}${note && html` <small>${note}</small>`}</th>
<td class="strip">${strip(row, axis)}</td>
<td class="figure"><b>${figure}</b>${range && html` <small>${range}</small>`}</td>
${more.map((cell, at) => html`<td class="more" data-heading="${headings[at]}">${cell}</td>`)}
</tr>`;
}

function strip({ label, figure, range, marks }: ChartRow, { ticks, reference }: Axis): Markup {
  const options = {
    width: 400,
    height: 40,
    margin: 0,
    x: { domain: [ticks[0], ticks.at(-1)], axis: null, clamp: true },
    y: { domain: [-1, 1], axis: null },
    marks: [
      Plot.ruleX(ticks, { stroke: 'var(--line)' }),
      reference === undefined ? null : Plot.ruleX([reference], { stroke: 'var(--soft)' }),
      ...marks,
    ],
  };
  return chart({ title: label, description: [figure, range].join(' ').trim() }, options, true);
}

/** A band from `low` to `high` with an upright at the estimate, or whichever of them there is. */
export function intervalMarks(
  { estimate, low, high }: { estimate: number | null; low: number | null; high: number | null },
  tone: Tone,
): Plot.Markish[] {
  const pen = { stroke: colour(tone), strokeLinecap: 'round' };
  const band = { ...pen, strokeWidth: 12, strokeOpacity: 0.3, strokeLinecap: 'butt' };
  return [
    low === null || high === null ? null : Plot.ruleY([0], { x1: low, x2: high, ...band }),
    estimate === null
      ? null
      : Plot.ruleX([estimate], { y1: -0.45, y2: 0.45, strokeWidth: 4, ...pen }),
  ];
}

export function barMark(value: number, tone: Tone): Plot.Markish {
  return Plot.ruleY([0], { x1: 0, x2: value, stroke: colour(tone), strokeWidth: 12 });
}
