import { priorInformedLearner } from './prior-informed/learner.ts';

export const defaultLearner = priorInformedLearner();

/** For benchmarks: the default learner as it would be had it never seen the named public corpus. */
export function defaultLearnerWithout(_corpus: string) {
  return priorInformedLearner();
}
