// Sets one judge against people, on the dialogs that both have answered. Pure.

import { groupBy, sumOf } from '@dialometer/core/collections';
import type { Outcome } from '@dialometer/core/judgement';
import { oriented, type Scale } from '@dialometer/core/scale';
import { type Estimate, valueOrNull } from '@dialometer/core/statistic';
import { auc } from '@dialometer/ssl/evaluation/metrics';
import { aucInterval } from '@dialometer/ssl/evaluation/run-quality';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import { pearson } from '@dialometer/stats/pearson';
import type { Figure } from '../scores/system-scores.ts';
import {
  centredWithin,
  type Favour,
  favouredSystems,
  type JudgeError,
  type LengthBias,
  lengthBias,
  meanError,
} from './bias.ts';
import { type Cutoff, orientedScore, passes, scaleCutoff } from './cutoff.ts';

export interface AuditedDialog {
  readonly rowId: number;
  readonly system: string;
  readonly answer: number;
  /** The judge's expected answer where it gave probabilities, and otherwise the answer. */
  readonly score: number;
  readonly ratings: readonly number[];
  /** By the human label. */
  readonly isGood: boolean;
  readonly replyLength?: number | undefined;
}

export interface VerdictAgreement {
  readonly dialogs: number;
  /** How often two verdicts on a dialog, good or bad, are the same. */
  readonly share: number;
  /** The same beyond chance: Cohen's kappa. Null where all verdicts are alike. */
  readonly kappa: number | null;
}

export type Verdict = 'good' | 'bad';

export interface AuditStatistics {
  /** The chance that it ranks a good dialog above a bad one. */
  readonly auc: Estimate | null;
  /** Of the judge with one person, and of one person with another. */
  readonly agreement: Record<'judge' | 'people', VerdictAgreement | null>;
  /** Counts of dialogs, by people's label and then the judge's verdict. */
  readonly confusion: Record<Verdict, Record<Verdict, number>>;
  /** Biases are in points of the scale or, for a judge on another scale, shares of good dialogs. */
  readonly biasUnit: 'points' | 'share';
  /** Where it is clearly kinder or harsher to a system than to the others. */
  readonly favours: readonly Favour[];
  /** For replies twice as long. */
  readonly lengthBias: LengthBias | null;
  /** The share of ratings that it would save, if it judged many more dialogs than people rate. */
  readonly savableShare: number;
}

export function measureJudge(dialogs: readonly AuditedDialog[], cutoff: Cutoff, scale: Scale) {
  const people = scaleCutoff(scale);
  const goodShareOf = ({ ratings }: AuditedDialog) =>
    mean(ratings.map((rating) => Number(passes(rating, people))));
  const verdictOf = ({ answer }: AuditedDialog) => Number(passes(answer, cutoff));
  const scoreOf = ({ score }: AuditedDialog) => orientedScore(score, cutoff);
  const isOnScale = cutoff.kind === 'scale';
  const range = isOnScale ? scale.max - scale.min : 1;
  const errors = dialogs.map((dialog): JudgeError => {
    const { system, replyLength, score, ratings } = dialog;
    const [own, theirs] = isOnScale
      ? [oriented(score, scale), oriented(mean(ratings), scale)]
      : [verdictOf(dialog), goodShareOf(dialog)];
    return { system, replyLength, error: own - theirs, level: theirs };
  });
  const row = (isGood: boolean) => {
    const own = dialogs.filter((dialog) => dialog.isGood === isGood);
    const good = sumOf(own, verdictOf);
    return { good, bad: own.length - good };
  };
  const good = dialogs.map(({ isGood }) => isGood);
  const goods = sumOf(good, Number);
  const area = auc(dialogs.map(scoreOf), good);
  const ratedTwice = dialogs.filter(({ ratings }) => ratings.length > 1);
  const statistics: AuditStatistics = {
    auc: area.defined ? aucInterval(area.value, goods, dialogs.length - goods) : null,
    agreement: {
      judge: agreementOf(dialogs.map((one) => judgeAndPerson(verdictOf(one), goodShareOf(one)))),
      people: agreementOf(ratedTwice.map((one) => twoPeople(goodShareOf(one), one.ratings.length))),
    },
    confusion: { good: row(true), bad: row(false) },
    biasUnit: isOnScale ? 'points' : 'share',
    favours: favouredSystems(errors, range),
    lengthBias: lengthBias(errors, range),
    savableShare: explainedShare(dialogs, scoreOf, goodShareOf),
  };

  const byJudge = standardised(dialogs.map(scoreOf));
  const byPeople = standardised(dialogs.map(({ ratings }) => oriented(mean(ratings), scale)));
  const disagreements = dialogs
    .map((dialog, at) => ({ dialog, gap: Math.abs((byJudge[at] ?? 0) - (byPeople[at] ?? 0)) }))
    .filter(({ dialog }) => verdictOf(dialog) !== Number(dialog.isGood))
    .sort((a, b) => b.gap - a.gap)
    .map(({ dialog }) => dialog);
  const errorsOf = groupBy(errors, ({ system }) => system);
  const biasFor = (system: string) => meanError(errorsOf.get(system) ?? []);
  return { statistics, disagreements, biasFor };
}

