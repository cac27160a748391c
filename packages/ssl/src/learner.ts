import type { Dialog } from '@dialometer/core/dialog';
import type { Scale } from '@dialometer/core/scale';

/** What a feature set makes of one dialog. Rows are stored, so they stay small. */
export interface FeatureRow {
  /** One value for each column. NaN marks a feature that the log cannot supply. */
  readonly values: Float32Array;
  /** A sequence of any length, such as hashed terms or interaction events. */
  readonly tokens?: Uint32Array;
}

export interface FeatureSet {
  readonly name: string;
  /** Raise it when `extract` changes: stored rows of another version are computed again. */
  readonly version: number;
  readonly columns: readonly string[];
  /** Sees one dialog alone, so that any thread or machine gives the same row. */
  extract(dialog: Dialog): FeatureRow;
}

/** One dialog as a learner sees it. */
export interface Example extends FeatureRow {
  readonly system: string;
  readonly user?: string;
  readonly task?: string;
  /** Imported scores, in the order of `TrainingSet.scoreNames`. NaN where the dialog has none. */
  readonly scores?: Float32Array;
}

export function hasScore({ scores }: Example, position: number): boolean {
  return Number.isFinite(scores?.[position]);
}

/** Whether an outside score is, by its name, a judge's answer to the question. */
export function answersQuestion(scoreName: string, question: string | undefined): boolean {
  return scoreName.toLowerCase().replace(/^judge:/, '') === question?.toLowerCase();
}

export interface LabelledExample extends Example {
  readonly good: boolean;
  /** The expected rating, on the question's own scale. */
  readonly rating: number;
  /** How many ratings the label rests on. */
  readonly ratings?: number;
  /** Who gave the rating, where one known rater did. */
  readonly rater?: string;
}

export type TargetScale = Scale & { readonly threshold: number };

/** Another corpus with human labels, to fit an expert on. */
export interface RatedCorpus {
  readonly name: string;
  readonly scale: TargetScale;
  readonly examples: readonly LabelledExample[];
}

/** All of a training set that stays the same when labels are hidden. */
export interface TrainingContext {
  readonly scale: TargetScale;
  readonly seed: number;
  /** The id of the question that is being learnt. */
  readonly question?: string;
  /** On that question's own scale. The ratings and `scale` are mirrored, but outside scores are not. */
  readonly lowerIsBetter?: boolean;
  readonly scoreNames?: readonly string[];
  /** Further dialogs that have outside scores, kept apart so that `unlabelled` is a fair sample. */
  readonly scored?: readonly Example[];
  readonly otherCorpora?: readonly RatedCorpus[];
}

export interface TrainingSet extends TrainingContext {
  readonly labelled: readonly LabelledExample[];
  readonly unlabelled: readonly Example[];
}

/** One entry for each example, in order. */
export interface Predictions {
  /** A dialog is labelled good from 0.5 upward. */
  readonly pGood: Float64Array;
  /** The expected rating, from learners that model the scale itself. */
  readonly rating?: Float64Array;
}

/** How far one feature moved a prediction: towards good if positive. */
export interface Reason {
  readonly feature: string;
  readonly effect: number;
  /** Set where it names nothing to mend: who took part, the task, a judge's score, all the words. */
  readonly context?: true;
}

/** `Model` is plain, immutable data that survives `JSON.stringify`. */
export interface Learner<Model = unknown> {
  readonly name: string;
  readonly features: FeatureSet;
  /** Set where `fit` accepts labels that are all good or all bad. */
  readonly learnsFromOneClass?: boolean;
  fit(set: TrainingSet): Model;
  /** An example's prediction depends on the model and on that example alone. */
  predict(model: Model, examples: readonly Example[]): Predictions;
  /** The few features that drove each prediction, strongest first. `dialogs` are the examples' own. */
  explain?(
    model: Model,
    examples: readonly Example[],
    dialogs?: readonly (Dialog | undefined)[],
  ): Reason[][];
  /**
   * Does the work that needs no labels once, and returns a `fit` for any division of these
   * examples into labelled and unlabelled ones. Folds and repeated draws share it.
   */
  prepare?(examples: readonly Example[], context: TrainingContext): (set: TrainingSet) => Model;
}
