import { advice, option } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { type Platform, pays } from '@dialometer/crowd/platforms/platform';
import { plannedLooks } from '@dialometer/stats/estimates/sequential';
import { lastStartBefore } from '@dialometer/store/batches/rounds';
import { drawableDialogs } from '@dialometer/store/draws/frame';
import type { Period } from '@dialometer/store/period';
import type { Schedule } from '@dialometer/store/tables/rounds';
import { DateTime } from 'luxon';
import { lacksPartners } from '../draws/pairs.ts';
import { onlySystems } from '../draws/random-draw.ts';
import { type BatchPlan, mixOf, type PlanOptions, planWithRollback } from '../publishing/plan.ts';
import { secondsForHit, secondsToBegin } from '../publishing/work-time.ts';
import { timeZoneOf } from '../scope/period.ts';
import { type Scope, targetKeyOf, targetOf } from '../scope/scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { newestDay, roundOfDay } from './daily.ts';
import { planRound, type RoundPlan } from './round.ts';
import { describeVerdict } from './status.ts';
import { roundAt, verdictOf } from './until-decided.ts';

export interface ScheduleOptions {
  /** Opens the sample in rounds, and stops once `candidate` passes or fails against `baseline`. */
  readonly untilDecided?: boolean;
  readonly candidate?: string;
  readonly baseline?: string;
  /** How much worse than the baseline the candidate may be. */
  readonly margin?: number;
  /** Draws this many of each day's dialogs, until the batch is closed. */
  readonly daily?: number;
}

type Options = ScheduleOptions & PlanOptions;

/** The first round. */
export interface ScheduledPlan extends BatchPlan {
  readonly schedule: Schedule;
  /** Those that can follow, where that is known. They are priced, but not stored. */
  readonly later: readonly RoundPlan[];
}

/** Nothing is written. */
export function planSchedule(
  workspace: Workspace,
  platform: Platform,
  options: Options,
): Promise<ScheduledPlan> {
  const { daily, untilDecided, unsure, abstained, dialogs } = options;
  if (daily === undefined) {
    refuseWith('untilDecided', { unsure, abstained, dialogs, systems: options.systems });
    return planWithRollback(workspace, options, (...args) => planDecision(...args, options));
  }
  const { sample, since, until, candidate, baseline, margin } = options;
  refuseWith('daily', { untilDecided, candidate, baseline, margin });
  refuseWith('daily', { sample, unsure, abstained, dialogs, since, until });
  if (pays(platform)) {
    throw invalid(
      'A daily batch has no end, so it cannot be paid for',
      advice`Leave out ${option('platform')}, and give its link to your own raters.`,
    );
  }
  return planWithRollback(workspace, options, (inside, scope) =>
    planDaily(inside, scope, daily, options),
  );
}

function refuseWith(name: string, others: Record<string, unknown>): void {
  const given = Object.keys(others).find((key) => (others[key] ?? false) !== false);
  if (given)
    throw invalid(advice`${option(given)} does not go with ${option(name)}`, 'Leave one out.');
}