/** On one dialog: each side's chance of saying good, and the chance that both say the same. */
type Chances = Record<'first' | 'second' | 'same', number>;

function judgeAndPerson(verdict: number, goodShare: number): Chances {
  return { first: verdict, second: goodShare, same: verdict ? goodShare : 1 - goodShare };
}

/** Two of the dialog's ratings, drawn without replacement. */
function twoPeople(goodShare: number, ratings: number): Chances {
  const differ = (2 * goodShare * (1 - goodShare) * ratings) / (ratings - 1);
  return { first: goodShare, second: goodShare, same: 1 - differ };
}

function agreementOf(pairs: readonly Chances[]): VerdictAgreement | null {
  if (pairs.length === 0) return null;
  const meanOf = (key: keyof Chances) => mean(pairs.map((pair) => pair[key]));
  const [first, second, share] = [meanOf('first'), meanOf('second'), meanOf('same')];
  const chance = first * second + (1 - first) * (1 - second);
  const kappa = chance < 1 ? (share - chance) / (1 - chance) : null;
  return { dialogs: pairs.length, share, kappa };
}

/** The adjusted R² within systems, by which a prediction-powered mean's variance falls. */
function explainedShare(
  dialogs: readonly AuditedDialog[],
  scoreOf: (dialog: AuditedDialog) => number,
  outcomeOf: (dialog: AuditedDialog) => number,
): number {
  const groups = [...groupBy(dialogs, ({ system }) => system).values()];
  const scores = centredWithin(groups, scoreOf);
  const outcomes = centredWithin(groups, outcomeOf);
  const freedom = dialogs.length - groups.length;
  const r = freedom > 2 ? (valueOrNull(pearson(scores, outcomes)) ?? 0) : 0;
  return r > 0 ? Math.max(0, 1 - ((1 - r * r) * freedom) / (freedom - 1)) : 0;
}

function standardised(values: readonly number[]): number[] {
  const [centre, spread] = [mean(values), standardDeviation(values)];
  return values.map((value) => (value - centre) / spread || 0);
}

export interface SystemAudit {
  readonly system: string;
  readonly judged: number;
  /** Asked, but with no answer. */
  readonly missing: Record<Exclude<Outcome, 'answered'>, number>;
  /** By the judge alone. */
  readonly passRate: Estimate | null;
  /** The system's share of good dialogs, as in its score. */
  readonly corrected: Figure;
  /** Above zero where the judge is kinder than people. */
  readonly bias: Estimate | null;
}

export interface Disagreement {
  readonly dialog: string;
  readonly system: string;
  readonly judge: number;
  readonly people: readonly number[];
  readonly reason: string | null;
}

export interface JudgeFigures extends AuditStatistics {
  readonly name: string;
  /** Null for an imported score. */
  readonly version: number | null;
  readonly cutoff: Cutoff;
  /** The dialogs that it answered on, and those of them that it is set against people on. */
  readonly judged: number;
  readonly audited: number;
  /** False also where hand-picked dialogs had to make up the number. */
  readonly isRandomSample: boolean;
  /** How many more ratings people alone would need, to be as precise as they are with it. */
  readonly ratingsSaved: number;
  readonly systems: readonly SystemAudit[];
  /** The widest first. */
  readonly disagreements: readonly Disagreement[];
}

/** On the dialogs that both answered on. */
export interface JudgeComparison {
  readonly judge: string;
  readonly other: string;
  readonly dialogs: number;
  /** `judge` less `other`. */
  readonly aucDifference: Estimate | null;
}
