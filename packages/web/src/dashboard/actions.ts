import { DialometerError, invalid } from '@dialometer/core/error';
import type { Markup } from '@dialometer/core/html';
import { markGold, overrideVerdicts, settleLabel } from '@dialometer/pipeline/validation/decisions';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';
import { startBatch } from './new-batch.ts';
import { address, numberIn, type Query, scopeQuery, type Visit } from './visit.ts';

interface Action {
  /** What the page says afterwards. */
  readonly done: string;
  /** It takes a decision back, so finding none is no error. */
  readonly undoes?: true;
  /** The page to go on to, if not the one that it came from. */
  readonly leadsTo?: string;
  run(visit: Visit, form: Query): Promise<unknown>;
}

const storeAnswer =
  (step: typeof settleLabel, { withdraws = false } = {}): Action['run'] =>
  ({ workspace, scope, query: { dialog = '' } }, { answer = '' }) =>
    step(workspace, {
      ...scopeQuery(scope),
      dialog,
      question: scope.questionnaire.target,
      answer: withdraws ? null : answer,
    });

const override =
  (decision: 'use' | 'exclude' | 'clear', { keepSingle = true } = {}): Action['run'] =>
  ({ workspace, scope, query }) => {
    const { dialog, rater } = query;
    const assignment = numberIn(query.assignment);
    if (query.assignment !== undefined && assignment === undefined) throw malformed();
    const filter = { dialog, rater, assignment };
    return overrideVerdicts(workspace, { ...scopeQuery(scope), ...filter, decision, keepSingle });
  };

const batch = (from: 'list' | 'sample'): Action => ({
  run: (visit, form) => startBatch(visit, form, from),
  done: 'The batch is open. Send its link to your raters.',
  leadsTo: 'batches',
});

const ACTIONS = {
  settle: { run: storeAnswer(settleLabel), done: 'The label is settled.' },
  gold: {
    run: storeAnswer(markGold),
    done: 'This dialog is now gold: raters can be tested on it.',
  },
  unsettle: {
    run: storeAnswer(settleLabel, { withdraws: true }),
    done: 'Your answer is withdrawn.',
    undoes: true,
  },
  ungold: {
    run: storeAnswer(markGold, { withdraws: true }),
    done: 'This dialog is no longer gold.',
    undoes: true,
  },
  use: { run: override('use'), done: 'The ratings are used, whatever the rules say.' },
  exclude: { run: override('exclude'), done: 'The ratings are excluded. Pay is not affected.' },
  undo: { run: override('clear'), done: 'Your decision is taken back.', undoes: true },
  clear: {
    run: override('clear', { keepSingle: false }),
    done: 'The rules decide again.',
    undoes: true,
  },
  rateList: batch('list'),
  rateSample: batch('sample'),
} satisfies Record<string, Action>;

const actionNamed = (name: unknown): Action | undefined =>
  Object.entries(ACTIONS).find(([known]) => known === name)?.[1];

export const noticeAfter = (name: string | undefined) => actionNamed(name)?.done;

function malformed(): DialometerError {
  return invalid('The form is incomplete', 'Go back, reload the page and try again.');
}

/** The place in a page that a form came from. */
const placeOf = ({ query: { id, from, only, list } }: Visit) => ({ id, from, only, list });

export const responseAnchor = ({ assignment, dialog }: Query) =>
  `r${assignment}-${Buffer.from(dialog ?? '').toString('base64url')}`;

/** Returns the address to go on to. */
export async function act(visit: Visit, page: string, form: Query): Promise<string> {
  const action = actionNamed(form.action);
  if (!action) throw malformed();
  await action.run(visit, form).catch((error) => {
    const isUndone =
      action.undoes && error instanceof DialometerError && error.code === 'not-found';
    if (!isUndone) throw error;
  });
  if (action.leadsTo) return address(visit, action.leadsTo);
  const anchor = visit.query.assignment ? responseAnchor(visit.query) : 'decision';
  return `${address(visit, page, placeOf(visit))}#${anchor}`;
}

/** Posts to the page that it is on. `subject` names the dialog, the rater or the assignment. */
export function actionForm(visit: Visit, page: string, subject: Query, content: Content): Markup {
  return html`<form method="post" action="${address(visit, page, { ...placeOf(visit), ...subject })}"><input type="hidden" name="token" value="${visit.formToken}">${content}</form>`;
}

export function actionButton(action: keyof typeof ACTIONS, text: string, primary = false): Markup {
  return html`<button name="action" value="${action}"${primary && html` class="primary"`}>${text}</button>`;
}
