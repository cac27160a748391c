import type { Markup } from '@dialometer/core/html';
import type { Answer } from '@dialometer/core/questionnaire';
import { answerText } from '@dialometer/pipeline/report/answer-text';
import type { CheckedResponse } from '@dialometer/pipeline/report/browse';
import { html } from 'hono/html';
import { type Content, tag } from '../report/parts.ts';
import { actionButton, actionForm, responseAnchor } from './actions.ts';
import { link } from './frame.ts';
import type { Visit } from './visit.ts';

/** Ratings with their verdicts, and a way to override each. On a dialog's page or a rater's. */
export function responseList(
  visit: Visit,
  page: 'dialog' | 'rater',
  responses: readonly CheckedResponse[],
): Markup {
  const items = responses.map((response) => {
    const { assignment, dialog, rater, workSeconds, reasons } = response;
    const who = rater === null ? 'Unknown rater' : link(visit, 'rater', rater);
    const other = page === 'rater' ? link(visit, 'dialog', dialog) : who;
    const subject = { dialog, assignment: `${assignment}` };
    return html`<li id="${responseAnchor(subject)}">
<p class="who">${other} ${status(response)} ${workSeconds !== null && html`<small>${Math.round(workSeconds)} s</small>`}</p>
${answers(visit, response)}
${reasons.map((reason) => html`<p class="reason">${reason}</p>`)}
${actionForm(visit, page, subject, button(response))}</li>`;
  });
  return html`<ul class="responses">${items}</ul>`;
}

/** The owner's decision holds at once, also for work that no validation has seen yet. */
function isExcluded({ reasons, override }: CheckedResponse): boolean {
  return override ? override === 'exclude' : reasons.length > 0;
}

function status(response: CheckedResponse): Markup {
  const whose = response.override ? ' by you' : '';
  return isExcluded(response) ? tag(`excluded${whose}`, 'bad') : tag(`used${whose}`);
}

function button(response: CheckedResponse): Markup {
  // Undoing one rating would seem to end a decision on the rater, which goes on for later work.
  if (response.override && !response.standing) return actionButton('undo', 'Undo');
  return isExcluded(response)
    ? actionButton('use', 'Use anyway')
    : actionButton('exclude', 'Exclude');
}

/** What a preference says of dialog A, whose response it is part of. */
const OUTCOMES: Record<Answer, string> = { a: 'won against', tie: 'tied with', b: 'lost to' };

function answers(visit: Visit, response: CheckedResponse): Content {
  const given = visit.scope.questionnaire.questions.flatMap((question) =>
    response.answers
      .filter(({ questionId }) => questionId === question.rowId)
      .map(({ turn, otherDialog, answer }) => {
        const said =
          otherDialog === null
            ? answerText(question, answer)
            : html`${OUTCOMES[answer]} ${link(visit, 'dialog', otherDialog)}`;
        return html`<div><dt title="${question.prompt}">${question.id}${turn > 0 && `, turn ${turn}`}</dt><dd dir="auto">${said}</dd></div>`;
      }),
  );
  return html`<dl class="answers">${given}</dl>`;
}
