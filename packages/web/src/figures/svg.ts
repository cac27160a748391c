import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
export const PALETTE = {
  blue: '#0072b2',
  vermilion: '#d55e00',
  green: '#009e73',
  purple: '#cc79a7',
  orange: '#e69f00',
  sky: '#56b4e9',
  grey: '#767676',
} as const;

/** What a screen reader says in place of the picture. */
export interface Caption {
  readonly title: string;
  /** What the figure shows, in a sentence. */
  readonly description: string;
}

/** Plot would wrap the picture in HTML for these, as it would for a scale's `legend`. */
export type FigureOptions = Omit<Plot.PlotOptions, 'title' | 'subtitle' | 'caption' | 'figure'>;

/** An SVG element that works both inside a page and as a file. Text takes the page's colour. */
export function figureSvg({ title, description }: Caption, options: FigureOptions): string {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  const svg = Plot.plot({ style: { fontSize: '12px' }, ...options, document });
  const links = Array.from(svg.querySelectorAll('a'), (link) => ({
    link,
    label: link.querySelector('[aria-label]')?.getAttribute('aria-label') ?? '',
  }));
  // Plot labels each group of marks, which is not allowed on elements without a role.
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  for (const { link, label } of links) link.setAttribute('aria-label', label);
  svg.setAttribute('role', links.length > 0 ? 'group' : 'img');
  // As elements and not as attributes, which linkedom escapes for HTML but not for XML.
  const texts = Object.entries({ title, desc: description }).map(([name, text]) => {
    const element = document.createElementNS('http://www.w3.org/2000/svg', name);
    element.textContent = text;
    return element;
  });
  svg.prepend(...texts);
  return svg.outerHTML;
}
