// Outside scores as judges. Each is distilled into a linear student model, which
// stands in for it on the dialogs that it did not score. The labels then say how far to trust it.

import { sumOf } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { dot } from '@dialometer/stats/arithmetic';
import { mean } from '@dialometer/stats/mean';
import { answersQuestion, type Example, hasScore, type TrainingContext } from '../learner.ts';
import { addScaled } from '../numerics/linear-algebra.ts';
import { logit, sharesFromLogs } from '../numerics/log-odds.ts';
import { JUDGES, STUDENT_VARIANCES } from './hyperparameters.ts';
import { posteriorOf } from './posterior.ts';
import type { Prior } from './prior.ts';
import { type LinearScorer, linearScore, type Weighted, weightedSum } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { correlation, standardiser } from './standardise.ts';

export interface Student {
  /** The position of its judge among the outside scores. */
  readonly position: number;
  /** Predicts the judge's standardised score. */
  readonly scorer: LinearScorer;
  /** Its root mean squared error on dialogs left out. */
  readonly error: number;
}

/** A scorer that reads judges' answers, with the students that stand in for them. */
export interface Distilled {
  readonly scorer: LinearScorer;
  readonly students: readonly Student[];
}

/** Those of the judge's answer and its student's prediction are negative if it is inverted. */
type Weights = Readonly<Record<'priorScore' | 'answer' | 'student', number>>;

export interface Judge extends Student {
  /** The weights that it may deserve, with their odds against none before any label is seen. */
  readonly hypotheses: readonly (Weights & { readonly logOdds: number })[];
}

/** A score with such a word in its name measures what a dialog took, and passes no judgement. */
const RESOURCE =
  /\b(?:cost|price|usd|latency|duration|time|seconds|ms|tokens?|length|count|turns)\b/i;

/** The outside scores that answer the question by their name or, if none does, any that may. */
export function judgesOf(
  prior: Prior,
  examples: readonly Example[],
  { scoreNames = [], question, lowerIsBetter, seed }: TrainingContext,
): Judge[] {
  const standardise = standardiser(prior.scorer.moments);
  const priorScore = linearScore(prior.scorer);
  const usable = scoreNames.flatMap((name, position) => {
    const isNamed = answersQuestion(name, question);
    if (!isNamed && RESOURCE.test(name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' '))) return [];
    const column = COLUMNS.length + position;
    const scored = examples.filter((example) => hasScore(example, position));
    if (scored.length < JUDGES.fewestDialogs || !prior.scorer.moments.spreads[column]) return [];
    const judged = seededRandom(seed).sample(scored, JUDGES.mostDialogs);
    const answers = judged.map((example) => standardise(example)[column]!);
    const priorScores = judged.map(priorScore);
    const agreement = correlation(answers, priorScores);
    return { position, judged, answers, priorScores, agreement, isNamed };
  });
  const named = usable.filter(({ isNamed }) => isNamed);
  const chosen = (named.length > 0 ? named : usable)
    .sort((a, b) => Math.abs(b.agreement) - Math.abs(a.agreement))
    .slice(0, JUDGES.most);

  return chosen.map(({ position, judged, answers, priorScores, agreement, isNamed }) => {
    const covariate = { values: priorScores, variance: STUDENT_VARIANCES.priorScore };
    const fit = posteriorOf(prior, judged, answers, [covariate], STUDENT_VARIANCES);
    const scorer = weightedSum([
      [1, fit.scorer],
      [fit.covariateWeights[0]!, prior.scorer],
    ]);
    const { useless, inverted } = JUDGES[isNamed ? 'named' : 'unnamed'];
    const useful =
      logit(1 - useless) -
      Math.log(chosen.length) +
      logOddsAgainstNoise(answers, fit.leftOutErrors);
    const falling = isNamed && lowerIsBetter ? 1 - inverted : inverted;
    const hypotheses = [
      ...gradesOf(1, useful + Math.log(1 - falling), agreement, prior),
      ...gradesOf(-1, useful + Math.log(falling), agreement, prior),
    ];
    const error = Math.sqrt(dot(fit.leftOutErrors, fit.leftOutErrors) / fit.leftOutErrors.length);
    return { position, scorer, error, hypotheses };
  });
}

