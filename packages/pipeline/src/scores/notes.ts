import { counted, listed, quoted } from '@dialometer/core/phrases';
import { type Question, ratesDialogs } from '@dialometer/core/questionnaire';
import { scaleOf } from '@dialometer/core/scale';
import { criticalValue } from '@dialometer/stats/estimates/intervals';
import { criticalValueFor } from './looks.ts';
import { measureOf } from './measure.ts';
import type { ScoredDialog } from './population.ts';
import { notesOnPreferences } from './preferences.ts';
import type { QuestionSample } from './read-population.ts';
import { bySystem } from './scorer.ts';
import type { Basis, QuestionScores, SystemScore, Trend } from './system-scores.ts';

const MOST_NAMES = 5;

/** Undefined for a dialog without a time. */
type DayOf = (dialog: ScoredDialog) => string | undefined;

const REASONS: Partial<Record<Basis, string>> = {
  partial: 'The ratings did not reach some kinds of dialog, so there is no interval for',
  model: "Without a human label from a random draw, there is only the model's guess for",
  none: 'Without a human label from a random draw, there is no score for',
};

/** What a reader must know about the scores. */
export function* notesOn(
  question: Question,
  scores: QuestionScores & Partial<Trend>,
  sample: QuestionSample,
  dayOf: DayOf,
): Generator<string> {
  const { id, scale, systems, overall } = scores;
  if (scores.preferences) return yield* notesOnPreferences(scores, scores.preferences);
  if (!scale) {
    yield scaleOf(question)
      ? `Question "${id}" words its lowest answer as the best, so it has no scores until the questionnaire gives it goodUpTo.`
      : `The answers to "${id}" are not numbers, so it has no scores.`;
    return;
  }
  if (scale.threshold === undefined) {
    yield `Question "${id}" has no goodFrom, so it has a mean rating and no good share.`;
  }
  if (sample.unevenIn.length > 0) {
    yield `The imported ratings are not a random sample, going by ${listed(sample.unevenIn)}. They stand only for dialogs like themselves.`;
  } else if (sample.assumedRandom && overall.rated < overall.dialogs) {
    yield 'Imported ratings are assumed to be a random sample within each system. If they were hand-picked, the intervals do not hold.';
  }
  for (const [basis, reason] of Object.entries(REASONS)) {
    const lacking = systems.filter((score) => score.basis === basis);
    if (lacking.length > 0) yield `${reason} ${namesOf(lacking)}. ${remedyFor(lacking)}`;
  }
  yield* onComparisons(scores);
  yield* onLeftOut(scores, sample, dayOf);
  if (
    systems.some(({ basis }) => basis === 'sample') &&
    [...bySystem(sample.dialogs).values()].some((own) => criticalValueFor(own) > criticalValue())
  ) {
    yield 'The intervals are wider than usual, so that they hold however often one looks at a batch under way.';
  }
  for (const { system, since } of scores.predictedDrops?.slice(0, MOST_NAMES) ?? []) {
    yield `The model thinks less of the dialogs of ${quoted(system)} since ${since}. That is no proof of a drop: have more of them rated.`;
  }
  if (overall.basis === 'sample' && systems.some(({ basis }) => basis in REASONS)) {
    yield 'Figures for all systems together assume that the sample missed some of them by chance.';
  }
  if (
    ratesDialogs(question) &&
    !scores.usesModel &&
    overall.sampled > 0 &&
    overall.rated < overall.dialogs
  ) {
    yield 'The scores rest on human labels alone. A trained model narrows the intervals.';
  }
}

function* onComparisons({ differences }: QuestionScores) {
  const apart = differences.filter(({ meanRating }) => meanRating.low === null);
  const [first] = apart;
  if (!first) return;
  const others = apart.length > 1 ? `, as for ${counted(apart.length - 1, 'other pair')}` : '';
  yield `Different people rated ${quoted(first.system)} and ${quoted(first.baseline)}${others}, so a harsher rater cannot be told from a worse system, and no winner is named. Have the same people rate a random sample of both.`;
}

function* onLeftOut(scores: QuestionScores, { dialogs }: QuestionSample, dayOf: DayOf) {
  const { systems, overall } = scores;
  const { key, write } = measureOf(scores);
  const outgrown = systems.filter(({ basis, unreached }) => basis === 'sample' && unreached > 0);
  for (const { system, unreached, unreachedGuess } of outgrown.slice(0, MOST_NAMES)) {
    const guess = unreachedGuess[key];
    const guessed = guess === null ? '' : ` The model's guess for them is ${write(guess)}.`;
    const reached = dialogs.filter(
      (dialog) => dialog.system === system && dialog.reach === 'sampled',
    );
    const days = [...new Set(reached.map(dayOf))].filter(Boolean).sort();
    const period = days.length > 0 ? ` is for ${days[0]} to ${days.at(-1)}, and` : '';
    yield `The score of ${quoted(system)}${period} leaves out ${counted(unreached, 'dialog')} that no rated sample has reached yet.${guessed}`;
  }
  const lost = dialogs.filter(({ isLost, expansion }) => isLost && expansion > 0).length;
  if (lost > 0) {
    yield `Every rating of ${counted(lost, 'drawn dialog')} is excluded. The intervals allow for those ratings being right, and the estimates take the less favourable view.`;
  }
  if (overall.rated > overall.sampled) {
    yield `No random draw took ${counted(overall.rated - overall.sampled, 'rated dialog')}. Such labels train the model, and stand for no other dialog.`;
  }
}

/** Nobody should pay for another batch while the dialogs of the last one are still to come. */
function remedyFor(systems: readonly SystemScore[]): string {
  return systems.some(({ waiting, sampled }) => waiting > 0 && sampled === 0)
    ? 'Drawn dialogs count once they have ratings.'
    : 'A random batch gives a score with an interval.';
}

function namesOf(systems: readonly SystemScore[]): string {
  const shown = systems.slice(0, MOST_NAMES).map(({ system }) => quoted(system));
  const rest = systems.length - shown.length;
  return listed(rest > 0 ? [...shown, counted(rest, 'other system')] : shown);
}
