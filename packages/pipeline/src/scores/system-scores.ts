import type { Scale } from '@dialometer/core/scale';
import type { Estimate } from '@dialometer/core/statistic';

/** The bounds are null where there is no interval, and all three where there is no figure. */
export interface Figure {
  readonly estimate: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

export const NO_FIGURE: Figure = { estimate: null, low: null, high: null };

export interface Figures {
  /** The chance that a rater calls a dialog good. No figure without `goodFrom` or `goodUpTo`. */
  readonly goodShare: Figure;
  /** On the question's own scale. */
  readonly meanRating: Figure;
}

/** What a score rests on. Only the first has an interval. */
export type Basis =
  | 'sample'
  /** Ratings that missed a system, or a kind of dialog. For those, the figure takes the model's guess. */
  | 'partial'
  /** A model's guess, with no randomly drawn rating to correct it. */
  | 'model'
  | 'none';

export interface Score extends Figures {
  readonly dialogs: number;
  /** Dialogs with a human label, however they were chosen. */
  readonly rated: number;
  /** Those of them that were drawn at random. */
  readonly sampled: number;
  /** Dialogs that were drawn at random, and have no human label. */
  readonly waiting: number;
  /** Dialogs that the sample does not speak for. An interval is about the others. */
  readonly unreached: number;
  /** The model's uncorrected figures for those. */
  readonly unreachedGuess: Record<keyof Figures, number | null>;
  readonly basis: Basis;
  /** From the random sample alone, without the model. */
  readonly humanOnly: Figures;
}

export interface SystemScore extends Score {
  readonly system: string;
}

export interface SliceScore extends Score {
  /** A key of the dialogs' `meta`. */
  readonly field: string;
  /** Null for the dialogs that lack the field. */
  readonly value: string | null;
  /** Null for all systems together. */
  readonly system: string | null;
}

/** `system` minus `baseline`, for two systems with intervals. No figures if nothing links their raters. */
export interface Difference extends Figures {
  readonly system: string;
  readonly baseline: string;
}

export interface Ranked {
  readonly system: string;
  /** The ranks that the evidence allows, from 1 for the best. */
  readonly rank: { readonly low: number; readonly high: number };
}

/** The scale of a pointer, where 1 is a dialog without a fault, and of a preference, where it is a win. */
export const YES_OR_NO: Scale = { min: 0, max: 1, threshold: 0.5 };

export interface PreferredSystem extends Record<'wins' | 'ties' | 'losses', number> {
  readonly system: string;
  /** The mean chance of beating each other system, with a tie as half a win. */
  readonly winRate: Estimate;
  /** Bradley-Terry's, in log-odds around 0. */
  readonly strength: Estimate;
}

export interface Preferences {
  readonly comparisons: number;
  /** Those that were compared, best first. */
  readonly systems: readonly PreferredSystem[];
  /** Systems that comparisons link. Figures hold only within a group. */
  readonly groups: readonly (readonly string[])[];
  /** A half means no bias. Null unless two systems were shown in both orders. */
  readonly firstSideWins: Estimate | null;
  /** The pairs of systems that nearly always came in one order. */
  readonly oneSidedMatchUps: number;
}

export interface QuestionScores {
  readonly id: string;
  /** For turns, the figures are of replies. For pairs, both are the win rate. Counts are of dialogs. */
  readonly about?: 'turn' | 'pair';
  readonly preferences?: Preferences;
  /** Null where its answers are not numbers. There are then no figures. */
  readonly scale: Scale | null;
  readonly usesModel: boolean;
  readonly overall: Score;
  /** By name. */
  readonly systems: readonly SystemScore[];
  readonly differences: readonly Difference[];
  /** Best first. */
  readonly ranking: readonly Ranked[];
}

export interface TrendPoint extends Score {
  readonly system: string;
  /** The date of the day, or of the week's Monday. */
  readonly from: string;
}

/** A drop in quality that human ratings show, and that has lasted. */
export interface Alert {
  readonly system: string;
  /** Dates: the likeliest first day of the drop, and the system's last day so far. */
  readonly since: string;
  readonly lastDay: string;
  /** The share of good dialogs or, without one, the mean rating. */
  readonly before: Figure;
  readonly after: Figure;
  readonly change: Estimate;
}

export interface Trend {
  readonly every: 'day' | 'week';
  /** In time order. */
  readonly trend: readonly TrendPoint[];
  readonly alerts: readonly Alert[];
  /** Drops that only the model sees. They call for ratings, and prove nothing. */
  readonly predictedDrops: readonly Pick<Alert, 'system' | 'since'>[];
}

/** The top level is about one question: the target, unless another was asked for. */
export interface SystemScores extends Omit<QuestionScores, 'id'>, Partial<Trend> {
  readonly corpus: string;
  readonly questionnaire: string;
  readonly question: string;
  /** The period that was asked for, in ISO 8601. `until` is the first moment after it. */
  readonly since: string | null;
  readonly until: string | null;
  /** Anything but `equal` is a holistic score. */
  readonly weighting: 'equal' | 'typical' | 'given';
  /** Of every interval. Those of one question's differences hold together. */
  readonly confidence: number;
  /** Imported ratings are taken to be a random sample within each system. */
  readonly assumedRandom: boolean;
  readonly slices: readonly SliceScore[];
  /** Every question that has a scale, this one first. */
  readonly questions: readonly QuestionScores[];
  /** What a reader must know about these figures, in whole sentences. */
  readonly notes: readonly string[];
}
