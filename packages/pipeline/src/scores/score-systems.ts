import { advice, option } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { choiceOf } from '@dialometer/core/phrases';
import { CONFIDENCE } from '@dialometer/stats/estimates/intervals';
import { markScoredWhileOpen } from '@dialometer/store/draws/reach';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { questionsInUse } from '@dialometer/store/scores/scoring-data';
import { scoringInputsOfEach } from '@dialometer/store/scores/scorings';
import { onlySystems } from '../draws/random-draw.ts';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { writeSummary } from '../report/markdown-summary.ts';
import { calendarOf, type PeriodOptions, resolvePeriod, timeZoneOf } from '../scope/period.ts';
import { resolveScope, type Scope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { notesOn } from './notes.ts';
import type { Population, ScoredDialog } from './population.ts';
import { type QuestionSample, readPopulation } from './read-population.ts';
import { type ReleaseCheck, type ReleaseOptions, releaseCheck } from './release-check.ts';
import {
  requireFewValues,
  scoredScale,
  scoreQuestion,
  scoreUnasked,
  slicesOf,
} from './score-question.ts';
import { storeScores } from './stored-scores.ts';
import type { QuestionScores, SystemScores } from './system-scores.ts';
import { type Every, trendOf } from './trend.ts';
import { type WeightOptions, weightingOf } from './weights.ts';

export interface ScoreOptions extends WeightOptions, ReleaseOptions, PeriodOptions {
  /** The id of the question that the top level of the result is about. The target by default. */
  readonly question?: string;
  /** Keys of the dialogs' `meta` to slice by. */
  readonly by?: readonly string[];
  /** Adds a trend and alerts. */
  readonly every?: Every | undefined;
  /** A Markdown file to write a short summary to. */
  readonly summary?: string;
}

export interface CheckedScores extends SystemScores {
  /** Present where the options ask for a release check. */
  readonly release?: ReleaseCheck;
}

/** Scores, with the dialogs and the main question's sample that they were computed from. */
export interface Scoring {
  readonly scores: CheckedScores;
  readonly population: Population;
  readonly sample: QuestionSample;
}

/** Scores each system on each question, from up-to-date labels, and stores the scores for SQL. */
export async function scoreSystems(
  workspace: Workspace,
  options: ScopeOptions & ScoreOptions = {},
): Promise<CheckedScores> {
  return (await storedScoring(workspace, await resolveScope(workspace, options), options)).scores;
}

/** The scores as they stand, which are not stored. */
export async function currentScores(
  workspace: Workspace,
  scope: Scope,
  options: ScoreOptions = {},
): Promise<CheckedScores> {
  return (await currentScoring(workspace, scope, options)).scores;
}

export async function storedScoring(
  workspace: Workspace,
  scope: Scope,
  options: ScoreOptions,
): Promise<Scoring> {
  await bringUpToDate(workspace, scope);
  // Read first, so that whatever arrives meanwhile makes the stored scores stale.
  const questions = questionsToScore(scope, options);
  const inputs = await scoringInputsOfEach(workspace.db, scope.corpus.id, questions);
  const scoring = await currentScoring(workspace, scope, options);
  await storeScores(workspace.db, scope, inputs, scoring.scores);
  if (options.summary !== undefined) await writeSummary(options.summary, scoring.scores);
  return scoring;
}

export async function currentScoring(
  workspace: Workspace,
  scope: Scope,
  options: ScoreOptions,
): Promise<Scoring> {
  const { by = [], baseline, candidate, every } = options;
  const period = await resolvePeriod(workspace, scope.corpus.id, options);
  const timeZone = timeZoneOf(workspace.settings);
  const [main, ...others] = questionsToScore(scope, options);
  const isPreference = main.type === 'preference';
  if (isPreference && every && every !== 'auto') {
    throw invalid(
      `Question "${main.id}" is a preference, which has no trend`,
      advice`Leave out ${option('every')}, or name another ${option('question')}.`,
    );
  }
  const { population, sampleFor } = await readPopulation(workspace.db, scope, {
    ...options,
    period,
  });
  const fields = [...new Set(isPreference ? [] : by)];
  for (const field of fields) requireFewValues(population, field);

  // The main question's sample is kept, so it is read last: two at once would double the memory.
  const rowIds = others.map(({ rowId }) => rowId);
  const ofOthers = new Map<number, QuestionScores>();
  for (const rowId of await questionsInUse(workspace.db, scope.corpus.id, rowIds)) {
    const question = others[rowIds.indexOf(rowId)] as StoredQuestion;
    ofOthers.set(rowId, scoreQuestion(question, (await sampleFor(rowId)).dialogs, options));
  }
  const sample = await sampleFor(main.rowId);
  await markScoredWhileOpen(workspace.db, scope.corpus.id);
  onlySystems(
    sample.dialogs,
    [baseline, candidate].filter((name) => name !== undefined),
  );
  const slices = fields.flatMap((field) =>
    slicesOf(population, sample.dialogs, scoredScale(main), field),
  );
  const first = scoreQuestion(main, sample.dialogs, options);
  const questions = [
    ...(first.scale ? [first] : []),
    ...others.map((question) => ofOthers.get(question.rowId) ?? scoreUnasked(question, first)),
  ];
  const { id, ...own } = first;
  const trend =
    every && own.scale && !isPreference
      ? trendOf(population, sample.dialogs, own.scale, every, timeZone)
      : undefined;
  const dateOf = calendarOf(timeZone, 'day');
  const dayOf = ({ index }: ScoredDialog) => {
    const start = population.starts[index];
    return start == null ? undefined : dateOf(start);
  };
  const scores = {
    corpus: scope.corpus.name,
    questionnaire: scope.questionnaire.id,
    question: id,
    since: period.since?.toISOString() ?? null,
    until: period.until?.toISOString() ?? null,
    weighting: weightingOf(options),
    confidence: CONFIDENCE,
    assumedRandom: sample.assumedRandom,
    ...own,
    slices,
    questions,
    ...trend,
    notes: [
      ...notesOn(main, { ...first, ...trend }, sample, dayOf),
      ...(isPreference && by.length > 0 ? ['Preferences are not sliced by metadata.'] : []),
    ],
  } as const;
  return { scores: { ...scores, release: releaseCheck(scores, options) }, population, sample };
}

/** The main one first, whatever its kind, and then the others whose answers have an order. */
function questionsToScore(
  { questionnaire: { questions, target } }: Scope,
  { question: name = target }: ScoreOptions,
): [StoredQuestion, ...StoredQuestion[]] {
  const main = questions.find(({ id }) => id === name);
  if (!main) {
    throw new DialometerError('not-found', `The questionnaire has no question "${name}"`, {
      remedy: `Name ${choiceOf(questions.map(({ id }) => id))}.`,
    });
  }
  const isOrdered = (question: StoredQuestion) => {
    const scale = scoredScale(question);
    return scale && (question.type !== 'nominal' || scale.threshold !== undefined);
  };
  return [main, ...questions.filter((question) => question !== main && isOrdered(question))];
}
