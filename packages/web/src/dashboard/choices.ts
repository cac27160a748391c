// What the owner has chosen to look at: the question, the period and the field to slice by.

import type { Question } from '@dialometer/core/questionnaire';
import { sliceableFields } from '@dialometer/pipeline/report/slice-fields';
import type { Scope } from '@dialometer/pipeline/scope/scope';
import type { ScoreOptions } from '@dialometer/pipeline/scores/score-systems';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';
import { hiddenFields, selectField } from './fields.ts';
import { type Choices, type Query, scopeQuery, type Visit } from './visit.ts';

export const dateIn = (text: string | undefined) =>
  /^\d{4}-\d\d-\d\d$/.test(text ?? '') ? text : undefined;

const isScored = ({ type }: Question) => type !== 'text';

export function choicesIn({ questionnaire }: Scope, query: Query): Choices {
  const question = questionnaire.questions.filter(isScored).find(({ id }) => id === query.question);
  return {
    question: question?.id === questionnaire.target ? undefined : question?.id,
    since: dateIn(query.since),
    until: dateIn(query.until),
    by: query.by,
  };
}

const MOST_VALUES = 100;

const fieldsOf = ({ workspace, scope, live }: Visit) =>
  live.kept('fields', () => sliceableFields(workspace, scope, MOST_VALUES), true);

export async function scoreOptionsOf(visit: Visit): Promise<ScoreOptions> {
  const { since, until, by } = visit.choices;
  const isOffered = by !== undefined && (await fieldsOf(visit)).includes(by);
  return { since, until, by: isOffered ? [by] : undefined };
}

export async function choicesForm(visit: Visit, page: string): Promise<Content> {
  const { scope, choices, query } = visit;
  const { questions, target } = scope.questionnaire;
  const asked = questions.filter(isScored).map(({ id }) => [id, id] as const);
  const fields = page === '' ? await fieldsOf(visit) : [];
  const dateField = (name: 'since' | 'until', title: string) =>
    html`<label><span>${title}</span><input type="date" name="${name}" value="${choices[name]}"></label>`;
  const { question, since, until, by, from, key, ...others } = query;
  const chosen = [
    `“${target}”`,
    choices.since && `from ${choices.since}`,
    choices.until && `to ${choices.until}`,
    !choices.since && !choices.until && 'all dates',
  ];
  return html`<details class="choices"><summary>Question, period${fields.length > 0 && ', slices'}: <bdi>${chosen.filter(Boolean).join(', ')}</bdi></summary>
<form class="fields" action="./${page}">${hiddenFields({ ...others, ...scopeQuery(scope), by: fields.length > 0 ? undefined : by })}
${selectField('question', 'Question', asked, target)}${dateField('since', 'From')}${dateField('until', 'To')}
${fields.length > 0 && selectField('by', 'Slice by', [['', 'Automatic'], ...fields.map((field) => [field, field] as const)], by)}
<button>Show</button></form></details>`;
}