/** The hypotheses under which a judge's score rises with the rating (`sign` 1), or falls. */
function gradesOf(sign: 1 | -1, logOdds: number, agreement: number, prior: Prior) {
  // Bounded, since a judge is needed most where the prior score is wrong.
  const support = JUDGES.directionLogOdds * Math.tanh((sign * agreement) / JUDGES.clearAgreement);
  const confirmed = JUDGES.priorWeight * Math.max(0, sign * agreement);
  return JUDGES.grades.map(({ answer, student, probability }) => {
    const share = Math.min(1, (answer + student) / JUDGES.fullWeight);
    return {
      priorScore: share * confirmed + (1 - share) * prior.correlation,
      answer: sign * answer,
      student: sign * student,
      logOdds: logOdds + support + Math.log(probability),
    };
  });
}

/**
 * A student can predict a part of nearly any real judge's answers, and nothing of random ones. This
 * is the log Bayes factor of its leave-one-out correlation, for a useful score against a useless.
 */
function logOddsAgainstNoise(answers: readonly number[], leftOutErrors: Float64Array): number {
  const predicted = Array.from(leftOutErrors, (error, row) => answers[row]! - error);
  const found = Math.max(0, correlation(predicted, answers.slice(0, predicted.length)));
  const logDensity = (centre: number, variance: number) =>
    -((found - centre) ** 2 / variance + Math.log(variance)) / 2;
  const { centre, spread, ifUseful, ifUseless } = JUDGES.predictability;
  const [real] = sharesFromLogs([
    logDensity(centre, spread ** 2 + 1 / predicted.length),
    logDensity(0, 1 / predicted.length),
  ]);
  const likelihood = (share: number) => share * real! + (1 - share) * (1 - real!);
  return Math.log(likelihood(ifUseful) / likelihood(ifUseless));
}

/** One value for each label, and a list of them for each judge. */
interface Evidence {
  readonly targets: readonly number[];
  readonly priorScores: readonly number[];
  readonly answers: readonly (readonly number[])[];
  readonly studentScores: readonly (readonly number[])[];
}

/** Bayesian model averaging over which judge to trust, if any, and how far. */
export function weighJudges(prior: Prior, judges: readonly Judge[], evidence: Evidence) {
  const { targets, priorScores, answers, studentScores } = evidence;
  const hypotheses = [
    { judge: -1, priorScore: prior.correlation, answer: 0, student: 0, logOdds: 0 },
    ...judges.flatMap(({ hypotheses }, judge) => hypotheses.map((one) => ({ judge, ...one }))),
  ];
  const posterior = sharesFromLogs(
    hypotheses.map(({ judge, priorScore, answer, student, logOdds }) => {
      const errors = targets.map((target, row) => target - priorScore * priorScores[row]!);
      if (judge >= 0) {
        addScaled(errors, -answer, answers[judge]!);
        addScaled(errors, -student, studentScores[judge]!);
      }
      const level = mean(errors);
      return logOdds - sumOf(errors, (error) => (error - level) ** 2) / 2;
    }),
  );
  const average = (part: keyof Weights, judge?: number) =>
    dot(
      posterior,
      hypotheses.map((one) => ((judge ?? one.judge) === one.judge ? one[part] : 0)),
    );
  return {
    priorScore: average('priorScore'),
    answers: judges.map((_, judge) => average('answer', judge)),
    students: judges.map((_, judge) => average('student', judge)),
  };
}

/** The standard deviation of what the answers that an example lacks would add to its score. */
export function missingSpread({ scorer, students }: Distilled, example: Example): number {
  let variance = 0;
  for (const { position, error } of students) {
    if (!hasScore(example, position))
      variance += (scorer.weights[COLUMNS.length + position]! * error) ** 2;
  }
  return Math.sqrt(variance);
}

/**
 * Gives each example what `use` makes of its scorer: the one in which students stand in for the
 * judges that did not score it. `use` runs once for each such set of judges.
 */
export function withStudents<Result>(
  { scorer, students }: Distilled,
  use: (scorer: LinearScorer) => (example: Example, index: number) => Result,
): (example: Example, index: number) => Result {
  const filledFor = (example: Example) => {
    const standIns = students
      .filter(({ position }) => !hasScore(example, position))
      .map((one): Weighted => [scorer.weights[COLUMNS.length + one.position]!, one.scorer]);
    return standIns.length > 0 ? weightedSum([[1, scorer], ...standIns]) : scorer;
  };
  const byPattern: ReturnType<typeof use>[] = [];
  return (example, index) => {
    let pattern = 0;
    for (const { position } of students)
      pattern = 2 * pattern + Number(hasScore(example, position));
    byPattern[pattern] ??= use(filledFor(example));
    return byPattern[pattern]!(example, index);
  };
}
