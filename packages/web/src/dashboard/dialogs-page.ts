import { counted, shortened } from '@dialometer/core/phrases';
import { answerText } from '@dialometer/pipeline/report/answer-text';
import type { DialogFilter, DialogKind } from '@dialometer/pipeline/report/browse';
import { PAGE_SIZE } from '@dialometer/pipeline/report/browse';
import { type FoundDialog, findDialogs } from '@dialometer/pipeline/report/find-dialogs';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import { labelOf } from '../report/dialog-label.ts';
import { type Content, table } from '../report/parts.ts';
import { heading, link, pager } from './frame.ts';
import { address, scopeQuery, startOf, type View, type Visit } from './visit.ts';

const KINDS: Record<DialogKind, string> = {
  bad: 'Bad',
  good: 'Good',
  disputed: 'Disputed',
  human: 'By people',
  model: 'By the model',
  settled: 'Settled by you',
  gold: 'Gold',
};

const RATINGS_SHOWN = 5;
const SAMPLE_LENGTH = 70;

export async function dialogsPage(visit: Visit): Promise<View> {
  const { workspace, scope, query } = visit;
  const filter = {
    text: query.text?.trim() || undefined,
    system: query.system,
    kind: (Object.keys(KINDS) as DialogKind[]).find((kind) => kind === query.kind),
  };
  const { items, next } = await findDialogs(workspace, scope, filter, startOf(visit));
  const searching = items.length === 0 && next !== undefined;
  const nothing = searching
    ? 'Nothing so far. Still searching…'
    : `No ${startOf(visit) > 0 ? 'further ' : ''}dialog matches.`;
  const body = [
    heading('Dialogs'),
    await searchForm(visit, filter),
    items.length > 0
      ? html`<div class="card">${dialogTable(visit, items)}</div>`
      : html`<p class="missing">${nothing}</p>`,
    pager(visit, 'dialogs', filter, next, items.length < PAGE_SIZE ? 'Search further' : undefined),
  ];
  const onward = searching ? address(visit, 'dialogs', { ...filter, from: `${next}` }) : undefined;
  return { title: 'Dialogs', body, onward };
}

async function searchForm(visit: Visit, { text, system, kind }: DialogFilter): Promise<Content> {
  const systems = (await visit.scores()).systems.map(({ system }) => [system, system] as const);
  const choice = (
    name: string,
    title: string,
    options: readonly (readonly [string, string])[],
    chosen?: string,
  ) =>
    html`<label><span>${title}</span><select name="${name}"><option value="">All</option>${options.map(
      ([value, label]) =>
        html`<option value="${value}"${value === chosen && ' selected'}>${label}</option>`,
    )}</select></label>`;
  return html`<form class="search" role="search" action="./dialogs">
${Object.entries(scopeQuery(visit.scope)).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}
<label><span>Id or words</span><input type="search" name="text" value="${text}" maxlength="200"></label>
${choice('system', 'System', systems, system)}
${choice('kind', 'Label', Object.entries(KINDS), kind)}
<button class="primary">Search</button></form>`;
}

function dialogTable(visit: Visit, dialogs: readonly FoundDialog[]): Content {
  const question = targetOf(visit.scope.questionnaire);
  const ratingsOf = ({ ratings }: FoundDialog) =>
    ratings.length > RATINGS_SHOWN
      ? counted(ratings.length, 'rating')
      : ratings.map((answer) => answerText(question, answer)).join(' · ');
  return table(dialogs, [
    {
      heading: 'Dialog',
      wide: true,
      cell: ({ id, system, turnCount, sample }) =>
        html`${link(visit, 'dialog', id)} <small><bdi>${system}</bdi> · ${counted(turnCount, 'turn')}</small><div class="sample" dir="auto">${shortened(sample, SAMPLE_LENGTH)}</div>`,
    },
    { heading: 'Label', wide: true, cell: (dialog) => labelOf(dialog, question) },
    { heading: 'Used ratings', wide: true, cell: ratingsOf },
  ]);
}
