import type { FeatureRow } from '../learner.ts';
import type { Distribution, LevelledRow } from './levels.ts';
import { fitMarkovChain, type MarkovChain, predictMarkovChain } from './markov-chain.ts';
import { fitNaiveBayes, type NaiveBayes, predictNaiveBayes } from './naive-bayes.ts';

export type Expert = NaiveBayes | MarkovChain;

/** `rows` must not be empty. */
export function fitExpert(kind: Expert['kind'], rows: readonly LevelledRow[]): Expert {
  return kind === 'naive-bayes' ? fitNaiveBayes(rows) : fitMarkovChain(rows);
}

export function consult(expert: Expert, rows: readonly FeatureRow[]): Distribution[] {
  return expert.kind === 'naive-bayes'
    ? predictNaiveBayes(expert, rows)
    : predictMarkovChain(expert, rows);
}
