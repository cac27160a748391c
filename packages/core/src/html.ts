// What every page shares: the rating form, the dashboard and the report.

import { html, raw } from 'hono/html';

/** What the `html` tag returns: every value in it has been escaped. */
export type Markup = ReturnType<typeof html>;

export const themeStyles = `
:root{color-scheme:light dark;--page:#f4f5f9;--card:#fff;--ink:#182033;--soft:#566076;--line:#dde1ea;--accent:#3450d1;--on-accent:#fff;--tint:#edf0fe;--fault:#b4232c;--shadow:0 1px 2px #1820330d,0 6px 24px #1820330a}
@media screen and (prefers-color-scheme:dark){:root{--page:#0f121a;--card:#191e2b;--ink:#e9ecf4;--soft:#a3adc2;--line:#30384c;--accent:#97abff;--on-accent:#0f121a;--tint:#232c4d;--fault:#ff9b9b;--shadow:none}}
`;

export function htmlPage(
  title: string,
  body: Markup,
  styles: string,
  { language = 'en', direction = 'ltr' } = {},
): Markup {
  return html`<!DOCTYPE html>
<html lang="${language}" dir="${direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${raw(styles)}</style>
</head>
<body>${body}</body>
</html>`;
}
