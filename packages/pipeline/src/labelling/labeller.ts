import { invalid } from '@dialometer/core/error';
import { oriented, type Scale } from '@dialometer/core/scale';
import { type AbstentionRule, keeps } from '@dialometer/ssl/evaluation/abstention';
import type { Learner, Predictions } from '@dialometer/ssl/learner';
import { learnerNamed, METHODS, type Method } from '@dialometer/ssl/learners';
import type { MethodSettings } from '@dialometer/ssl/method-settings';
import { predictedValue, type ValueRule } from '@dialometer/ssl/predicted-value';
import type { Database } from '@dialometer/store/database';
import {
  insertPredictions,
  type NewPrediction,
  wantedModel,
} from '@dialometer/store/labelling/models';
import type { Extensions } from '../workspace/extensions.ts';
import { loadExamples, type Recipe, type StoredExample } from './examples.ts';

/** A method with the user's choices. Any thread or machine makes the same learner of it. */
export interface MethodChoice {
  readonly method: string;
  readonly settings: MethodSettings;
}

/** What a training run stores: all that it takes to label a dialog later, as plain JSON. */
export interface Labeller extends MethodChoice {
  /** The feature set that the model was fitted on, with its version. */
  readonly featureSet: string;
  readonly scoreNames: readonly string[];
  readonly model: unknown;
  readonly values: ValueRule;
  /** The question's own, which the model's oriented ratings are turned back to. */
  readonly scale?: Scale;
  readonly abstention?: AbstentionRule;
}

export function learnerOf({ method, settings }: MethodChoice, { learners }: Extensions): Learner {
  const own = learners.find(({ name }) => name === method);
  return own ? ownLearner(own) : learnerNamed(method, settings);
}

/** Threads and later runs make a learner from its name, so the names of ours are taken. */
export function ownLearner(learner: Learner): Learner {
  if (!builtInMethodOf(learner)) return learner;
  throw invalid(
    `"${learner.name}" is the name of a built-in method`,
    'Pass that name as the method, with its settings, or give your learner another name.',
  );
}

/** False for a learner that was only passed to a step, and so exists in its caller alone. */
export function isKnownMethod(name: string, { learners }: Extensions): boolean {
  return [...METHODS, ...learners].some((known) => known.name === name);
}

export function usesOtherCorpora(learner: Learner): boolean {
  return builtInMethodOf(learner)?.usesOtherCorpora ?? true;
}

/** Undefined for a learner of the user's own. */
export function builtInMethodOf(learner: Pick<Learner, 'name'>): Method | undefined {
  return METHODS.find(({ name }) => name === learner.name);
}

export function recipeOf({ features }: Learner, { scoreNames }: Labeller): Recipe {
  return { features, scoreNames };
}

/** Stores the predictions of the runs' models for the dialogs. */
export async function labelDialogs(
  db: Database,
  runIds: readonly number[],
  learner: Learner,
  dialogIds: readonly number[],
): Promise<void> {
  let examples: StoredExample[] | undefined;
  for (const runId of runIds) {
    const labeller = (await wantedModel(db, runId)) as Labeller | undefined;
    if (!labeller) continue;
    // The models of one labelling share their recipe.
    examples ??= await loadExamples(db, recipeOf(learner, labeller), dialogIds);
    const predictions = learner.predict(labeller.model, examples);
    await insertPredictions(db, runId, predictionRows(labeller, examples, predictions, false));
  }
}

export function predictionRows(
  { values, scale, abstention }: Labeller,
  examples: readonly StoredExample[],
  predictions: Predictions,
  outOfFold: boolean,
): NewPrediction[] {
  const asRated = (rating: number) => (scale ? oriented(rating, scale) : rating);
  return examples.map(({ dialogId }, index) => {
    const pGood = predictions.pGood[index] as number;
    const rating = predictions.rating?.[index];
    const expected = rating === undefined ? undefined : asRated(rating);
    const value = asRated(predictedValue(values, pGood, rating));
    const abstained = abstention !== undefined && !keeps(abstention, pGood);
    return { dialogId, pGood, expected, value, outOfFold, abstained };
  });
}
