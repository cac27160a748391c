import { sumOf } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { hasScore, type LabelledExample, type TargetScale, type TrainingSet } from '../learner.ts';
import { JUDGES, TARGETS, VARIANCES } from './hyperparameters.ts';
import { type Distilled, type Judge, missingSpread, weighJudges, withStudents } from './judges.ts';
import { fitLink, type Link, possibleScores } from './link.ts';
import { posteriorOf } from './posterior.ts';
import type { Prior } from './prior.ts';
import { linearScore, partsOf, type Weighted, weightedSum } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';

export interface PriorInformedModel extends Distilled {
  readonly link: Link;
  /** The expected rating is `offset + slope * score`, held within the scale. */
  readonly rating: { readonly offset: number; readonly slope: number };
  readonly scale: TargetScale;
  readonly scoreNames: readonly string[];
  /** What the wording adds to the average dialog's score, which is no reason for any one. */
  readonly usualWording: number;
}

export function fitModel(
  prior: Prior,
  judges: readonly Judge[],
  set: TrainingSet,
): PriorInformedModel {
  const { scale, seed, scoreNames = [] } = set;
  const labelled = seededRandom(seed).shuffle(set.labelled);
  const good = labelled.map((example) => example.good);
  const ratings = standardised(
    labelled.map(({ rating }) => rating),
    (scale.max - scale.min) / 4,
  );
  const targets = standardised(
    ratings.values.map((value, row) => value + (good[row] ? TARGETS.goodBonus : 0)),
    1,
  ).values;
  const { scorer, leftOutErrors } = fitScorer(prior, judges, labelled, targets);
  const students = judges.map(({ position, scorer, error }) => ({ position, scorer, error }));
  const scoreOf = withStudents({ scorer, students }, linearScore);

  // Leaving a label out also moves the mean of the others away from it, which is undone here.
  const kept = 1 - 1 / leftOutErrors.length;
  const leftOutScores = Array.from(leftOutErrors, (error, row) => targets[row]! - kept * error);
  const meanScore = mean(labelled.map(scoreOf));
  const corpusScores = prior.crossSection.flatMap((example, row) =>
    possibleScores(scoreOf(example, row), missingSpread({ scorer, students }, example)),
  );
  const link = fitLink(corpusScores, { good, meanScore, leftOutScores });

  const slope = ratings.spread * (dot(targets, ratings.values) / dot(targets, targets) || 1);
  const rating = { slope, offset: ratings.centre - slope * meanScore };
  const wordingOf = withStudents({ scorer, students }, (filled) => partsOf(filled).wording);
  const usualWording = mean(prior.crossSection.map(wordingOf));
  return { scorer, students, link, rating, scale, scoreNames, usualWording };
}

/** The prior score and the trusted judges give a prior mean, and a regression corrects it. */
function fitScorer(
  prior: Prior,
  judges: readonly Judge[],
  labelled: readonly LabelledExample[],
  targets: readonly number[],
) {
  const priorScores = labelled.map(linearScore(prior.scorer));
  const studentScores = judges.map(({ scorer }) => labelled.map(linearScore(scorer)));
  const outside = outsideScores(prior, judges, labelled, studentScores);
  const trust = weighJudges(prior, judges, {
    targets,
    priorScores,
    answers: judges.map(({ position }) => outside[position]!),
    studentScores,
  });
  const judgesWeight = sumOf([...trust.answers, ...trust.students], Math.abs);

  const scorers = [prior.scorer, ...judges.map(({ scorer }) => scorer)];
  const covariates = [
    covariate(priorScores, trust.priorScore, VARIANCES.priorScore),
    ...studentScores.map((values, k) =>
      covariate(values, trust.students[k]!, VARIANCES.students / judges.length),
    ),
    ...outside.map((values, position) =>
      covariate(
        values,
        trust.answers[judgeAt(judges, position)] ?? 0,
        VARIANCES.outsideScores / outside.length,
      ),
    ),
  ];
  const residuals = targets.map(
    (target, row) =>
      target - sumOf(covariates, ({ priorMean, values }) => priorMean * values[row]!),
  );
  const system = VARIANCES.system + JUDGES.systemBias * judgesWeight ** 2;
  const fit = posteriorOf(prior, labelled, residuals, covariates, { ...VARIANCES, system });

  const weights = covariates.map(({ priorMean }, k) => priorMean + fit.covariateWeights[k]!);
  const ofSignals = fit.scorer.weights.slice(0, COLUMNS.length);
  const scorer = weightedSum([
    [1, { ...fit.scorer, weights: [...ofSignals, ...weights.slice(scorers.length)] }],
    ...scorers.map((one, k): Weighted => [weights[k]!, one]),
  ]);
  return { scorer, leftOutErrors: fit.leftOutErrors };
}

/** Each outside score of the labelled dialogs, standardised. A student fills in for its judge. */
function outsideScores(
  { scorer: { moments } }: Prior,
  judges: readonly Judge[],
  labelled: readonly LabelledExample[],
  studentScores: readonly (readonly number[])[],
): number[][] {
  const standardise = standardiser(moments);
  const rows = labelled.map((example) => standardise(example).slice(COLUMNS.length));
  return moments.means.slice(COLUMNS.length).map((_, position) => {
    const filled = studentScores[judgeAt(judges, position)];
    return labelled.map((example, row) =>
      filled && !hasScore(example, position) ? filled[row]! : rows[row]![position]!,
    );
  });
}

function judgeAt(judges: readonly Judge[], position: number): number {
  return judges.findIndex((judge) => judge.position === position);
}

/** Centred, with the prior mean and variance of its weight. */
function covariate(values: readonly number[], priorMean: number, variance: number) {
  const centre = mean(values);
  return { values: values.map((value) => value - centre), priorMean, variance };
}

/** The spread starts from one value at the usual distance, so that it is never 0. */
function standardised(raw: readonly number[], usualSpread: number) {
  const centre = mean(raw);
  const squares = sumOf(raw, (value) => (value - centre) ** 2);
  const spread = Math.sqrt((squares + usualSpread ** 2) / raw.length);
  return { centre, spread, values: raw.map((value) => (value - centre) / spread) };
}
