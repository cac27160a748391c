import { coefficient, counted, numeral, percent } from '@dialometer/core/phrases';
import type { Estimate, Statistic } from '@dialometer/core/statistic';
import { figureText } from '@dialometer/pipeline/report/score-text';
import type { QuestionSummary, ValidationSummary } from '@dialometer/pipeline/validation/summary';
import type { Validation } from '@dialometer/pipeline/validation/validate-labels';
import { FIRST_BATCH, type Line, next, orElse, paragraphs, suggest } from './lines.ts';
import { table } from './table.ts';

const DISPUTED_SHOWN = 3;
const ANSWERS_SHOWN = 12;

export function ratingCounts({ ratings }: ValidationSummary): string {
  const { total, used, excluded } = ratings;
  return `${counted(total, 'rating')}: ${numeral(used)} used, ${numeral(excluded)} excluded.`;
}

export function describeValidation(validation: Validation, details: boolean): Line[] {
  const { rules, questions, mostAgreed, run } = validation;
  const target = questions.find(({ id }) => id === validation.target) as QuestionSummary;
  return paragraphs([
    [ratingCounts(validation)],
    rules.length > 0
      ? table(
          ['Rule', 'Ratings', 'Raters'],
          rules.map(({ rule, ratings, raters }) => [rule, ratings, raters]),
        )
      : [],
    table(
      ['Question', 'Labels', 'Unsure', 'Same answer', 'Alpha (95% interval)'],
      questions.map(questionRow),
    ),
    ...(details ? questions.map(coefficients) : []),
    [
      ...(questions.length > 1 && mostAgreed ? [`Raters agree most on "${mostAgreed}".`] : []),
      ...aboutTarget(target),
    ],
    run === null ? dryRunEffect(validation) : nextSteps(validation, target),
  ]);
}

function questionRow({ id, labels, agreement: { raw, alpha } }: QuestionSummary) {
  return [
    id,
    labels.total,
    labels.unsure,
    raw.defined ? percent(raw.value.estimate) : '-',
    figure(alpha),
  ];
}

function figure(statistic: Statistic<Estimate>): string {
  if (!statistic.defined) return `undefined (${statistic.reason})`;
  return figureText(statistic.value, coefficient);
}

function coefficients({ id, about, agreement }: QuestionSummary): string[] {
  const { alphaAt, pairs, answers, pairableDialogs, ratingsPerDialog } = agreement;
  const rows: [string, Statistic<Estimate>][] = [
    ['Raw agreement', agreement.raw],
    ['Alpha, nominal', alphaAt.nominal],
    ['Alpha, ordinal', alphaAt.ordinal],
    ['Alpha, interval', alphaAt.interval],
    ["Fleiss' kappa", agreement.fleissKappa],
    ["Gwet's AC1", agreement.gwetAc1],
    ["Gwet's AC2", agreement.gwetAc2],
    [`Reliability of the mean of ${ratingsPerDialog.toFixed(1)}`, agreement.reliability],
    ...pairs.map(({ raters, dialogs, kappa }): [string, Statistic<Estimate>] => [
      `Cohen's kappa, ${raters.join(' and ')} (${counted(dialogs, about ?? 'dialog')})`,
      kappa,
    ]),
  ];
  const heading = `"${id}", on ${counted(pairableDialogs, about ?? 'dialog')} with several ratings`;
  const cells = rows.map(([name, value]) => [name, figure(value)]);
  return [...table([heading, '95% interval'], cells), ...shares(answers)];
}

function shares(answers: QuestionSummary['agreement']['answers']): string[] {
  const given = answers.filter(({ share }) => share > 0);
  if (given.length === 0) return [];
  return [
    `Answers: ${given.map(({ value, share }) => `${value} (${percent(share)})`).join(', ')}.`,
  ];
}

function aboutTarget({ id, about, agreement }: QuestionSummary): string[] {
  const { learnable, reliability, raw, disputed, answers } = agreement;
  const reliable = `the labels' reliability is ${figure(reliability)}`;
  const advice = 'Get more ratings, or ask a clearer question.';
  const verdict = {
    yes: [`Agreement on "${id}" is high enough to learn from: ${reliable}.`],
    doubtful: [`Agreement on "${id}" may be too low to learn from: ${reliable}.`, advice],
    no: [`Agreement on "${id}" is too low to learn from: ${reliable}.`, advice],
    unknown: [
      raw.defined
        ? `All raters gave the same answer to "${id}", so chance cannot be told from agreement.`
        : `No ${about ?? 'dialog'} has two used ratings of "${id}", so agreement cannot be measured.`,
    ],
  }[learnable];
  const disputes = disputed.slice(0, DISPUTED_SHOWN).map(describeDispute);
  return [
    ...verdict,
    // Where nearly all answers are one, alpha is low however often raters agree.
    ...(learnable !== 'yes' && raw.defined ? shares(answers) : []),
    ...(disputes.length > 0 ? [`Most disputed: ${disputes.join('; ')}.`] : []),
  ];
}

function describeDispute(item: QuestionSummary['agreement']['disputed'][number]): string {
  const { dialog, turn, otherDialog, answers } = item;
  const name = `${dialog}${turn ? `, turn ${turn}` : ''}${otherDialog ? ` against ${otherDialog}` : ''}`;
  const given =
    answers.length > ANSWERS_SHOWN ? counted(answers.length, 'rating') : answers.join(', ');
  return `${name} (${given})`;
}

function dryRunEffect({ before, ...after }: Validation): string[] {
  const closing = 'This was a dry run: nothing was changed.';
  if (!before) return [closing];
  const alphaOf = ({ questions }: ValidationSummary, question: string) =>
    questions.find(({ id }) => id === question)?.alpha?.toFixed(3) ?? '-';
  const excludedBy = ({ rules }: ValidationSummary, name: string) =>
    rules.find(({ rule }) => rule === name)?.ratings ?? 0;
  const fired = new Set([...before.rules, ...after.rules].map(({ rule }) => rule));
  const rows = [
    ['Used ratings', before.ratings.used, after.ratings.used],
    ...[...fired].map((rule) => [
      `Excluded by ${rule}`,
      excludedBy(before, rule),
      excludedBy(after, rule),
    ]),
    ...after.questions.map(({ id }) => [`Alpha of ${id}`, alphaOf(before, id), alphaOf(after, id)]),
  ];
  return [...table(['', 'Stored', 'Would be'], rows), '', closing];
}

function nextSteps({ ratings }: Validation, target: QuestionSummary): Line[] {
  return [
    ratings.excluded > 0 && suggest('Why ratings were excluded', 'labels:verdicts'),
    ...whatFollows(target),
  ];
}

function whatFollows({ about, labels, agreement }: QuestionSummary): Line[] {
  if (labels.total === 0) return [next(FIRST_BATCH, 'the target question has no used ratings')];
  if (about) return [next('systems:score')];
  if (agreement.answers.some(({ value }) => typeof value === 'string')) {
    return [next('labels:export --out labels.csv', 'a model learns only answers that are numbers')];
  }
  if (labels.good === 0 || labels.good === labels.total) {
    return [next(FIRST_BATCH, 'a model needs good and bad dialogs'), orElse('report')];
  }
  return [next('ssl:autolabel', 'to label the unrated dialogs')];
}
