import { step } from '@dialometer/core/advice';
import { counted, money, numeral } from '@dialometer/core/phrases';
import type { Batch } from '@dialometer/store/batches/batches';
import {
  hasOpenPlaces,
  type Round,
  roundsOf,
  type Verdict,
} from '@dialometer/store/batches/rounds';
import type { Database } from '@dialometer/store/database';
import type { DecidingSchedule } from '@dialometer/store/tables/rounds';

type Comparison = Pick<DecidingSchedule, 'candidate' | 'baseline' | 'margin'>;

/** Where a batch with a schedule stands. */
export type RoundsStatus = {
  /** How many have been opened. */
  readonly round: number;
  /** All this as a sentence. */
  readonly summary: string;
} & (
  | (Comparison & {
      readonly kind: 'until-decided';
      readonly mostRounds: number;
      readonly mostDialogs: number;
      /** Null unless the batch has ended by itself. */
      readonly verdict: Verdict | null;
      /** The round is finished, and the batch waits to be moved on. */
      readonly due: boolean;
      /** The budget that the next round needs, where the batch has less. */
      readonly neededCents: number | null;
    })
  | {
      readonly kind: 'daily';
      readonly perDay: number;
      /** The newest that was drawn from, as an ISO date. */
      readonly day: string | null;
    }
);

export function describeVerdict(verdict: Verdict, { candidate, baseline }: Comparison): string {
  return {
    better: `${candidate} is better than ${baseline}`,
    worse: `${candidate} is worse than ${baseline}`,
    'within-margin': `${candidate} is within the margin of ${baseline}`,
    undecided: `${candidate} against ${baseline} is undecided`,
  }[verdict];
}

/** For a batch whose round is finished. */
export function stepForRounds(batch: number, rounds: RoundsStatus) {
  if (rounds.kind !== 'until-decided' || !rounds.due) return undefined;
  const { neededCents: budgetCents } = rounds;
  return budgetCents
    ? { ...step('topUpHits', { batch, budgetCents }), why: 'the next round needs a larger budget' }
    : { ...step('collectHits', { batch }), why: 'a round is finished' };
}

export async function roundsStatus(db: Database, batch: Batch): Promise<RoundsStatus | null> {
  if (!batch.schedule) return null;
  return statusOfRounds(batch, await roundsOf(db, batch.id), !(await hasOpenPlaces(db, batch.id)));
}

/** From what is known without the database, and so also for a batch that is only planned. */
export function statusOfRounds(
  { schedule, state, budgetCents, currency }: Partial<Batch>,
  rounds: readonly Partial<Round>[],
  isFinished: boolean,
): RoundsStatus | null {
  if (!schedule) return null;
  const round = rounds.length;
  if (schedule.kind === 'daily') {
    const { kind, perDay } = schedule;
    const days = rounds.flatMap(({ day }) => day ?? []).sort();
    const day = days.at(-1) ?? null;
    const newest = day ? `The newest day is ${day}.` : 'None has been drawn yet.';
    return {
      kind,
      perDay,
      round,
      day,
      summary: `${counted(perDay, 'dialog')} of each day. ${newest}`,
    };
  }
  const { kind, candidate, baseline, margin, looks, most } = schedule;
  const last = rounds.at(-1) ?? {};
  const verdict = (last.final && last.verdict) || null;
  const due = state === 'open' && isFinished;
  const needed = last.neededCents ?? 0;
  const neededCents = due && needed > (budgetCents ?? 0) ? needed : null;
  const place = `round ${round} of at most ${looks.length}`;
  const summary = () => {
    if (verdict) return `Stopped after ${place}: ${describeVerdict(verdict, schedule)}.`;
    if (state === 'closed') return `Closed in ${place}, before it had decided.`;
    if (neededCents)
      return `Waiting after ${place}: the next needs a budget of ${money(neededCents, `${currency}`)}.`;
    return `${due ? 'At the end of' : 'In'} ${place}. It stops once ${candidate} against ${baseline} is decided, or at ${numeral(most.dialogs)} dialogs.`;
  };
  const size = { round, mostRounds: looks.length, mostDialogs: most.dialogs };
  return {
    kind,
    candidate,
    baseline,
    margin,
    ...size,
    verdict,
    due,
    neededCents,
    summary: summary(),
  };
}
