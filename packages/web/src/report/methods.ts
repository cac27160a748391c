import type { Markup } from '@dialometer/core/html';
import type { Findings } from '@dialometer/pipeline/report/findings';
import { methodsOf } from '@dialometer/pipeline/report/methods';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import { missing, section } from './parts.ts';

export function methods(
  findings: Pick<Findings, 'scope' | 'scores' | 'evidence' | 'batches'>,
): Markup {
  const { scope, scores, evidence, batches } = findings;
  const paragraph = methodsOf(targetOf(scope.questionnaire), scores, evidence, batches);
  return section(
    'Methods',
    paragraph
      ? html`<div class="card"><p class="methods">${paragraph}</p></div>`
      : missing('There is nothing to describe before ratings are validated.'),
  );
}
