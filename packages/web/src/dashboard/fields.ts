import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';
import type { Query } from './visit.ts';

export function hiddenFields(query: Query): Content {
  return Object.entries(query).map(
    ([name, value]) =>
      value !== undefined && html`<input type="hidden" name="${name}" value="${value}">`,
  );
}

export function selectField(
  name: string,
  title: string,
  options: readonly (readonly [value: string, label: string])[],
  chosen?: string,
): Content {
  return html`<label><span>${title}</span><select name="${name}">${options.map(
    ([value, label]) =>
      html`<option value="${value}"${value === chosen && ' selected'}>${label}</option>`,
  )}</select></label>`;
}
