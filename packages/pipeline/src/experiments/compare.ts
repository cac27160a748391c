import { groupBy } from '@dialometer/core/collections';
import { DEFAULT_SEED } from '@dialometer/core/random';
import { isGood, scaleOf } from '@dialometer/core/scale';
import {
  type ComparisonProtocol,
  type ComparisonRow,
  type Contender,
  compare,
} from '@dialometer/ssl/comparison/compare';
import { outsideScoreContenders } from '@dialometer/ssl/comparison/score-contenders';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import {
  baseOf,
  learnersNamed,
  METHODS,
  methodNamed,
  SUPERVISED_BASELINE,
} from '@dialometer/ssl/learners';
import { goodShare } from '@dialometer/ssl/li/classifier';
import type { MethodSettings } from '@dialometer/ssl/method-settings';
import { outsideScoreNames } from '@dialometer/store/outside-scores';
import { targetOf } from '@dialometer/store/questionnaires';
import { loadExamples } from '../labelling/examples.ts';
import { type HumanLabels, labelledExamples } from '../labelling/human-labels.ts';
import { otherRatedCorpora, sampleWithOutsideScores } from '../labelling/training-set.ts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { experimentLabels } from './experiment-labels.ts';

export interface CompareOptions extends ScopeOptions, Partial<ComparisonProtocol> {
  /** Every method by default. Each one's supervised base runs as well. */
  readonly methods?: readonly string[];
  readonly settings?: MethodSettings;
}

export interface Comparison {
  readonly corpus: string;
  readonly question: string;
  /** The labelled dialogs that the draws were made from. */
  readonly dialogs: number;
  readonly goodShare: number;
  /** The accuracy of always guessing the commoner class. */
  readonly majorityAccuracy: number;
  readonly repeats: number;
  readonly seed: number;
  /** Dialogs by their nearest option or, on an interval scale, by the middle of their tenth of it. */
  readonly ratings: readonly { rating: number; good: boolean; dialogs: number }[];
  readonly results: readonly ComparisonRow[];
}

/** Li et al., section 5. */
const DEFAULT_REPEATS = 10;
const INTERVAL_BINS = 10;

/** Hides most human labels and measures how well each method recovers them. Stores no labels. */
export async function compareMethods(
  workspace: Workspace,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { methods = METHODS.map(({ name }) => name), settings, labels, rates } = options;
  const { repeats = DEFAULT_REPEATS, seed = DEFAULT_SEED } = options;
  const bases = methods.map((name) => baseOf(name, settings));
  const names = [...new Set([...methods, ...bases, SUPERVISED_BASELINE])];
  const learners = learnersNamed(names, settings);

  const { db } = workspace;
  const scope = await resolveScope(workspace, options);
  const human = await experimentLabels(workspace, scope, seed);
  const scoreNames = await outsideScoreNames(db, scope.corpus.id);
  const question = targetOf(scope.questionnaire);
  const lowerIsBetter = scaleOf(question)?.lowerIsBetter;
  const context = { scale: human.scale, seed, scoreNames, question: question.id, lowerIsBetter };
  const rated = new Set(human.labels.map(({ dialogId }) => dialogId));
  const scoredIds = (await sampleWithOutsideScores(db, scope.corpus.id, seed)).filter(
    (id) => !rated.has(id),
  );

  const contenders: Contender[] = [];
  for (const [features, sharing] of groupBy(learners, (learner) => learner.features)) {
    const recipe = { features, scoreNames };
    const needsOthers = sharing.some(({ name }) => methodNamed(name).usesOtherCorpora);
    const set = {
      ...context,
      labelled: await labelledExamples(db, recipe, human),
      unlabelled: [],
      scored: sharing.includes(defaultLearner) ? await loadExamples(db, recipe, scoredIds) : [],
      otherCorpora: needsOthers ? await otherRatedCorpora(db, scope, { features }) : [],
    };
    contenders.push(
      ...sharing.map((learner) => ({ learner, set, base: baseOf(learner.name, settings) })),
    );
  }
  contenders.push(...outsideScoreContenders(contenders[0] as Contender, SUPERVISED_BASELINE));

  const results = compare(contenders, { labels, rates, repeats, seed }, workspace.reporter);
  const share = goodShare(human.labels.map(({ rating }) => isGood(rating, human.scale.threshold)));
  return {
    corpus: scope.corpus.name,
    question: question.id,
    dialogs: human.labels.length,
    goodShare: share,
    majorityAccuracy: Math.max(share, 1 - share),
    repeats,
    seed,
    ratings: ratingCounts(human),
    results,
  };
}

function ratingCounts({ labels, scale }: HumanLabels): Comparison['ratings'] {
  const width = (scale.max - scale.min) / INTERVAL_BINS;
  const bars =
    scale.levels ??
    Array.from({ length: INTERVAL_BINS }, (_, bin) =>
      Number((scale.min + (bin + 0.5) * width).toPrecision(6)),
    );
  // Halfway between two, a rating counts for the higher, as it does at the threshold.
  const nearest = (rating: number) =>
    bars.findLast((bar, index) => isGood(rating, (bar + (bars[index - 1] ?? -Infinity)) / 2));
  const byBar = groupBy(labels, ({ rating }) => nearest(rating));
  return bars.map((rating) => ({
    rating,
    good: isGood(rating, scale.threshold),
    dialogs: byBar.get(rating)?.length ?? 0,
  }));
}
