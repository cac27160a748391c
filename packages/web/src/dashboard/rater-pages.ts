import { DialometerError } from '@dialometer/core/error';
import { coefficient, outOf } from '@dialometer/core/phrases';
import type { RaterRecord } from '@dialometer/pipeline/report/browse';
import { raterRecords, responsesOf } from '@dialometer/pipeline/report/browse';
import { html } from 'hono/html';
import { type Content, facts, footnote, missing, table, tag } from '../report/parts.ts';
import { ruleTitle } from '../report/rating-quality.ts';
import { actionButton, actionForm } from './actions.ts';
import { heading, link, pager } from './frame.ts';
import { responseList } from './responses.ts';
import { address, startOf, type View, type Visit } from './visit.ts';

const QUALITY =
  'Quality is agreement with the other raters on the target question: 1 is perfect and 0 is chance. It needs enough shared dialogs.';

const qualityOf = ({ quality }: RaterRecord) => (quality === null ? '–' : coefficient(quality));

export async function ratersPage(visit: Visit): Promise<View> {
  const { items, next } = await raterRecords(
    visit.workspace,
    visit.scope,
    undefined,
    startOf(visit),
  );
  const rows = table(items, [
    {
      heading: 'Rater',
      wide: true,
      cell: ({ rater, platform }) =>
        html`${link(visit, 'rater', rater)} <small>${platform}</small>`,
    },
    { heading: 'Verdicts', wide: true, cell: verdicts },
    {
      heading: 'Ratings used',
      numeric: true,
      cell: ({ used, ratings }) => outOf(used, ratings),
    },
    { heading: 'Quality', numeric: true, cell: qualityOf },
  ]);
  const body = [
    heading('Raters', 'Those who agree least with the others come first.'),
    items.length > 0
      ? html`<div class="card">${rows}${footnote(QUALITY)}</div>`
      : missing('No validated rating names its rater.'),
    pager(visit, 'raters', {}, next),
  ];
  return { title: 'Raters', body };
}

function verdicts({ rules }: RaterRecord): Content {
  return rules.map((rule) => html`${tag(ruleTitle(rule), 'bad')} `);
}

export async function raterPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const { id = '', only } = visit.query;
  const of = { rater: id, onlyExcluded: only !== undefined };
  const { items, next } = await responsesOf(workspace, scope, of, startOf(visit));
  const [any] =
    items.length > 0 ? items : (await responsesOf(workspace, scope, { rater: id })).items;
  if (!any) {
    throw new DialometerError(
      'not-found',
      `Corpus "${scope.corpus.name}" has no ratings by "${id}"`,
      { remedy: 'Pick a rater from the list.' },
    );
  }
  const records = (await raterRecords(workspace, scope, id)).items.map((record) =>
    facts([
      ['Quality', qualityOf(record)],
      ['Ratings used', outOf(record.used, record.ratings)],
      ['Platform', record.platform],
    ]),
  );
  const form = (...buttons: Content[]) =>
    actionForm(visit, 'rater', { rater: id }, html`<div class="buttons">${buttons}</div>`);
  const standing =
    any.standing &&
    html`<p class="notice doubtful">You ${any.standing} all of this rater’s work, also what they hand in later, apart from ratings that you decided on singly.</p>`;
  const filter = html`<a href="${address(visit, 'rater', { id, only: only ? undefined : 'flagged' })}">${only ? 'Show all' : 'Show only those that a rule excluded or that you decided on'}</a>`;
  const body = html`${heading(html`<bdi>${id}</bdi>`)}
<div class="card" id="decision">${records}${standing}${form(
    any.standing !== 'exclude' && actionButton('exclude', 'Exclude all'),
    any.standing !== 'use' && actionButton('use', 'Use all'),
    any.standing &&
      actionButton('undo', any.standing === 'use' ? 'Stop using all' : 'Stop excluding all'),
    actionButton('clear', 'Leave all to the rules'),
  )}
${footnote(`“Exclude all” and “Use all” also cover this rater’s future work, and keep your decisions on single ratings. “Leave all to the rules” takes back both. None affects pay. ${QUALITY}`)}</div>
<section class="card"><h2>Ratings</h2><p class="about">${filter}</p>${responseList(visit, 'rater', items)}</section>${pager(visit, 'rater', { id, only }, next)}`;
  return { title: id, body };
}
