import type { Markup } from '@dialometer/core/html';

import { answerText } from '@dialometer/pipeline/report/answer-text';
import type { JudgedResponse } from '@dialometer/pipeline/report/browse';
import { html } from 'hono/html';
import { type Content, tag } from '../report/parts.ts';
import { actionButton, actionForm } from './actions.ts';
import { link } from './frame.ts';
import type { Visit } from './visit.ts';

/** Ratings with their verdicts, and a way to override each. On a dialog's page or a rater's. */
export function responseList(
  visit: Visit,
  page: 'dialog' | 'rater',
  responses: readonly JudgedResponse[],
): Markup {
  const items = responses.map((response) => {
    const { assignment, dialog, rater, workSeconds, reasons } = response;
    const who = rater === null ? 'Unknown rater' : link(visit, 'rater', rater);
    const other = page === 'rater' ? link(visit, 'dialog', dialog) : who;
    return html`<li>
<p class="who">${other} ${status(response)} ${workSeconds !== null && html`<small>${Math.round(workSeconds)} s</small>`}</p>
${answers(visit, response)}
${reasons.map((reason) => html`<p class="reason">${reason}</p>`)}
${actionForm(visit, page, { dialog, assignment: `${assignment}` }, button(response))}</li>`;
  });
  return html`<ul class="responses">${items}</ul>`;
}

function status({ reasons, override }: JudgedResponse): Markup {
  const whose = override ? ' by you' : '';
  return reasons.length > 0 ? tag(`excluded${whose}`, 'bad') : tag(`used${whose}`);
}

function button({ reasons, override }: JudgedResponse): Markup {
  if (override) return actionButton('clear', 'Undo');
  return reasons.length > 0
    ? actionButton('use', 'Use anyway')
    : actionButton('exclude', 'Exclude');
}

function answers({ scope }: Visit, response: JudgedResponse): Content {
  const given = scope.questionnaire.questions.flatMap((question) => {
    const found = response.answers.find(({ questionId }) => questionId === question.rowId);
    return found
      ? html`<div><dt title="${question.prompt}">${question.id}</dt><dd dir="auto">${answerText(question, found.answer)}</dd></div>`
      : [];
  });
  return html`<dl class="answers">${given}</dl>`;
}
