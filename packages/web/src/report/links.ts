import type { Markup } from '@dialometer/core/html';
import { html } from 'hono/html';

/** Which dialogs a figure is about, as the parameters of an address. */
export type DialogQuery = Partial<
  Record<
    | 'system'
    | 'question'
    | 'kind'
    | 'text'
    /** A slice. `lacks` stands in place of `value` for the dialogs without the field. */
    | 'field'
    | 'value'
    | 'lacks'
    /** Dates. */
    | 'first'
    | 'last'
    /** The name of a weak spot, and the first word of a group of the judge's reasons. */
    | 'spot'
    | 'reason'
    | 'taskOf'
    /** The two verdicts of a cell in the judge's table. */
    | 'people'
    | 'judge',
    string | undefined
  >
>;

/** The dashboard's. A report has no links. */
export interface Links {
  dialogs(query: DialogQuery): string;
  dialog(id: string): string;
  /** To where the gap between two systems comes from. */
  gap(baseline: string, candidate: string): string;
}

export function linked(text: string, href: string | undefined): Markup {
  return href ? html`<a href="${href}"><bdi>${text}</bdi></a>` : html`<bdi>${text}</bdi>`;
}
