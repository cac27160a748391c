// Figures, release checks and alerts in words, wherever they are shown.

import type { Estimate } from '@dialometer/core/statistic';
import { type Measure, meanRatingMeasure, measureOf } from '../scores/measure.ts';
import type { Condition } from '../scores/release-check.ts';
import type { Alert, Figure, SystemScores } from '../scores/system-scores.ts';
import { hasInterval, negated } from './ranking.ts';

const OUTCOMES = { pass: 'Passed', fail: 'Failed', undecided: 'Undecided' };

type Write = (value: number) => string;

/** "58% to 71%". */
export function rangeText({ low, high }: Pick<Estimate, 'low' | 'high'>, write: Write): string {
  return `${write(low)} to ${write(high)}`;
}

/** "65% (58% to 71%)". */
export function figureText(figure: Figure | null, write: Write): string {
  if (!figure || figure.estimate === null) return '-';
  const estimate = write(figure.estimate);
  return hasInterval(figure) ? `${estimate} (${rangeText(figure, write)})` : estimate;
}

export function conditionText(condition: Condition, scores: SystemScores): string {
  const { question, system, baseline, limit, outcome, low } = condition;
  const own = scores.questions.find(({ id }) => id === question) ?? scores;
  const { write, writeGap, gapUnit } = measureOf(own);
  const on = scores.questions.length > 1 ? ` on "${question}"` : '';
  const [subject, show] =
    baseline === null
      ? [`"${system}"`, write]
      : [`"${system}" minus "${baseline}", in ${gapUnit},`, writeGap];
  const hasUnreached = own.systems.some(
    (score) => score.unreached > 0 && [system, baseline].includes(score.system),
  );
  const whatever = hasUnreached ? ', whatever the unsampled dialogs are like' : '';
  const found = low === null ? 'has no interval' : `is ${figureText(condition, show)}${whatever}`;
  return `${OUTCOMES[outcome]}${on}: ${subject} must be at least ${show(limit)}, and ${found}.`;
}

export function alertText({ system, since, before, after, change }: Alert, scores: SystemScores) {
  const { write, writeGap, gapUnit } = measureOf(scores);
  const [from, to] = [before, after].map(({ estimate }) => write(estimate as number));
  return `"${system}" has dropped since ${since}, from ${from} to ${to}: by ${rangeText(negated(change), writeGap)} ${gapUnit}.`;
}

/** For a list of findings. */
export function alertLines(scores: SystemScores): string[] {
  return (scores.alerts ?? []).map((alert) => `Alert: ${alertText(alert, scores)}`);
}

/** The mean rating, where it says more than the main measure does. */
export function secondMeasureOf(scores: SystemScores): Measure | undefined {
  const { scale, preferences } = scores;
  return scale && !preferences && measureOf(scores).isShare ? meanRatingMeasure(scale) : undefined;
}

export function periodText({ since, until }: SystemScores): string {
  const written = (time: string) => `${time.slice(0, 16).replace('T', ' ')} UTC`;
  const limits = [since && `from ${written(since)}`, until && `before ${written(until)}`];
  return `Only dialogs ${limits.filter(Boolean).join(' and ')} count.`;
}
