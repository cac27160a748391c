import type { Scale } from '@dialometer/core/scale';
import type { DialogWeights } from '@dialometer/store/scores/dialog-groups';

/** The bounds are null where there is no interval, and all three where there is no figure. */
export interface Figure {
  readonly estimate: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

export const NO_FIGURE: Figure = { estimate: null, low: null, high: null };

/** Two exact figures that are equal can differ by this much as floats. */
export const ROUNDING = 1e-9;

export interface Figures {
  /** From 0 to 1. No figure on a question without `goodFrom`. */
  readonly goodShare: Figure;
  /** On the question's own scale. */
  readonly meanRating: Figure;
}

/** What a score rests on. Only the first two have an interval. */
export type Basis =
  /** Every dialog is rated, so the figures are exact. */
  | 'census'
  | 'sample'
  /** A random sample, but one that some of the dialogs had no chance to be in. */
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
  /** Dialogs that no random draw could have taken. */
  readonly unreached: number;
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

/** `system` minus `baseline`, for two systems that both have an interval. */
export interface Difference extends Figures {
  readonly system: string;
  readonly baseline: string;
}

export interface SystemScores {
  readonly corpus: string;
  readonly questionnaire: string;
  /** The target question. */
  readonly question: string;
  /** Null where its answers are not numbers. There are then no figures. */
  readonly scale: Scale | null;
  readonly weighting: DialogWeights['kind'];
  /** Of every interval. Those of the differences hold together. */
  readonly confidence: number;
  readonly usesModel: boolean;
  /** Imported ratings are taken to be a random sample within each system. */
  readonly assumedRandom: boolean;
  readonly overall: Score;
  /** By name. */
  readonly systems: readonly SystemScore[];
  readonly slices: readonly SliceScore[];
  readonly differences: readonly Difference[];
  /** What a reader must know about these figures, in whole sentences. */
  readonly notes: readonly string[];
}
