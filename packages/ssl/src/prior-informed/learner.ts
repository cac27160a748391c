import { DialometerError, invalid } from '@dialometer/core/error';
import { seededRandom } from '@dialometer/core/random';
import { clamp } from '@dialometer/stats/arithmetic';
import type { Learner } from '../learner.ts';
import { type Expert, fitExpert } from './experts.ts';
import { fitModel, type PriorInformedModel } from './fit.ts';
import { judgesOf, missingSpread, withStudents } from './judges.ts';
import { probabilityOf } from './link.ts';
import { priorOf } from './prior.ts';
import { reasonsOf } from './reasons.ts';
import { linearScore } from './scorer.ts';
import { dialogFeatures } from './signals/features.ts';

const NAME = 'prior-informed';
/** More unlabelled dialogs would teach nothing more. */
const MOST_DIALOGS = 20_000;

/**
 * Starts from what experts on other corpora make of a dialog's signals, learns the wording and the
 * systems of this corpus from its unlabelled dialogs and its judges, and lets the labels correct
 * all of it.
 */
export function priorInformedLearner(experts: readonly Expert[]): Learner<PriorInformedModel> {
  const outdated = experts.find(({ within }) => within.length !== dialogFeatures.columns.length);
  if (outdated) {
    throw invalid(
      `The expert "${outdated.name}" was fitted on the signals of another release`,
      'Fit it again on its corpus.',
    );
  }
  const prepare: NonNullable<Learner<PriorInformedModel>['prepare']> = (examples, context) => {
    const { scoreNames = [], scored = [], otherCorpora = [], seed } = context;
    const ownExperts = otherCorpora.flatMap((corpus) => fitExpert(corpus) ?? []);
    const sample = seededRandom(seed).sample(examples, MOST_DIALOGS);
    const prior = priorOf(sample, scored, scoreNames.length, [...experts, ...ownExperts]);
    const judges = judgesOf(prior, [...examples, ...scored], context);
    return (set) => {
      if (set.labelled.length > 0) return fitModel(prior, judges, set);
      throw new DialometerError('not-ready', `${NAME} needs at least one rated dialog`, {
        remedy: 'Get some dialogs rated.',
      });
    };
  };
  return {
    name: NAME,
    features: dialogFeatures,
    learnsFromOneClass: true,
    prepare,
    fit: (set) => prepare([...set.labelled, ...set.unlabelled], set)(set),
    predict(model, examples) {
      const { link, rating, scale } = model;
      const scores = Float64Array.from(examples, withStudents(model, linearScore));
      return {
        pGood: scores.map((score, row) =>
          probabilityOf(link, score, missingSpread(model, examples[row]!)),
        ),
        rating: scores.map((score) =>
          clamp(rating.offset + rating.slope * score, scale.min, scale.max),
        ),
      };
    },
    explain: reasonsOf,
  };
}
