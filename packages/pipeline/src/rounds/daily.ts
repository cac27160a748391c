// A standing batch, which draws a few dialogs of each day.

import {
  countUnreached,
  type DialogSource,
  lapseRound,
  lastStartBefore,
  roundsOf,
} from '@dialometer/store/batches/rounds';
import type { DailySchedule } from '@dialometer/store/tables/rounds';
import { DateTime } from 'luxon';
import type { NewRound } from '../publishing/plan.ts';
import { timeZoneOf } from '../scope/period.ts';
import type { Scope } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { openRound, planRound, type ScheduledBatch } from './round.ts';

/** Long enough for Friday's round to be rated on Monday. */
const DAYS_ON_OFFER = 4;
/** So many of the newest days are drawn from, which covers logs that come once a week. */
const DAYS_BACK = 7;
/** A second one is for a day's dialogs that came late. */
const ROUNDS_OF_A_DAY = 2;

const dateOf = (day: DateTime) => day.toISODate() as string;

/** The newest day with dialogs that is over, since a day's first hours do not speak for all of it. */
export async function newestDay(
  { db, settings }: Workspace,
  source: DialogSource,
  now = new Date(),
): Promise<DateTime | undefined> {
  const dayOf = (time: Date) =>
    DateTime.fromJSDate(time, { zone: timeZoneOf(settings) }).startOf('day');
  const last = await lastStartBefore(db, source, dayOf(now).toJSDate());
  return last && dayOf(last);
}

export function roundOfDay(day: DateTime, number: number, size: number): NewRound {
  const until = day.plus({ days: 1 }).startOf('day').toJSDate();
  return { number, size, day: dateOf(day), period: { since: day.toJSDate(), until } };
}

/** Lets old rounds lapse, and opens one for each day with new dialogs. */
export async function advanceDaily(
  workspace: Workspace,
  batch: ScheduledBatch<DailySchedule>,
  scope: Scope,
  now: Date,
): Promise<void> {
  const { db } = workspace;
  const { schedule } = batch;
  const source = { corpusId: batch.corpusId, systems: schedule.systems };
  const newest = await newestDay(workspace, source, now);
  if (!newest) return;
  const borders = Array.from({ length: DAYS_BACK + 1 }, (_, at) =>
    newest.plus({ days: at + 1 - DAYS_BACK }).startOf('day'),
  );
  const rounds = await roundsOf(db, batch.id);
  const oldestOffer = DateTime.fromJSDate(now).minus({ days: DAYS_ON_OFFER }).toJSDate();
  for (const round of rounds.filter(({ lapsed }) => !lapsed)) {
    const isOld = round.openedAt < oldestOffer || `${round.day}` < dateOf(borders[0] as DateTime);
    if (isOld) await lapseRound(db, round, now);
  }

  const times = borders.map((border) => border.toJSDate());
  let number = rounds.length + 1;
  for (const { span, dialogs, unreached } of await countUnreached(db, batch.id, source, times)) {
    const day = borders[span] as DateTime;
    const earlier = rounds.filter((round) => round.day === dateOf(day)).length;
    if (unreached === 0 || earlier >= ROUNDS_OF_A_DAY || dateOf(day) < schedule.firstDay) continue;
    const size = Math.ceil((schedule.perDay * unreached) / dialogs);
    const plan = await planRound(db, scope, schedule, roundOfDay(day, number, size));
    if (plan.hits.length === 0) continue;
    // Another command is at the same work, and may have seen other days.
    if (!(await openRound(workspace, batch, scope, plan))) return;
    number++;
  }
}
