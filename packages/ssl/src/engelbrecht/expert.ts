import type { FeatureRow } from '../learner.ts';
import type { Distribution, LevelledRow } from './levels.ts';
import { fitMarkovChain, type MarkovChain, predictMarkovChain } from './markov-chain.ts';
import { fitNaiveBayes, type NaiveBayes, predictNaiveBayes } from './naive-bayes.ts';

export type LevelExpert = NaiveBayes | MarkovChain;

/** `rows` must not be empty. */
export function fitLevelExpert(
  kind: LevelExpert['kind'],
  rows: readonly LevelledRow[],
): LevelExpert {
  return kind === 'naive-bayes' ? fitNaiveBayes(rows) : fitMarkovChain(rows);
}

export function predictLevels(expert: LevelExpert, rows: readonly FeatureRow[]): Distribution[] {
  return expert.kind === 'naive-bayes'
    ? predictNaiveBayes(expert, rows)
    : predictMarkovChain(expert, rows);
}
