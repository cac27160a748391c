import { stalenessOf } from '@dialometer/pipeline/freshness/staleness';
import { scopeKeyOf } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';
import type { Visit } from './visit.ts';

export async function staleNotice({ workspace, scope }: Visit): Promise<Content> {
  const { validationStale, modelStale } = await stalenessOf(workspace, scopeKeyOf(scope));
  const [what, command] = validationStale
    ? ['Verdicts and labels are', 'labels:validate']
    : ['The model is', 'ssl:autolabel'];
  return (
    (validationStale || modelStale) &&
    html`<p class="notice doubtful">${what} older than the ratings. Run <code>dialometer ${command}</code></p>`
  );
}
