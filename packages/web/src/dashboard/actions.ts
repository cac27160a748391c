import type { DialometerError } from '@dialometer/core/error';
import { invalid } from '@dialometer/core/error';
import type { Markup } from '@dialometer/core/html';
import { markGold, overrideVerdicts, settleLabel } from '@dialometer/pipeline/validation/decisions';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';
import { address, type Query, scopeQuery, type Visit } from './visit.ts';

interface Action {
  /** What the page says afterwards. */
  readonly done: string;
  run(visit: Visit, answer: string | undefined): Promise<unknown>;
}

const storeAnswer =
  (step: typeof settleLabel, withdraws = false): Action['run'] =>
  ({ workspace, scope, query: { dialog = '' } }, answer = '') =>
    step(workspace, { ...scopeQuery(scope), dialog, answer: withdraws ? null : answer });

const override =
  (decision: 'use' | 'exclude' | 'clear'): Action['run'] =>
  ({ workspace, scope, query: { dialog, rater, assignment } }) => {
    if (assignment !== undefined && !/^\d{1,9}$/.test(assignment)) throw malformed();
    const filter = {
      dialog,
      rater,
      assignment: assignment === undefined ? undefined : Number(assignment),
    };
    return overrideVerdicts(workspace, { ...scopeQuery(scope), ...filter, decision });
  };

const ACTIONS = {
  settle: { run: storeAnswer(settleLabel), done: 'The label is settled.' },
  gold: {
    run: storeAnswer(markGold),
    done: 'This dialog is now gold: raters can be tested on it.',
  },
  unsettle: { run: storeAnswer(settleLabel, true), done: 'Your answer is withdrawn.' },
  ungold: { run: storeAnswer(markGold, true), done: 'This dialog is no longer gold.' },
  use: { run: override('use'), done: 'The ratings are used, whatever the rules say.' },
  exclude: { run: override('exclude'), done: 'The ratings are excluded. Pay is not affected.' },
  clear: { run: override('clear'), done: 'The rules decide again.' },
} satisfies Record<string, Action>;

const actionNamed = (name: unknown): Action | undefined =>
  Object.entries(ACTIONS).find(([known]) => known === name)?.[1];

function malformed(): DialometerError {
  return invalid('The form is incomplete', 'Go back, reload the page and try again.');
}

/** Returns the address to go back to. */
export async function act(
  visit: Visit,
  page: string,
  form: Record<string, unknown>,
): Promise<string> {
  const action = actionNamed(form.action);
  if (!action) throw malformed();
  await action.run(visit, typeof form.answer === 'string' ? form.answer : undefined);
  return address(visit, page, { id: visit.query.id, done: `${form.action}` });
}

export function doneNotice({ query }: Visit): Content {
  const action = actionNamed(query.done);
  return action && html`<p class="notice" role="status">${action.done}</p>`;
}

/** Posts to the page that it is on. `subject` names the dialog, the rater or the assignment. */
export function actionForm(visit: Visit, page: string, subject: Query, content: Content): Markup {
  return html`<form method="post" action="${address(visit, page, { id: visit.query.id, ...subject })}"><input type="hidden" name="token" value="${visit.formToken}">${content}</form>`;
}

export function actionButton(action: keyof typeof ACTIONS, text: string, primary = false): Markup {
  return html`<button name="action" value="${action}"${primary && html` class="primary"`}>${text}</button>`;
}
