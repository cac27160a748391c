// What an audit comes to, in words.

import {
  coefficient,
  counted,
  listed,
  numeral,
  percent,
  quoted,
  withMinus,
} from '@dialometer/core/phrases';
import type { Estimate } from '@dialometer/core/statistic';
import { negated } from '../report/ranking.ts';
import { figureText, rangeText } from '../report/score-text.ts';
import type { AuditStatistics, JudgeComparison, JudgeFigures, SystemAudit } from './figures.ts';

export const VERDICT_TITLES = {
  'too-few-ratings': 'Too few ratings to tell',
  'no-better-than-chance': 'May be no better than chance',
  biased: 'Useful, but biased',
  useful: 'Useful, with no bias found',
};

export type JudgeVerdict = keyof typeof VERDICT_TITLES;

export const FEWEST_AUDITED = 20;
const CHANCE_AUC = 0.5;
const MOST_NAMES = 3;

/** Such as "+0.42" points of the scale, or "−12%" of dialogs. */
export function signedBias(bias: number, unit: AuditStatistics['biasUnit']): string {
  const figure = withMinus(unit === 'points' ? bias.toFixed(2) : (100 * bias).toFixed(0));
  return `${figure.startsWith('−') ? '' : '+'}${figure}${unit === 'points' ? '' : '%'}`;
}

export interface Assessment {
  readonly verdict: JudgeVerdict;
  /** In whole sentences. */
  readonly findings: readonly string[];
}

export function assess(judge: JudgeFigures): Assessment {
  const { audited, auc } = judge;
  if (audited < FEWEST_AUDITED || !auc) {
    const finding = `People have rated ${counted(audited, 'dialog')} that it answered on. An audit needs ${FEWEST_AUDITED}, both good and bad.`;
    return { verdict: 'too-few-ratings', findings: [finding] };
  }
  const faults = [...describeBiases(judge), ...describeWrongRates(judge)];
  const findings = [
    `It ranks a good dialog above a bad one ${percent(auc.estimate)} of the time (${rangeText(auc, percent)}), where chance gives 50%.`,
    ...(auc.high < CHANCE_AUC
      ? ['It runs against people. Perhaps its lower figures are the better ones.']
      : []),
    ...faults,
  ];
  if (auc.low <= CHANCE_AUC) return { verdict: 'no-better-than-chance', findings };
  return { verdict: faults.length > 0 ? 'biased' : 'useful', findings };
}

function* describeBiases({ favours, lengthBias, biasUnit }: JudgeFigures): Generator<string> {
  const [write, unit] = biasUnit === 'points' ? [coefficient, 'points'] : [percent, 'of dialogs'];
  const side = ({ estimate }: Estimate) => (estimate > 0 ? 'in favour of' : 'against');
  const sizeOf = (bias: Estimate) => {
    const size = bias.estimate > 0 ? bias : negated(bias);
    return `${write(size.estimate)} ${unit} (${rangeText(size, write)})`;
  };
  if (favours.length > 0) {
    const each = favours.map((one) => `${side(one)} ${quoted(one.system)} by ${sizeOf(one)}`);
    yield `It is biased ${listed(each)}, compared with the other systems. Do not rank systems by its own figures.`;
  }
  if (lengthBias?.isClear) {
    yield `It is biased ${side(lengthBias)} long replies, by ${sizeOf(lengthBias)} for twice the length.`;
  }
}

/** Of the systems for which the intervals of its pass rate and of the score do not overlap. */
function* describeWrongRates({ systems }: JudgeFigures): Generator<string> {
  const wrong = systems.filter(
    ({ passRate, corrected: { low, high } }) =>
      passRate !== null && (passRate.high < (low ?? 0) || passRate.low > (high ?? 1)),
  );
  if (wrong.length === 0) return;
  const names = wrong.slice(0, MOST_NAMES).map(({ system }) => quoted(system));
  if (wrong.length > MOST_NAMES) names.push(counted(wrong.length - MOST_NAMES, 'other system'));
  yield `Its own pass rate is wrong for ${listed(names)}. Quote the corrected one.`;
}

/** What a reader must know about how the judge was set against people. */
export function* describeBasis({ cutoff, isRandomSample }: JudgeFigures): Generator<string> {
  const { kind, passMark, lowerIsBetter } = cutoff;
  const mark = `${+passMark.toPrecision(4)} or ${lowerIsBetter ? 'less' : 'more'} counts as a pass`;
  if (kind === 'matched')
    yield `Its scale is unknown, so ${mark}, which passes about as many as people do.`;
  else if (kind !== 'scale') yield `A score of ${mark}.`;
  if (!isRandomSample)
    yield 'The audited dialogs are no random sample of all, so it may do better or worse on others.';
}

export function describeSaving({ ratingsSaved, savableShare }: JudgeFigures): string {
  return `It is worth about ${counted(ratingsSaved, 'more rating')}. If it judged many more dialogs than people rate, intervals as narrow would take ${percent(savableShare)} fewer ratings than without it.`;
}

/** Empty where it answered on all. */
export function describeMissing({ missing: { refused, overlong, invalid } }: SystemAudit): string {
  const counts = Object.entries({ refused, 'too long': overlong, invalid });
  return counts.flatMap(([why, count]) => (count > 0 ? `${numeral(count)} ${why}` : [])).join(', ');
}

export function describeComparison({
  judge,
  other,
  dialogs,
  aucDifference,
}: JudgeComparison): string {
  if (!aucDifference) return `${judge} and ${other} share too few rated dialogs to be compared.`;
  const isAhead = aucDifference.estimate >= 0;
  const [ahead, behind] = isAhead ? [judge, other] : [other, judge];
  const lead = isAhead ? aucDifference : negated(aucDifference);
  const standing = lead.low > 0 ? 'better' : 'not clearly better';
  return `${ahead} is ${standing} than ${behind}, with a lead in AUC of ${figureText(lead, coefficient)} on ${counted(dialogs, 'dialog')}.`;
}
