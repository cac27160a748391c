import type { Question } from '@dialometer/core/questionnaire';
import type { Database } from '@dialometer/store/database';
import { drawnDialogs, grownSinceDrawn, randomDraws } from '@dialometer/store/draws/reach';
import type { Period } from '@dialometer/store/period';
import { metaFields } from '@dialometer/store/report/meta-fields';
import {
  dialogColumns,
  predictionColumns,
  scoredRatings,
} from '@dialometer/store/scores/scoring-data';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import { ratingsOfDialogs } from './items.ts';
import { dialogsOf, type Population, type ScoredDialog } from './population.ts';
import { type Stratified, stratify } from './strata.ts';
import { fieldOfWeights, type WeightOptions, weightsOf } from './weights.ts';

/** The dialogs with their answers to one question. */
export interface QuestionSample extends Stratified {
  readonly dialogs: readonly ScoredDialog[];
  readonly assumedRandom: boolean;
}

/** The fields of `meta` that imported ratings are tested against, as a sample of dialogs shows them. */
const TESTED_FIELDS = { most: 6, sample: 1000, dialogsPerValue: 3 };

/** Reads the dialogs once, with these fields of their `meta`, and each question's answers when asked. */
export async function readPopulation(
  db: Database,
  scope: Scope,
  options: WeightOptions & { readonly by?: readonly string[]; readonly period?: Period },
): Promise<{ population: Population; sampleFor(questionId: number): Promise<QuestionSample> }> {
  const corpusId = scope.corpus.id;
  const ofTarget = targetKeyOf(scope);
  const drawsOfTarget = await randomDraws(db, ofTarget);
  const isImported = drawsOfTarget.some(({ assumed }) => assumed);
  const tested = (isImported ? await metaFields(db, corpusId, TESTED_FIELDS.sample) : [])
    .filter(
      ({ followsSystem, values, dialogs }) =>
        !followsSystem && values * TESTED_FIELDS.dialogsPerValue <= dialogs,
    )
    .slice(0, TESTED_FIELDS.most)
    .map(({ name }) => name);
  const fields = new Set([...tested, ...(options.by ?? []), ...fieldOfWeights(options)]);
  const columns = await dialogColumns(db, corpusId, [...fields], options.period ?? {});
  const population = { ...columns, weights: weightsOf(columns, options) };
  // Which fields the user slices by must not change what the sample is found to be.
  const known = { ...population, meta: new Map([...columns.meta].slice(0, tested.length)) };
  const withAnswers = dialogsOf(population);

  async function sampleFor(questionId: number): Promise<QuestionSample> {
    const target = { corpusId, questionId };
    const question = scope.questionnaire.questions.find(
      ({ rowId }) => rowId === questionId,
    ) as Question;
    const isTarget = questionId === ofTarget.questionId;
    const draws = isTarget ? drawsOfTarget : await randomDraws(db, target);
    const dialogs = withAnswers({
      drawn: await drawnDialogs(db, target),
      ratings: ratingsOfDialogs(question, await scoredRatings(db, target)),
      predictions: await predictionColumns(db, target),
    });
    const grown = new Set(await grownSinceDrawn(db, target));
    const assumedRandom = draws.some(({ assumed }) => assumed);
    return { dialogs, assumedRandom, ...stratify(dialogs, draws, known, grown) };
  }
  return { population, sampleFor };
}
