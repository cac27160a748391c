import type { Markup } from '@dialometer/core/html';
import { coefficient, counted, numeral, percent, withMinus } from '@dialometer/core/phrases';
import type { RuleName } from '@dialometer/core/rule-settings';
import { goodMeans } from '@dialometer/pipeline/report/answer-text';
import type { AnswerDistribution } from '@dialometer/pipeline/report/distributions';
import type { Evidence } from '@dialometer/pipeline/report/evidence';
import { rangeText } from '@dialometer/pipeline/report/score-text';
import type { QuestionSummary, ValidationSummary } from '@dialometer/pipeline/validation/summary';
import { html } from 'hono/html';
import {
  type Axis,
  axisOver,
  barMark,
  type ChartRow,
  chartTable,
  intervalMarks,
  shareAxis,
} from './charts.ts';
import { type Content, card, columns, footnote, missing, section } from './parts.ts';
import { leftOut, MOST_ROWS } from './score-rows.ts';

export function ratingQuality(
  { validation }: Evidence,
  distributions: readonly AnswerDistribution[],
): Markup {
  const axis = shareAxis(
    distributions.flatMap(({ bins, ratings }) => bins.map((bin) => bin.ratings / ratings)),
  );
  return section('Can the ratings be trusted?', [
    distributions.length === 0
      ? missing('There are no used ratings.')
      : columns(distributions.map((own) => distribution(own, axis))),
    validation
      ? [agreement(validation), exclusions(validation)]
      : missing('Agreement and exclusions come from a validation.'),
  ]);
}

function distribution({ question, ratings, bins }: AnswerDistribution, axis: Axis): Markup {
  const rows = bins.slice(0, MOST_ROWS).map(({ label, ratings: count, good }) => ({
    label,
    marks: [barMark(count / ratings, good === false ? 'muted' : 'accent')],
    figure: percent(count / ratings),
  }));
  const good = goodMeans(question);
  const about = `${counted(ratings, 'used rating')} of “${question.id}”.${good ? ` Good means ${good}.` : ''}`;
  return card(question.prompt, about, [
    html`<div class="compact">${chartTable({ headings: ['Answer', 'Share'], axis, groups: [{ rows }] })}</div>`,
    leftOut(bins.length, 'option', 'reports.ratings'),
  ]);
}

const ALPHA = 'Agreement between raters';
const WIDEST_AXIS = { min: -1, steps: 4 };
const ALPHA_AXES = [
  { min: 0, steps: 4 },
  { min: -0.25, steps: 5 },
];

function agreement({ questions }: ValidationSummary): Markup {
  const alphas = questions.map(({ agreement }) => agreement.alpha);
  const reasons = new Set(alphas.flatMap((alpha) => (alpha.defined ? [] : alpha.reason)));
  const undefinedNote = reasons.size > 0 && `Where alpha is undefined: ${[...reasons].join('; ')}.`;
  if (questions.every(({ agreement }) => agreement.pairableDialogs === 0)) {
    return card(
      ALPHA,
      undefined,
      missing('No dialog has two used ratings, so it cannot be measured.'),
    );
  }
  const lowest = Math.min(...alphas.map((alpha) => (alpha.defined ? alpha.value.low : 0)));
  const { min, steps } = ALPHA_AXES.find(({ min }) => min <= lowest) ?? WIDEST_AXIS;
  const axis = { ...axisOver(min, 1, (tick) => withMinus(`${tick}`), steps), reference: 0 };
  return card(
    ALPHA,
    'Krippendorff’s alpha with its 95% interval: 0 is chance and 1 is perfect. Reliability is that of the mean of a dialog’s ratings.',
    [
      chartTable({
        headings: ['Question', 'Alpha', 'Same answer', 'Reliability'],
        axis,
        groups: [{ rows: questions.map(alphaRow) }],
      }),
      undefinedNote && footnote(undefinedNote),
    ],
  );
}

function alphaRow({
  id,
  agreement: { alpha, raw, reliability, learnable },
}: QuestionSummary): ChartRow {
  const more = [
    raw.defined ? percent(raw.value.estimate) : '–',
    reliability.defined ? coefficient(reliability.value.estimate) : '–',
  ];
  if (!alpha.defined) return { label: id, marks: [], figure: '–', range: 'undefined', more };
  return {
    label: id,
    note: { yes: '', unknown: '', doubtful: 'may be too low', no: 'too low' }[learnable],
    marks: intervalMarks(alpha.value, learnable === 'yes' ? 'accent' : 'bad'),
    figure: coefficient(alpha.value.estimate),
    range: rangeText(alpha.value, coefficient),
    more,
  };
}

const RULE_TITLES = new Map(
  Object.entries({
    workTime: 'Too little time spent',
    readingSpeed: 'Faster than anyone reads',
    incompleteForm: 'Missing or invalid answers',
    attentionCheck: 'Failed an attention check',
    contradiction: 'Contradictory answers',
    approvalRate: 'Low approval rate',
    rejected: 'Rejected on the platform',
    goldAccuracy: 'Got gold dialogs wrong',
    sameAnswer: 'Same answer throughout',
    uninformative: 'Answers unrelated to the dialogs',
    repeat: 'Rated the same dialog again',
    override: 'Excluded by the owner',
  } satisfies Record<RuleName | 'repeat' | 'override', string>),
);

export const ruleTitle = (rule: string) => RULE_TITLES.get(rule) ?? rule;

function exclusions({ ratings: { total, excluded }, rules }: ValidationSummary): Content {
  const title = 'What the rules excluded';
  if (excluded === 0)
    return card(title, `Nothing: all ${counted(total, 'rating')} are used.`, undefined);
  const rows = rules.map(({ rule, ratings, raters }) => ({
    label: ruleTitle(rule),
    marks: [barMark(ratings / total, 'bad')],
    figure: percent(ratings / total, 1),
    more: [numeral(ratings), numeral(raters)],
  }));
  const axis = shareAxis(rules.map(({ ratings }) => ratings / total));
  const about = `${numeral(excluded)} of ${counted(total, 'rating')} (${percent(excluded / total)}) are not used. A rating can fall under several rules.`;
  return card(
    title,
    about,
    chartTable({ headings: ['Rule', 'Share', 'Ratings', 'Raters'], axis, groups: [{ rows }] }),
  );
}
