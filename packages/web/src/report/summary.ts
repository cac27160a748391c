import type { NextStep } from '@dialometer/core/advice';
import type { Markup } from '@dialometer/core/html';
import { numeral, percent } from '@dialometer/core/phrases';
import { goodMeans } from '@dialometer/pipeline/report/answer-text';
import { type Check, checksOf } from '@dialometer/pipeline/report/checks';
import { conclusionOf } from '@dialometer/pipeline/report/conclusion';
import type { Findings } from '@dialometer/pipeline/report/findings';
import { hasInterval, ranked, rankText } from '@dialometer/pipeline/report/ranking';
import { periodText, secondMeasureOf } from '@dialometer/pipeline/report/score-text';
import { isAsked } from '@dialometer/pipeline/scope/report-scopes';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { measureOf } from '@dialometer/pipeline/scores/measure';
import type { Ranked, Score, SystemScores } from '@dialometer/pipeline/scores/system-scores';
import { html } from 'hono/html';
import { chartTable } from './charts.ts';
import type { Links } from './links.ts';
import { type Content, footnote } from './parts.ts';
import { preferenceRecords } from './preferences.ts';
import { axisOf, estimateText, leftOut, MOST_ROWS, scoreRow, tonesOf } from './score-rows.ts';

type Standing = Pick<Findings, 'scope' | 'scores' | 'evidence'>;

/** What only the dashboard has. */
interface Live extends Links {
  commandFor(next: NextStep): Content;
  /** The address of the weak spots. */
  readonly why: string;
}

/** The first screen: the answer, each system's score, and whether to believe it. */
export function summary(standing: Standing, live?: Live): Markup {
  const { scores, evidence } = standing;
  const { headline, detail } = conclusionOf(scores);
  return html`<div class="summary">
<h1>${headline}</h1>
<p class="lede">${detail}${live && scores.overall.rated > 0 && html` <a href="${live.why}">See why it fails</a>`}</p>
${systemScores(standing, live)}
<h2 class="unseen">Can you believe it?</h2>
<ul class="checks">${checksOf(scores, evidence).map((each) => check(each, each.next && live?.commandFor(each.next)))}</ul>
</div>`;
}

const MANY_SYSTEMS =
  'Do not pick a winner by whether two bands overlap. Among many systems, some pair will look far apart by luck alone, so a lead has to be larger before it is called clear. “Rank” shows the places that each system could have.';

function systemScores({ scope, scores }: Standing, links?: Links): Markup {
  const measure = measureOf(scores);
  const question = targetOf(scope.questionnaire);
  const good = goodMeans(question);
  const toneOf = tonesOf(scores);
  const further = furtherColumns(scores);
  const rows = ranked(scores)
    .slice(0, MOST_ROWS)
    .map((score) => ({
      ...scoreRow(score.system, score, measure, toneOf(score.system)),
      href: links?.dialogs({ system: score.system }),
      more: further.map(({ cell }) => cell(score)),
    }));
  const hasBands = scores.systems.some((score) => hasInterval(measure.of(score)));
  const legend = [
    (scores.since ?? scores.until) && periodText(scores),
    good && `Good means ${good}.`,
    hasBands && `Bands are ${percent(scores.confidence)} intervals.`,
  ];
  const about = isAsked(scope)
    ? html`“<bdi>${question.prompt}</bdi>”<br>${legend.filter(Boolean).join(' ')}`
    : 'Nobody has been asked about these dialogs yet.';
  return html`<div class="card lead"><h2>${measure.name}</h2>
<p class="about">${about}</p>
${chartTable({
  headings: ['System', measure.heading, ...further.map(({ heading }) => heading)],
  axis: axisOf(measure),
  groups: [{ rows }],
})}
${scores.differences.length > 1 && footnote(MANY_SYSTEMS)}
${leftOut(scores.systems.length, 'system', 'reports.system_scores')}${preferenceRecords(scores)}
${isAsked(scope) && scores.notes.length > 0 && footnote(scores.notes.join(' '))}</div>`;
}

function furtherColumns(scores: SystemScores) {
  const second = secondMeasureOf(scores);
  const measure = measureOf(scores);
  const column = (heading: string, cell: (score: Score & Ranked) => string) => ({ heading, cell });
  return [
    scores.differences.length > 1 && column('Rank', rankText),
    scores.usesModel && column('Humans alone', ({ humanOnly }) => estimateText(humanOnly, measure)),
    second && column(second.name, (score) => estimateText(score, second)),
    column('Rated', ({ rated }) => numeral(rated)),
    column('Dialogs', ({ dialogs }) => numeral(dialogs)),
  ].flatMap((shown) => shown || []);
}

const SIGNS = {
  sound: {
    name: 'Sound',
    path: 'M12 2.5a9.5 9.5 0 1 0 0 19a9.5 9.5 0 0 0 0-19M7.8 12.3l3 3l5.4-6',
  },
  doubtful: { name: 'Take care', path: 'M12 3L2 20.5h20zM12 10v4.5M12 17.4v.1' },
  unknown: {
    name: 'Not known',
    path: 'M12 2.5a9.5 9.5 0 1 0 0 19a9.5 9.5 0 0 0 0-19M9.4 9.6a2.7 2.7 0 1 1 4 2.3q-1.4.8-1.4 1.9M12 17v.1',
  },
};

function check({ state, title, detail }: Check, next: Content): Markup {
  const { name, path } = SIGNS[state];
  return html`<li class="${state}">
<svg viewBox="0 0 24 24" role="img" aria-label="${name}"><path d="${path}"/></svg>
<b>${title}</b>
<span>${detail}${next && html` Run ${next}`}</span></li>`;
}