async function planDecision(workspace: Workspace, scope: Scope, period: Period, options: Options) {
  const { untilDecided, candidate, baseline, margin = 0, sample = 0 } = options;
  if (!untilDecided || candidate === undefined || baseline === undefined || sample < 2) {
    throw invalid(
      'It is not clear what is to be decided, or with how many dialogs at most',
      advice`Give all of ${option('untilDecided')}, ${option('candidate')}, ${option('baseline')} and ${option('sample', 400)}.`,
    );
  }
  const [since, until] = [period.since?.toISOString(), period.until?.toISOString()];
  const check = { candidate, baseline, margin, since, until };
  await requireOpenQuestion(workspace, scope, check);

  const systems = [candidate, baseline];
  const looks = plannedLooks(await mostForEach(workspace, scope, period, systems, sample));
  const terms = { kind: 'until-decided' as const, ...mixOf(options), ...check, systems, looks };

  // Unless the corpus changes, these are the very rounds that will open, so their price is exact.
  const rounds: RoundPlan[] = [];
  for (let number = 1; number <= looks.length; number++) {
    const round = await planRound(workspace.db, scope, terms, roundAt(terms, number));
    if (round.hits.length === 0 && number === 1) {
      throw lacksPartners('Every task that the two systems share has been drawn before');
    }
    await round.selection.record(workspace.db, scope);
    rounds.push(round);
  }
  const lengths = rounds.flatMap(({ hits, times }) => hits.map((hit) => secondsForHit(hit, times)));
  const opening = secondsToBegin(scope.questionnaire);
  const most = {
    dialogs: sumOf(rounds, ({ selection }) => selection.dialogIds.length),
    hits: lengths.length,
    // Pay is for whole minutes.
    hitSeconds: 60 * Math.ceil((opening + Math.max(...lengths)) / 60) - opening,
  };
  if (most.dialogs < sample - 1) {
    workspace.reporter.warn(
      `There is only room to draw ${counted(most.dialogs, 'dialog')} in all.`,
    );
  }
  return { ...(rounds[0] as RoundPlan), schedule: { ...terms, most }, later: rounds.slice(1) };
}

/** The most dialogs that each of the two systems can have rated. */
async function mostForEach(
  { db }: Workspace,
  scope: Scope,
  period: Period,
  systems: readonly string[],
  sample: number,
): Promise<number> {
  const pools = onlySystems(await drawableDialogs(db, targetKeyOf(scope), period), systems);
  const undrawn = sumOf(pools, ({ dialogs }) => sumOf(dialogs, ({ isDrawn }) => Number(!isDrawn)));
  if (undrawn === 0) {
    throw new DialometerError('not-ready', 'Every dialog of the two has been drawn before', {
      remedy: 'Import more dialogs.',
    });
  }
  // Once one system has run out, more of the other tell little.
  const smaller = Math.min(...pools.map(({ dialogs }) => dialogs.length));
  return Math.min(Math.floor(sample / 2), Math.ceil(undrawn / 2), smaller);
}

/** Refuses a check that could never be made, and warns of one that needs no more ratings. */
async function requireOpenQuestion(
  workspace: Workspace,
  scope: Scope,
  check: Record<'candidate' | 'baseline', string> & { margin: number },
): Promise<void> {
  const { scale, question, release } = await currentScores(workspace, scope, check);
  if (!scale) {
    throw invalid(
      `Question "${question}" has no scores`,
      'Give a questionnaire whose target question has numbers as its values.',
    );
  }
  const verdict = verdictOf(release);
  if (verdict !== 'undecided')
    workspace.reporter.warn(`By the ratings so far, ${describeVerdict(verdict, check)}.`);
}

async function planDaily(workspace: Workspace, scope: Scope, perDay: number, options: Options) {
  if (targetOf(scope.questionnaire).type === 'preference') {
    throw invalid(
      'A daily batch follows a trend, which a preference does not have',
      advice`Give ${option('sample', 100)} or ${option('untilDecided')} in its place.`,
    );
  }
  const terms = { kind: 'daily' as const, ...mixOf(options), perDay, systems: options.systems };
  const source = { corpusId: scope.corpus.id, systems: options.systems };
  const today = DateTime.now().setZone(timeZoneOf(workspace.settings)).startOf('day');
  const day = (await newestDay(workspace, source)) ?? today;
  if (!(await lastStartBefore(workspace.db, source, today.plus({ days: 1 }).toJSDate()))) {
    // A misspelt system gets its own error.
    onlySystems(await drawableDialogs(workspace.db, targetKeyOf(scope)), options.systems);
    throw new DialometerError('not-ready', 'No dialog has a start time up to today', {
      remedy: 'Import the logs again with their times.',
    });
  }
  const first = await planRound(workspace.db, scope, terms, roundOfDay(day, 1, perDay));
  return { ...first, schedule: { ...terms, firstDay: `${first.round.day}` }, later: [] };
}
