import { percent } from '@dialometer/core/phrases';
import type { Question } from '@dialometer/core/questionnaire';
import { answerText } from '@dialometer/pipeline/report/answer-text';
import type { LabelledDialog } from '@dialometer/pipeline/report/browse';
import type { ShownDialog } from '@dialometer/pipeline/report/shown-dialogs';
import { html } from 'hono/html';
import { type Content, tag } from './parts.ts';

/** Learners name a feature as in "user says no: more than usual". */
function described(feature: string) {
  const [name = '', ...rest] = feature.split(': ');
  return { label: name.charAt(0).toUpperCase() + name.slice(1), note: rest.join(': ') };
}

const SOURCES = { ratings: 'by raters', gold: 'gold', settled: 'settled', model: 'by the model' };

export function labelOf({ label }: LabelledDialog, question: Question): Content {
  if (!label) return html`<small>no label</small>`;
  const answer = answerText(question, label.answer);
  const source = SOURCES[label.basis];
  if (label.good === null) return html`${tag(answer)} <small>${source}</small>`;
  const kind = label.good ? 'good' : 'bad';
  return html`${tag(kind, kind)} <small>“${answer}”, ${source}</small>`;
}

/** A model is never sure, so nothing is rounded to 0% or 100%. */
const chanceText = (chance: number) =>
  chance < 0.005 ? 'Under 1%' : percent(Math.min(chance, 0.99));

const MOST_RATINGS = 12;

/** Why a dialog has its label. */
export function whyLabelled({ label, ratings, reasons }: ShownDialog, question: Question): Content {
  const answers = ratings
    .slice(0, MOST_RATINGS)
    .map((answer) => html`${tag(answerText(question, answer))} `);
  const pGood = label?.basis === 'model' ? label.pGood : null;
  return [
    ratings.length > 0 &&
      html`<p><b>Raters said</b>${answers}${ratings.length > MOST_RATINGS && `and ${ratings.length - MOST_RATINGS} more`}</p>`,
    pGood !== null &&
      html`<p><b>Chance that it is good</b>${chanceText(pGood)}, by the model’s estimate</p>`,
    reasonList(
      'The model holds against it',
      reasons.filter(({ effect }) => effect < 0),
    ),
    reasonList(
      'The model counts in its favour',
      reasons.filter(({ effect }) => effect > 0),
    ),
  ];
}

function reasonList(title: string, reasons: ShownDialog['reasons']): Content {
  const items = reasons
    .map(({ feature }) => described(feature))
    .map(({ label, note }) => html`<li>${label} <small>${note}</small></li>`);
  return items.length > 0 && html`<p><b>${title}</b></p><ul class="reasons">${items}</ul>`;
}
