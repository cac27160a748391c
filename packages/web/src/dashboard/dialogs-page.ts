import { counted, numeral, outOf, shortened } from '@dialometer/core/phrases';
import { answerText } from '@dialometer/pipeline/report/answer-text';
import { PAGE_SIZE } from '@dialometer/pipeline/report/browse';
import {
  type ListedDialog,
  listedDialogs,
  phrasesOf,
  type WordSearch,
} from '@dialometer/pipeline/report/find-dialogs';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { html } from 'hono/html';
import { labelOf } from '../report/dialog-label.ts';
import type { DialogQuery } from '../report/links.ts';
import { type Content, footnote, missing, table } from '../report/parts.ts';
import { actionButton, actionForm } from './actions.ts';
import { conditionsOf, dialogQueryOf, KINDS, listFor, searchFor } from './dialog-list.ts';
import { hiddenFields, selectField } from './fields.ts';
import { heading, link, pager } from './frame.ts';
import { LARGEST_BATCH } from './new-batch.ts';
import { diagnosisOf, scoresOf } from './results.ts';
import { address, scopeQuery, startOf, type View, type Visit } from './visit.ts';

const RATINGS_SHOWN = 5;
const SAMPLE = { length: 90, before: 30 };
const USUAL_BATCH = 50;
const MOST_RATERS = 10;
const SEARCH_MILLISECONDS = 100;

export async function dialogsPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const query = dialogQueryOf(visit);
  const search = query.text === undefined ? undefined : await searchFor(visit, query.text);
  await search?.advance(SEARCH_MILLISECONDS);
  const all = search?.found ?? (await listFor(visit));
  const unread = search && search.read < search.list.length ? search : undefined;
  const lastPage = PAGE_SIZE * Math.max(0, Math.ceil(all.length / PAGE_SIZE) - 1);
  const start = unread ? startOf(visit) : Math.min(startOf(visit), lastPage);
  const next = all.length > start + PAGE_SIZE ? start + PAGE_SIZE : undefined;
  const phrases = phrasesOf(query.text);
  const dialogs = await listedDialogs(
    workspace,
    scope,
    all.slice(start, start + PAGE_SIZE),
    phrases,
  );
  const isSearching =
    unread !== undefined && (next === undefined || visit.query.count !== undefined);

  const here = { ...query, from: start > 0 ? `${start}` : undefined };
  const conditions = conditionsOf(query);
  const isSample =
    query.spot !== undefined && (await diagnosisOf(visit, { mayBeStale: true })).isSample;
  const body = [
    heading(
      'Dialogs',
      conditions.length > 0 &&
        html`<b dir="auto">${conditions.join(' · ')}</b> <a href="${address(visit, 'dialogs')}">Show all dialogs</a>`,
    ),
    await searchForm(visit, query),
    all.length === 0 && !unread
      ? missing('No dialog matches.')
      : html`<p class="count">${unread ? countSoFar(visit, unread, here, isSearching) : `${counted(all.length, 'dialog')}, worst first.`}${all.length > PAGE_SIZE && ` These are ${numeral(start + 1)} to ${numeral(start + dialogs.length)}.`}</p>`,
    dialogs.length > 0 &&
      html`<div class="card">${dialogTable(visit, dialogs, phrases, here)}${isSample && footnote('These are from the sample that was searched for weak spots.')}</div>`,
    pager(visit, 'dialogs', query, next, start),
    dialogs.length > 0 && batchForm(visit, query, all.length),
  ];
  return { title: 'Dialogs', body, refreshSeconds: isSearching ? 0 : undefined };
}

function countSoFar(visit: Visit, search: WordSearch, here: DialogQuery, isSearching: boolean) {
  const { found, read, list } = search;
  const countAll = html`<a href="${address(visit, 'dialogs', { ...here, count: 'all' })}">Count them all</a>`;
  return html`${counted(found.length, 'dialog')} so far, after reading ${outOf(read, list.length)}. ${isSearching ? 'Still searching…' : countAll}`;
}

async function searchForm(visit: Visit, { text, system, kind, ...others }: DialogQuery) {
  const systems = (await scoresOf(visit, { mayBeStale: true })).systems.map(
    ({ system }) => [system, system] as const,
  );
  const all = ['', 'All'] as const;
  return html`<form class="fields search" role="search" action="./dialogs">
${hiddenFields({ ...scopeQuery(visit.scope), ...visit.choices, ...others })}
<label><span>Id or words</span><input type="search" name="text" value="${text}" maxlength="200"></label>
${selectField('system', 'System', [all, ...systems], system)}
${selectField('kind', 'Label', [all, ...Object.entries(KINDS)], kind)}
<button class="primary">Search</button></form>`;
}

function dialogTable(
  visit: Visit,
  dialogs: readonly ListedDialog[],
  phrases: readonly string[],
  here: DialogQuery,
): Content {
  const question = targetOf(visit.scope.questionnaire);
  const list = address(visit, 'dialogs', here).split('?')[1];
  const ratingsOf = ({ ratings }: ListedDialog) =>
    ratings.length > RATINGS_SHOWN
      ? counted(ratings.length, 'rating')
      : ratings.map((answer) => answerText(question, answer)).join(' · ');
  return table(dialogs, [
    {
      heading: 'Dialog',
      wide: true,
      cell: ({ id, system, turnCount, samples }) =>
        html`${link(visit, 'dialog', id, { list })} <small><bdi>${system}</bdi> · ${counted(turnCount, 'turn')}</small>${samples.map(
          (sample) => html`<div class="sample" dir="auto">${highlighted(sample, phrases)}</div>`,
        )}`,
    },
    { heading: 'Label', wide: true, cell: (dialog) => labelOf(dialog, question) },
    { heading: 'Used ratings', wide: true, cell: ratingsOf },
  ]);
}

/** The stretch of the text around the first of the phrases, with each of them marked. */
function highlighted(text: string, phrases: readonly string[]): Content {
  if (phrases.length === 0) return shortened(text, SAMPLE.length);
  const escaped = phrases.map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(`(${escaped.join('|')})`, 'i');
  const start = Math.max(0, text.search(pattern) - SAMPLE.before);
  const stretch = `${start > 0 ? '…' : ''}${shortened(text.slice(start), SAMPLE.length)}`;
  return stretch.split(pattern).map((part, at) => (at % 2 ? html`<mark>${part}</mark>` : part));
}

function batchForm(visit: Visit, query: DialogQuery, listed: number): Content {
  const number = (name: string, title: string, value: number, most: number) =>
    html`<label><span>${title}</span><input type="number" name="${name}" min="1" max="${most}" value="${value}" required></label>`;
  const fields = html`<div class="fields">${number('dialogs', 'How many dialogs', Math.min(listed, USUAL_BATCH), LARGEST_BATCH)}${number('raters', 'Raters for each', 1, MOST_RATERS)}
<label><span>Where raters reach this server</span><input type="url" name="url" value="${visit.serverUrl}" required></label></div>
<div class="buttons">${actionButton('rateList', 'Rate the first of this list', true)}${actionButton('rateSample', query.system ? 'Rate a random sample of this system' : 'Rate a random sample')}</div>`;
  return html`<section class="card new-batch"><h2>Have dialogs rated</h2>${actionForm(visit, 'dialogs', query, fields)}
${footnote('Either gives you a link for your own raters, and costs nothing. Ratings of a list train the model. Only a random sample counts in the scores and can confirm a weak spot.')}</section>`;
}
