import { priorInformedLearner } from './prior-informed/learner.ts';
import shipped from './prior-informed/shipped-experts.json' with { type: 'json' };

export const defaultLearner = priorInformedLearner(shipped.experts);

/** For benchmarks: the default learner without the shipped expert of the named public corpus. */
export function defaultLearnerWithout(corpus: string) {
  return priorInformedLearner(shipped.experts.filter(({ name }) => name !== corpus));
}
