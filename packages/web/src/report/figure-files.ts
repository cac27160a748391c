// A report's charts as SVG files. They are read off the finished page, so each new chart has one.

import { increment } from '@dialometer/core/collections';
import { shortened } from '@dialometer/core/phrases';
import { html, raw } from 'hono/html';
import { parseHTML } from 'linkedom';
import { reportStyles } from './styles.ts';

export interface FigureFile {
  /** Such as "share-of-good-dialogs.svg". */
  readonly name: string;
  readonly svg: string;
}

export async function figuresOf(page: string): Promise<FigureFile[]> {
  const { document } = parseHTML(page);
  const names = new Map<string, number>();
  const figures: FigureFile[] = [];
  for (const chart of document.querySelectorAll('table.chart, .picture > svg')) {
    const title = chart.closest('.card')?.querySelector('h2, h3')?.textContent ?? '';
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['figure'];
    const stem = words.join('-').slice(0, 50);
    const copy = increment(names, stem);
    const name = copy === 1 ? `${stem}.svg` : `${stem}.${copy}.svg`;
    const svg = chart.matches('table') ? await drawnTable(title, chart) : chart.outerHTML;
    figures.push({ name, svg: `${inLightColours(svg)}\n` });
  }
  return figures;
}

/** A file has no stylesheet. The page's names its light colours first. */
function inLightColours(svg: string): string {
  return svg
    .replace(
      /(?<= (?:fill|stroke)=")var\((--[\w-]+)\)/g,
      (_, name) => `${new RegExp(`${name}:(#\\w+)`).exec(reportStyles)?.[1]}`,
    )
    .replace(/[^\t\n\r -\u{10FFFF}]|&#160;|&nbsp;/gu, ' ');
}

/** In pixels. The strip is as large as `chartTable` draws it. */
const LAYOUT = { strip: 400, stripHeight: 40, row: 30, gap: 28, figure: 150, letter: 7.4 };
const LONGEST_LABEL = 70;

function drawnTable(title: string, table: Element) {
  const textOf = (element: Element | null) => element?.textContent?.trim() ?? '';
  const rows = Array.from(table.querySelectorAll('tbody tr'), (row) => ({
    label: shortened(textOf(row.querySelector('th')), LONGEST_LABEL),
    marks: row.querySelector('.strip svg')?.querySelectorAll(':scope > g'),
    figure: textOf(row.querySelector('.figure')),
  }));
  const { strip, stripHeight, row, gap, figure, letter } = LAYOUT;
  const left = Math.round(letter * Math.max(0, ...rows.map(({ label }) => label.length))) + gap;
  const [width, height] = [left + strip + gap + figure, row * (rows.length + 1) + 6];
  const ticks = Array.from(table.querySelectorAll('.ticks span'), textOf);
  return html`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="13"><title>${title}</title>
${ticks.map((tick, at) => html`<text x="${left + (strip * at) / (ticks.length - 1)}" y="${row - 8}" text-anchor="middle" fill="var(--soft)">${tick}</text>`)}
${rows.map(
  ({ label, marks, figure }, at) => html`<g transform="translate(0,${row * (at + 1)})">
<text x="2" y="${row / 2 + 4}" font-weight="${marks ? 'normal' : 'bold'}">${label}</text><text x="${left + strip + gap}" y="${row / 2 + 4}">${figure}</text>
<g transform="translate(${left},0) scale(1,${row / stripHeight})">${Array.from(marks ?? [], (group) => raw(group.outerHTML))}</g></g>`,
)}</svg>`;
}
