import type { Markup } from '@dialometer/core/html';
import { raw } from 'hono/html';
import MarkdownIt from 'markdown-it';

// A line such as "[phone]: call me" would vanish as the definition of a link.
const parser = new MarkdownIt({ html: false, breaks: true }).disable('reference');
const { rules } = parser.renderer;
const { escapeHtml } = parser.utils;

// A reply's headings all stand below the page's own, and differ only in size.
rules.heading_open = (tokens, at) => `<h3 class="${tokens[at]?.tag}">`;
rules.heading_close = () => '</h3>';

// The address is shown as text, so that a rater can read it and cannot follow it.
rules.link_open = () => '<span class="link">';
rules.link_close = (tokens, at) => {
  let start = at;
  while (start > 0 && tokens[start]?.type !== 'link_open') start--;
  const opening = tokens[start];
  const address = parser.normalizeLinkText(`${opening?.attrGet('href')}`);
  const isRepeated = opening?.markup === 'autolink' || address === tokens[at - 1]?.content;
  return isRepeated ? '</span>' : `</span> <small dir="ltr">(${escapeHtml(address)})</small>`;
};
rules.image = (tokens, at, _, env) =>
  `<span class="image">${escapeHtml(`${env?.image}: ${tokens[at]?.content}`.replace(/: $/, ''))}</span>`;

// A wide table scrolls, also by keyboard.
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => '</table></div>';
// The content security policy forbids the style attribute that would align a column.
rules.th_open = rules.td_open = (tokens, at) => {
  const align = /center|right/.exec(`${tokens[at]?.attrGet('style')}`);
  const isBlank = tokens[at + 1]?.content === '';
  return `<${isBlank ? 'td' : tokens[at]?.tag}${align ? ` class="${align}"` : ''}>`;
};
rules.th_close = (tokens, at) => (tokens[at - 1]?.content === '' ? '</td>' : '</th>');

/** Formatted and inert: no raw HTML, no live link, and the word `image` in place of an image. */
export function markdown(text: string, image: string): Markup {
  return raw(parser.render(text, { image }));
}
