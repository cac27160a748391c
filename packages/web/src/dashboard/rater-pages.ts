import { DialometerError } from '@dialometer/core/error';
import { coefficient, outOf } from '@dialometer/core/phrases';
import type { RaterRecord } from '@dialometer/pipeline/report/browse';
import { raterRecords, responsesOf } from '@dialometer/pipeline/report/browse';
import { html } from 'hono/html';
import { type Content, facts, footnote, missing, table, tag } from '../report/parts.ts';
import { ruleTitle } from '../report/rating-quality.ts';
import { actionButton, actionForm, doneNotice } from './actions.ts';
import { heading, link, pager } from './frame.ts';
import { responseList } from './responses.ts';
import { startOf, type View, type Visit } from './visit.ts';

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
  const { id = '' } = visit.query;
  const { items, next } = await responsesOf(workspace, scope, { rater: id }, startOf(visit));
  if (items.length === 0) {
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
  const buttons = [
    actionButton('exclude', 'Exclude all'),
    actionButton('use', 'Use all'),
    (next !== undefined || items.some(({ override }) => override)) &&
      actionButton('clear', 'Leave all to the rules'),
  ];
  const body = html`${heading(html`<bdi>${id}</bdi>`)}${doneNotice(visit)}
<div class="card">${records}${actionForm(visit, 'rater', { rater: id }, html`<div class="buttons">${buttons}</div>`)}
${footnote(`${QUALITY} Excluding ratings does not affect pay.`)}</div>
<section class="card"><h2>Ratings</h2>${responseList(visit, 'rater', items)}</section>${pager(visit, 'rater', { id }, next)}`;
  return { title: id, body };
}
