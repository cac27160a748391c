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

export function learnerOf({ method, settings }: MethodChoice): Learner {
  return learnerNamed(method, settings);
}

/** Undefined for a learner of the user's own. */
export function builtInMethodOf(learner: Pick<Learner, 'name'>): Method | undefined {
  return METHODS.find(({ name }) => name === learner.name);
}

export function recipeOf({ features }: Learner, { scoreNames }: Labeller): Recipe {
  return { features, scoreNames };
}

/** Stores the predictions of a run's model for the dialogs. */
export async function labelDialogs(
  db: Database,
  runId: number,
  learner: Learner,
  dialogIds: readonly number[],
): Promise<void> {
  const labeller = (await wantedModel(db, runId)) as Labeller | undefined;
  if (!labeller) return;
  const examples = await loadExamples(db, recipeOf(learner, labeller), dialogIds);
  const predictions = learner.predict(labeller.model, examples);
  await insertPredictions(db, runId, predictionRows(labeller, examples, predictions, false));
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
