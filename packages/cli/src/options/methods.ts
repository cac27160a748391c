import type { MethodSettings } from '@dialometer/ssl/method-settings';
import { commaSeparated, decimal, integer, option } from './common.ts';

const names = commaSeparated((name) => name);

/** The settings of the papers' methods. The learner checks which of them apply. */
export const methodOptions = [
  option(
    '--k <n>',
    'neighbours in knn and label-spreading, or "cv" for knn to cross-validate (default: 9)',
    (text) => (text === 'cv' ? text : integer(1)(text)),
  ),
  option(
    '--positives <n>',
    "co-training's p: good dialogs that a view adds in a round (default: p and n make 4, in the ratio of the labels)",
    integer(0),
  ),
  option('--negatives <n>', "co-training's n: bad dialogs that a view adds in a round", integer(0)),
  option(
    '--rounds <n>',
    'stop co-training or self-training after this many rounds (default: 10)',
    integer(0),
  ),
  option(
    '--min-confidence <p>',
    'stop them once no prediction is this sure (default: 0.5, or 0.6 in self-training)',
    decimal(0.5, 1),
  ),
  option(
    '--views <a,b/c,d>',
    "co-training's two views, such as system_turns,user_turns/barge_ins (default: Li's)",
    (text) => text.split('/').map(names),
  ),
  option(
    '--inner <method>',
    'the supervised method inside co-training and self-training: logistic-regression (the default), linear-regression, svm or knn',
  ),
  option(
    '--fusion <rule>',
    "how experts' distributions become one: equal (the default), entropy, mode or mode-mean",
  ),
  option('--experts <kinds>', 'the kinds of expert (default: naive-bayes,markov-chain)', names),
  option(
    '--pooled <yes|no>',
    'whether to add an expert fitted on all corpora, as is the default',
  ).choices(['yes', 'no']),
].map((setting) => setting.helpGroup("Settings of the papers' methods:"));

export type MethodOptions = Omit<MethodSettings, 'pooled'> & { readonly pooled?: 'yes' | 'no' };

export function methodSettingsOf(options: MethodOptions): MethodSettings {
  const { k, positives, negatives, rounds, minConfidence, views, inner, fusion, experts } = options;
  const pooled = options.pooled && options.pooled === 'yes';
  return { k, positives, negatives, rounds, minConfidence, views, inner, fusion, experts, pooled };
}
