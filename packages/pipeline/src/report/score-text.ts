// Figures, release checks and alerts in words, wherever they are shown.

import { measureOf } from '../scores/measure.ts';
import type { Condition } from '../scores/release-check.ts';
import type { Alert, Figure, SystemScores } from '../scores/system-scores.ts';

const OUTCOMES = { pass: 'Passed', fail: 'Failed', undecided: 'Undecided' };

/** "65% (58% to 71%)". */
export function figureText({ estimate, low, high }: Figure, write: (value: number) => string) {
  if (estimate === null) return '-';
  if (low === null || high === null) return write(estimate);
  return `${write(estimate)} (${write(low)} to ${write(high)})`;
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
  const isOutgrown = own.systems.some(
    (score) => score.unreached > 0 && [system, baseline].includes(score.system),
  );
  const whatever = isOutgrown ? ', whatever the unsampled dialogs are like' : '';
  const found = low === null ? 'has no interval' : `is ${figureText(condition, show)}${whatever}`;
  return `${OUTCOMES[outcome]}${on}: ${subject} must be at least ${show(limit)}, and ${found}.`;
}

export function alertText({ system, since, before, after, change }: Alert, scores: SystemScores) {
  const { write, writeGap, gapUnit } = measureOf(scores);
  const [from, to] = [before, after].map(({ estimate }) => write(estimate as number));
  return `"${system}" has dropped since ${since}, from ${from} to ${to}: by ${writeGap(-change.high)} to ${writeGap(-change.low)} ${gapUnit}.`;
}

export function periodText({ since, until }: SystemScores): string {
  const written = (time: string) => `${time.slice(0, 16).replace('T', ' ')} UTC`;
  const limits = [since && `from ${written(since)}`, until && `before ${written(until)}`];
  return `Only dialogs ${limits.filter(Boolean).join(' and ')} count.`;
}
