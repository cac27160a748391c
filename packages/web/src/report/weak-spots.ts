import { groupBy } from '@dialometer/core/collections';
import { counted, numeral, outOf, percent } from '@dialometer/core/phrases';
import type { Diagnosis } from '@dialometer/pipeline/diagnosis/diagnose';
import type { FoundWeakSpot } from '@dialometer/pipeline/diagnosis/weak-spots';
import { hasInterval } from '@dialometer/pipeline/report/ranking';
import { html } from 'hono/html';
import { axisOver, type ChartRow, chartTable, intervalMarks } from './charts.ts';
import { type Links, linked } from './links.ts';
import { type Content, card, footnote, missing, section, table } from './parts.ts';
import { MOST_ROWS, shortRange } from './score-rows.ts';

const SHARES = axisOver(0, 1, (tick) => percent(tick));
const MOST_CANDIDATES = 12;

export function weakSpots(diagnosis: Diagnosis, links?: Links): Content {
  const { isSearched, isSample, spots } = diagnosis;
  const confirmed = spots.filter(({ isConfirmed }) => isConfirmed);
  const candidates = spots.filter(({ isConfirmed }) => !isConfirmed);
  const nothing = isSearched
    ? 'The ratings confirm no weak spot: no tool, topic, reply or kind of dialog is clearly worse than the rest of its system.'
    : 'Weak spots need labelled dialogs, and a question that calls a whole dialog good or bad.';
  return section('Why does it fail?', [
    confirmed.length === 0
      ? missing(nothing)
      : spotCard(
          'Weak spots',
          'A random sample of ratings confirms that these dialogs go worse than the system’s others. What they share need not be the cause.',
          confirmed.slice(0, MOST_ROWS),
          links,
        ),
    candidates.length > 0 &&
      spotCard(
        'Worth rating',
        'These look weak, but among all that was searched they could be chance. More ratings of a random sample would tell.',
        candidates.slice(0, MOST_CANDIDATES),
        links,
      ),
    isSample &&
      spots.length > 0 &&
      footnote('A sample of the dialogs was searched, so the counts are estimates.'),
    judgeReasons(diagnosis, links),
    repeatedTrials(diagnosis),
  ]);
}

function spotCard(title: string, about: string, spots: readonly FoundWeakSpot[], links?: Links) {
  const groups = Array.from(
    groupBy(spots, ({ system }) => system),
    ([system, own]) => ({
      title: system,
      rows: own.map((spot) => spotRow(spot, links)),
    }),
  );
  return card(title, about, [
    chartTable({
      headings: ['What they share', 'Good', 'Good elsewhere', 'Dialogs', 'Extra bad dialogs'],
      axis: SHARES,
      groups,
    }),
    html`<details><summary>Examples</summary>${spots.map((spot) => examples(spot, links))}</details>`,
  ]);
}

function spotRow(spot: FoundWeakSpot, links?: Links): ChartRow {
  const { system, name, goodShare, goodShareElsewhere, dialogs, badDialogs, isConfirmed } = spot;
  const written = (share: number | null) => (share === null ? '–' : percent(share));
  return {
    label: name,
    href: links?.dialogs({ system, spot: name }),
    marks: intervalMarks(goodShare, isConfirmed ? 'bad' : 'muted'),
    figure: written(goodShare.estimate),
    range: hasInterval(goodShare) ? shortRange(goodShare, percent) : 'model’s guess',
    more: [written(goodShareElsewhere.estimate), numeral(dialogs), numeral(badDialogs)],
  };
}

function examples({ system, name, also, examples }: FoundWeakSpot, links?: Links): Content {
  return html`<h4><bdi>${name}</bdi> <small><bdi>${system}</bdi></small></h4>
${also.length > 0 && html`<p class="about">Much the same dialogs: <bdi>${also.join('; ')}</bdi></p>`}
<ul class="examples">${examples.map(
    ({ id, excerpt }) =>
      html`<li>${linked(id, links?.dialog(id))} <span dir="auto">${excerpt}</span></li>`,
  )}</ul>`;
}

function judgeReasons({ judgeReasons: groups }: Diagnosis, links?: Links): Content {
  return (
    groups.length > 0 &&
    card(
      'What the judge holds against them',
      'Its reasons for calling a dialog bad, grouped by their words. No person has confirmed them.',
      table(groups.slice(0, MOST_ROWS), [
        {
          heading: 'Words, and a typical reason',
          wide: true,
          cell: ({ system, words, reason }) =>
            html`<b>${linked(words.join(', '), links?.dialogs({ system, reason: words[0] }))}</b><br><small dir="auto">${reason}</small>`,
        },
        { heading: 'System', cell: ({ system }) => html`<bdi>${system}</bdi>` },
        {
          heading: 'Of its bad verdicts',
          numeric: true,
          cell: ({ rowIds, judgedBad }) => outOf(rowIds.length, judgedBad),
        },
      ]),
    )
  );
}

function repeatedTrials({ allSucceed }: Diagnosis): Content {
  const systems = groupBy(allSucceed.slice(0, MOST_ROWS), ({ system }) => system);
  const groups = Array.from(systems, ([title, own]) => ({
    title,
    rows: own.map(({ k, tasks, share }) => ({
      label: k === 1 ? 'One trial' : `All of ${counted(k, 'trial')}`,
      marks: intervalMarks(share, 'accent'),
      figure: percent(share.estimate),
      range: shortRange(share, percent),
      more: [numeral(tasks)],
    })),
  }));
  return (
    groups.length > 0 &&
    card(
      'Does it succeed every time?',
      'How often all trials of one task are good (pass^k), among the tasks with that many rated trials.',
      chartTable({ headings: ['Trials', 'Good', 'Tasks'], axis: SHARES, groups }),
    )
  );
}
