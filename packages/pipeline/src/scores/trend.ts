import { groupBy, sumOf } from '@dialometer/core/collections';
import { invalid } from '@dialometer/core/error';
import type { Scale } from '@dialometer/core/scale';
import { dropsIn } from '@dialometer/stats/estimates/change-points';
import { criticalValue, differenceOf } from '@dialometer/stats/estimates/intervals';
import { seriesOf } from '@dialometer/stats/estimates/sample-mean';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import { type CalendarUnit, calendarOf } from '../scope/period.ts';
import { measureOf } from './measure.ts';
import type { Population, ScoredDialog } from './population.ts';
import { bySystem, inOrder, outcomeOf, scorerOf, stretched } from './scorer.ts';
import { isRatedSample } from './strata.ts';
import type { Alert, Trend } from './system-scores.ts';

/** `auto` takes days or weeks to suit the dialogs' times, and gives no trend where they have none. */
export type Every = CalendarUnit | 'auto';

const AUTO = { fewestDays: 3, mostDays: 62 };
const MOST_POINTS = 20_000;

type Days = (readonly [date: string, dialogs: ScoredDialog[]])[];

export function trendOf(
  { starts }: Pick<Population, 'starts'>,
  dialogs: readonly ScoredDialog[],
  scale: Scale,
  asked: Every,
  timeZone: string,
): Trend | undefined {
  const timed = inOrder(bySystem(dialogs.filter(({ index }) => starts[index] != null)));
  const split = (unit: CalendarUnit) => {
    const dateOf = calendarOf(timeZone, unit);
    return timed.map(([system, own]) => {
      const byDate = groupBy(own, ({ index }) => dateOf(starts[index] as number));
      return { system, days: [...byDate].sort(([a], [b]) => (a < b ? -1 : 1)) };
    });
  };
  const daily = split('day');
  const dates = new Set(daily.flatMap(({ days }) => days.map(([date]) => date))).size;
  if (asked === 'auto' && dates < AUTO.fewestDays) return undefined;
  if (dates === 0) {
    const remedy = 'Import the logs again with their times.';
    throw invalid('No dialog of this corpus says when it started, so there is no trend', remedy);
  }
  const every = asked !== 'auto' ? asked : dates > AUTO.mostDays ? 'week' : 'day';
  const points = (every === 'day' ? daily : split(every))
    .flatMap(({ system, days }) => days.map(([from, own]) => ({ system, from, own })))
    .sort((a, b) => (a.from < b.from ? -1 : Number(a.from > b.from)));
  if (points.length > MOST_POINTS) {
    if (asked === 'auto') return undefined;
    throw invalid(
      `The trend would have over ${MOST_POINTS} points`,
      'Narrow the period, or take weeks.',
    );
  }
  const scorer = scorerOf(
    points.map(({ own }) => own),
    scale,
  );
  const alerts = daily.flatMap(({ system, days }) => alertsOf(system, days, scale));
  return {
    every,
    trend: points.map(({ system, from, own }) => ({ system, from, ...scorer(own).score })),
    alerts,
    predictedDrops: daily
      .filter(({ system }) => !alerts.some((alert) => alert.system === system))
      .flatMap(({ system, days }) => predictedDrop(days).map((since) => ({ system, since }))),
  };
}

const weekdayOf = (date: string) => new Date(date).getUTCDay();

/**
 * A drop that the daily check found must also hold up as a difference between two scores, which
 * allows for raters, users and tasks, and which fades once the system has recovered.
 */
export function alertsOf(system: string, all: Days, scale: Scale): Alert[] {
  const { key, min, max } = measureOf({ scale });
  const days = all
    .map(([date, own]) => [date, own.filter(({ reach }) => reach === 'sampled')] as const)
    .filter(([, own]) => own.some(isRatedSample));
  const groups = days.map(([, own]) => own);
  const series = seriesOf(groups, outcomeOf(key, scale, groups));
  const starts = dropsIn(
    series.map((day, at) => ({ ...day, weekday: weekdayOf(days[at]?.[0] as string) })),
  );
  return starts.flatMap((start, at) => {
    const parts = [
      groups.slice(starts[at - 1] ?? 0, start).flat(),
      groups.slice(start).flat(),
    ] as const;
    const scorer = scorerOf(parts, scale, key);
    const [before, after] = [scorer(parts[0]), scorer(parts[1])];
    const [first, second] = [after.means[key], before.means[key]];
    const change = first && second && differenceOf(first, second, criticalValue());
    if (!change?.defined || change.value.high >= 0) return [];
    return {
      system,
      since: days[start]?.[0] as string,
      lastDay: all.at(-1)?.[0] as string,
      before: before.score[key],
      after: after.score[key],
      change: stretched(change.value, { min: 0, max: max - min }),
    };
  });
}

/** The last so many days must fall short of the earlier ones by this share, and these standard errors. */
const PREDICTED_DROP = { days: 3, share: 0.05, errors: 4 };

/** The day since which the model has thought less of the dialogs than on such weekdays before. */
function predictedDrop(days: Days): string[] {
  const predictionsOf = (part: Days) =>
    part.flatMap(([, own]) => own.flatMap(({ pGood }) => pGood ?? []));
  const [earlier, recent] = [
    days.slice(-31, -PREDICTED_DROP.days),
    days.slice(-PREDICTED_DROP.days),
  ];
  const isLow = (day: Days[number]) => {
    const alike = earlier.filter(([date]) => weekdayOf(date) === weekdayOf(day[0]));
    const samples = [
      predictionsOf(alike.length > 0 ? alike : earlier),
      predictionsOf([day]),
    ] as const;
    if (samples.some(({ length }) => length < 2)) return false;
    const error = Math.sqrt(sumOf(samples, (own) => standardDeviation(own) ** 2 / own.length));
    return (
      mean(samples[0]) - mean(samples[1]) >
      Math.max(PREDICTED_DROP.share, PREDICTED_DROP.errors * error)
    );
  };
  const since = recent[recent.findLastIndex((day) => !isLow(day)) + 1];
  return since ? [since[0]] : [];
}
