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
import type { Figure } from '../scores/system-scores.ts';
import type { JudgeComparison, JudgeFigures, Measures, SystemAudit } from './measure.ts';

export const VERDICT_TITLES = {
  'too-few-ratings': 'Too few ratings to tell',
  'no-better-than-chance': 'May be no better than chance',
  biased: 'Useful, but biased',
  useful: 'Useful, with no bias found',
};

export type JudgeVerdict = keyof typeof VERDICT_TITLES;

const FEWEST_AUDITED = 20;
const MOST_NAMES = 3;

/** Such as "+0.42" points of the scale, or "−12%" of dialogs. */
export function signedBias(bias: number, unit: Measures['biasUnit']): string {
  const figure = withMinus(unit === 'points' ? bias.toFixed(2) : (100 * bias).toFixed(0));
  return `${figure.startsWith('−') ? '' : '+'}${figure}${unit === 'points' ? '' : '%'}`;
}

/** A figure as it is written, and its interval if it has one. */
export function withRange(
  figure: Figure | null,
  write: (value: number) => string,
): [string, string?] {
  const { estimate = null, low = null, high = null } = figure ?? {};
  if (estimate === null) return ['–'];
  if (low === null || high === null) return [write(estimate)];
  return [write(estimate), `${write(low)} to ${write(high)}`];
}

export function verdictOn(judge: JudgeFigures) {
  const { audited, auc, favours, lengthBias, biasUnit, systems } = judge;
  const conclude = (verdict: JudgeVerdict, findings: (string | false)[]) => ({
    verdict,
    findings: findings.filter((finding) => finding !== false),
  });
  if (audited < FEWEST_AUDITED || !auc) {
    return conclude('too-few-ratings', [
      `People have rated ${counted(audited, 'dialog')} that it answered on. An audit needs ${FEWEST_AUDITED}, both good and bad.`,
    ]);
  }
  const sizeOf = ({ estimate, low, high }: Estimate) => {
    const [size, ...ends] = [estimate, low, high].map((value) => Math.abs(value));
    const write = (value = 0) => (biasUnit === 'points' ? coefficient(value) : percent(value));
    const unit = biasUnit === 'points' ? 'points' : 'of dialogs';
    return `${write(size)} ${unit} (${write(Math.min(...ends))} to ${write(Math.max(...ends))})`;
  };
  const side = ({ estimate }: Estimate) => (estimate > 0 ? 'in favour of' : 'against');
  const favoured = favours.map((one) => `${side(one)} ${quoted(one.system)} by ${sizeOf(one)}`);
  const biases = [
    ...(favoured.length > 0
      ? [
          `It is biased ${listed(favoured)}, compared with the other systems. Do not rank systems by its own figures.`,
        ]
      : []),
    ...(lengthBias?.isClear
      ? [
          `It is biased ${side(lengthBias)} long replies, by ${sizeOf(lengthBias)} for twice the length.`,
        ]
      : []),
  ];
  const offFor = systems.filter(
    ({ passRate, corrected: { low, high } }) =>
      passRate !== null && (passRate.high < (low ?? 0) || passRate.low > (high ?? 1)),
  );
  const names = offFor.slice(0, MOST_NAMES).map(({ system }) => quoted(system));
  if (offFor.length > MOST_NAMES) names.push(counted(offFor.length - MOST_NAMES, 'other system'));
  const ranks = `It ranks a good dialog above a bad one ${percent(auc.estimate)} of the time (${percent(auc.low)} to ${percent(auc.high)}), where chance gives 50%.`;
  const isOff = offFor.length > 0;
  return conclude(
    auc.low <= 0.5 ? 'no-better-than-chance' : biases.length > 0 || isOff ? 'biased' : 'useful',
    [
      ranks,
      auc.high < 0.5 && 'It runs against people. Perhaps its lower figures are the better ones.',
      ...biases,
      isOff && `Its own pass rate is wrong for ${listed(names)}. Quote the corrected one.`,
    ],
  );
}

/** What a reader must know about how the judge was set against people. */
export function* describeBasis({ reading, isRandomSample }: JudgeFigures): Generator<string> {
  const { kind, passMark, lowerIsBetter } = reading;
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
  const { estimate, low, high } = aucDifference;
  const [ahead, behind, sign] = estimate >= 0 ? [judge, other, 1] : [other, judge, -1];
  const ends = [sign * low, sign * high].sort((a, b) => a - b).map((end) => coefficient(end));
  const lead = `a lead in AUC of ${coefficient(sign * estimate)} (${ends.join(' to ')}) on ${counted(dialogs, 'dialog')}`;
  return low > 0 || high < 0
    ? `${ahead} is better than ${behind}, with ${lead}.`
    : `${ahead} is not clearly better than ${behind}, with ${lead}.`;
}
