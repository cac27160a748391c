// Scores a made-up campaign with the product's own code, and no database.

import type { Question } from '@dialometer/core/questionnaire';
import { ratingsOfDialogs } from '@dialometer/pipeline/scores/items';
import { dialogsOf } from '@dialometer/pipeline/scores/population';
import { scoreQuestion } from '@dialometer/pipeline/scores/score-question';
import { stratify } from '@dialometer/pipeline/scores/strata';
import type { QuestionScores } from '@dialometer/pipeline/scores/system-scores';
import { defaultLearnerWithout } from '@dialometer/ssl/default-learner';
import { holdOut, outOfFold, preparedFit } from '@dialometer/ssl/evaluation/cross-validation';
import { withoutLabel } from '@dialometer/ssl/evaluation/label-draw';
import type { ScoredRating } from '@dialometer/store/scores/scoring-data';
import { type CorpusFolder, examplesOf } from './rated-corpus.ts';

export interface TrialDialog {
  readonly system: string;
  readonly user?: string | undefined;
  readonly task?: string | undefined;
  readonly turns?: number;
  readonly pGood?: number | undefined;
  /** 1 is good and 0 is bad. */
  readonly ratings: readonly (Pick<ScoredRating, 'value'> & Partial<ScoredRating>)[];
  readonly isDrawn: boolean;
  /** By hand, before the random draw. */
  readonly wasPicked?: boolean;
}

export const GOOD_OR_NOT = {
  id: 'good',
  prompt: '',
  type: 'interval',
  min: 0,
  max: 1,
  goodFrom: 1,
} as const;
const PLAIN_RATING = {
  turn: 0,
  otherDialogId: null,
  text: null,
  rater: null,
  isUser: false,
  kind: 'used',
} as const;
const [PICK, DRAW] = [1, 2];

export function scoreTrial(
  dialogs: readonly TrialDialog[],
  isImported = true,
  question: Question = GOOD_OR_NOT,
): QuestionScores {
  return scoreQuestion(question, sampleOfTrial(dialogs, isImported, question));
}

/** Imported ratings are only assumed to be a random sample. */
export function sampleOfTrial(
  dialogs: readonly TrialDialog[],
  isImported = true,
  question: Question = GOOD_OR_NOT,
) {
  const ids = [...dialogs.keys()];
  const column = <Value>(of: (dialog: TrialDialog) => Value) => dialogs.map(of);
  const population = {
    ids,
    systems: column(({ system }) => system),
    users: column(({ user }) => user ?? null),
    tasks: column(({ task }) => task ?? null),
    turns: column(({ turns }) => turns ?? 0),
    starts: column(() => null),
    meta: new Map(),
    weights: undefined,
  };
  const predicted = ids.filter((id) => dialogs[id]!.pGood !== undefined);
  const pGood = predicted.map((id) => dialogs[id]!.pGood!);
  const scored = dialogsOf(population)({
    predictions: { ids: predicted, pGood, ratings: pGood },
    ratings: ratingsOfDialogs(
      question,
      dialogs.flatMap(({ ratings }, dialogId) =>
        ratings.map((rating) => ({ dialogId, ...PLAIN_RATING, ...rating })),
      ),
    ),
    drawn: dialogs.map(({ isDrawn, wasPicked }, dialogId) => ({
      dialogId,
      drawnBy: isDrawn ? (isImported ? 'import' : 'us') : null,
      pickedIn: wasPicked ? PICK : null,
    })),
  });
  const systems = [
    ...new Set(dialogs.filter(({ isDrawn }) => isDrawn).map(({ system }) => system)),
  ];
  const draws = [{ id: DRAW, systems, assumed: isImported, frame: [[0, ids.length] as const] }];
  stratify(scored, draws, population);
  return scored;
}

/** Trains on the dialogs at these places, without the corpus's own expert. Theirs are out of fold. */
export function predictorOf(corpus: CorpusFolder): (rated: readonly number[]) => Float64Array {
  const learner = defaultLearnerWithout(corpus.name);
  const examples = examplesOf(corpus, learner.features);
  const unlabelled = examples.map(withoutLabel);
  const context = { scale: corpus.scale, seed: 1 };
  const fit = preparedFit(learner, { ...context, labelled: [], unlabelled });
  return (rated) => {
    const isRated = new Set(rated);
    const set = {
      ...context,
      labelled: rated.map((at) => examples[at]!),
      unlabelled: unlabelled.filter((_, at) => !isRated.has(at)),
    };
    const { pGood } = learner.predict(fit(set), unlabelled);
    const heldOut = outOfFold(set, holdOut(learner, set, fit));
    for (const [index, at] of rated.entries()) pGood[at] = heldOut.pGood[index]!;
    return pGood;
  };
}
