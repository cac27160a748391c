// Sets one judge against people, on the dialogs that both have answered. Pure.

import { groupBy, sumOf } from '@dialometer/core/collections';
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
import { passes, type Reading, scaleReading } from './reading.ts';

export interface AuditedDialog {
  readonly rowId: number;
  readonly system: string;
  /** The judge's, and the finer figure behind it. */
  readonly answer: number;
  readonly score: number;
  /** People's, and their label. */
  readonly ratings: readonly number[];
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

type Verdict = 'good' | 'bad';

export interface Measures {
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

export function upright(score: number, { lowerIsBetter }: Reading): number {
  return lowerIsBetter ? -score : score;
}

export function measureJudge(dialogs: readonly AuditedDialog[], reading: Reading, scale: Scale) {
  const people = scaleReading(scale);
  const goodShareOf = ({ ratings }: AuditedDialog) =>
    mean(ratings.map((rating) => Number(passes(rating, people))));
  const verdictOf = ({ answer }: AuditedDialog) => Number(passes(answer, reading));
  const scoreOf = ({ score }: AuditedDialog) => upright(score, reading);
  const isOnScale = reading.kind === 'scale';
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
  const [area, goods] = [auc(dialogs.map(scoreOf), good), sumOf(good, Number)];
  const measures: Measures = {
    auc: area.defined ? aucInterval(area.value, goods, dialogs.length - goods) : null,
    agreement: {
      judge: agreementOf(
        dialogs.map((dialog) => {
          const [first, second] = [verdictOf(dialog), goodShareOf(dialog)];
          return { first, second, same: first ? second : 1 - second };
        }),
      ),
      people: agreementOf(
        dialogs
          .filter(({ ratings }) => ratings.length > 1)
          .map((dialog) => {
            const [share, { length }] = [goodShareOf(dialog), dialog.ratings];
            const same = 1 - (2 * share * (1 - share) * length) / (length - 1);
            return { first: share, second: share, same };
          }),
      ),
    },
    confusion: { good: row(true), bad: row(false) },
    biasUnit: isOnScale ? 'points' : 'share',
    favours: favouredSystems(errors, range),
    lengthBias: lengthBias(errors, range),
    savableShare: explainedShare(dialogs, scoreOf, goodShareOf),
  };

  const [byJudge, byPeople] = [
    standardised(dialogs.map(scoreOf)),
    standardised(dialogs.map(({ ratings }) => oriented(mean(ratings), scale))),
  ];
  const disagreements = dialogs
    .map((dialog, at) => ({ dialog, gap: Math.abs((byJudge[at] ?? 0) - (byPeople[at] ?? 0)) }))
    .filter(({ dialog }) => verdictOf(dialog) !== Number(dialog.isGood))
    .sort((a, b) => b.gap - a.gap)
    .map(({ dialog }) => dialog);
  const errorsOf = groupBy(errors, ({ system }) => system);
  const biasFor = (system: string) => meanError(errorsOf.get(system) ?? []);
  return { measures, disagreements, biasFor };
}

/** For each dialog: each side's chance of saying good, and the chance that both say the same. */
function agreementOf(
  pairs: readonly Record<'first' | 'second' | 'same', number>[],
): VerdictAgreement | null {
  if (pairs.length === 0) return null;
  const meanOf = (key: keyof (typeof pairs)[number]) => mean(pairs.map((pair) => pair[key]));
  const [first, second, share] = [meanOf('first'), meanOf('second'), meanOf('same')];
  const chance = first * second + (1 - first) * (1 - second);
  const kappa = chance < 1 ? (share - chance) / (1 - chance) : null;
  return { dialogs: pairs.length, share, kappa };
}

/** The adjusted R² within systems, by which a prediction-powered mean's variance falls. */
function explainedShare(
  dialogs: readonly AuditedDialog[],
  ...figures: [(dialog: AuditedDialog) => number, (dialog: AuditedDialog) => number]
): number {
  const groups = [...groupBy(dialogs, ({ system }) => system).values()];
  const [scores = [], outcomes = []] = figures.map((figureOf) => centredWithin(groups, figureOf));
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
  readonly missing: Record<'refused' | 'overlong' | 'invalid', number>;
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

export interface JudgeFigures extends Measures {
  readonly name: string;
  /** Null for an imported score. */
  readonly version: number | null;
  readonly reading: Reading;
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
