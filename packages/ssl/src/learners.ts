import { invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { defaultLearner } from './default-learner.ts';
import { mixtureOfExperts } from './engelbrecht/mixture-of-experts.ts';
import { paradiseLearner } from './engelbrecht/paradise.ts';
import type { Learner } from './learner.ts';
import { allGood, type Classifier, liLearner } from './li/classifier.ts';
import { coTraining } from './li/co-training.ts';
import { expectationMaximisation } from './li/expectation-maximisation.ts';
import { knn } from './li/knn.ts';
import { labelSpreading } from './li/label-spreading.ts';
import { linearRegression } from './li/linear-regression.ts';
import { logisticRegression } from './li/logistic-regression.ts';
import { s3vm } from './li/s3vm.ts';
import { selfTraining } from './li/self-training.ts';
import { svm } from './li/svm.ts';
import { checkMethodSettings, EXPERT_KINDS, type MethodSettings } from './method-settings.ts';

/** A way to label dialogs that the user can name. */
export interface Method {
  readonly name: string;
  /** Whether it learns from `TrainingSet.otherCorpora`. */
  readonly usesOtherCorpora: boolean;
  /** The settings that it reads. */
  readonly settings: readonly (keyof MethodSettings)[];
  /** The supervised method that it builds on, where that is not `SUPERVISED_BASELINE`. */
  base?(settings: MethodSettings): string | undefined;
  create(settings: MethodSettings): Learner;
}

/** What other methods have to beat. */
export const SUPERVISED_BASELINE = 'logistic-regression';

const SUPERVISED = {
  'linear-regression': () => linearRegression,
  'logistic-regression': () => logisticRegression,
  knn: ({ k }: MethodSettings) => knn(k),
  svm: () => svm,
};

export const METHODS: readonly Method[] = [
  {
    name: defaultLearner.name,
    usesOtherCorpora: true,
    settings: [],
    create: () => defaultLearner,
  },
  liMethod('all-good', () => allGood),
  liMethod('linear-regression', SUPERVISED['linear-regression']),
  liMethod(SUPERVISED_BASELINE, SUPERVISED[SUPERVISED_BASELINE]),
  liMethod('knn', SUPERVISED.knn, { settings: ['k'] }),
  liMethod('svm', SUPERVISED.svm),
  liMethod('co-training', (settings) => coTraining(innerOf(settings), settings), {
    settings: ['positives', 'negatives', 'rounds', 'minConfidence', 'views', 'inner', 'k'],
    base: ({ inner }) => inner,
  }),
  liMethod('s3vm', () => s3vm, { base: () => 'svm' }),
  liMethod('self-training', (settings) => selfTraining(innerOf(settings), settings), {
    settings: ['rounds', 'minConfidence', 'inner', 'k'],
    base: ({ inner }) => inner,
  }),
  liMethod('em', () => expectationMaximisation),
  liMethod('label-spreading', ({ k }) => labelSpreading(k === 'cv' ? undefined : k), {
    settings: ['k'],
    base: () => 'knn',
  }),
  expertMethod('mixture-of-experts', ['fusion', 'pooled', 'experts']),
  ...EXPERT_KINDS.map((kind) => expertMethod(kind, ['fusion', 'pooled'], { experts: [kind] })),
  {
    name: paradiseLearner.name,
    usesOtherCorpora: false,
    settings: [],
    create: () => paradiseLearner,
  },
];

export function methodNamed(name: string): Method {
  const method = METHODS.find((candidate) => candidate.name === name);
  if (method) return method;
  const names = METHODS.map((known) => known.name);
  throw invalid(`There is no method "${name}"`, `Choose ${listed(names, 'or')}.`);
}

/** The supervised method that the named one has to beat. */
export function baseOf(name: string, settings: MethodSettings = {}): string {
  return methodNamed(name).base?.(settings) ?? SUPERVISED_BASELINE;
}

export function learnerNamed(name: string, settings: MethodSettings = {}): Learner {
  return learnersNamed([name], settings)[0]!;
}

/** Refuses a setting that none of the methods reads, since it would silently do nothing. */
export function learnersNamed(names: readonly string[], settings: MethodSettings = {}): Learner[] {
  const methods = names.map(methodNamed);
  for (const [setting, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    checkMethodSettings({ [setting]: value });
    const reads = (method: Method) => method.settings.some((known) => known === setting);
    if (methods.some(reads)) continue;
    const readers = METHODS.filter(reads).map(({ name }) => name);
    throw invalid(
      `${setting} is no setting of ${listed(names, 'or')}`,
      `Leave it out, or choose ${listed(readers, 'or')}.`,
    );
  }
  return methods.map((method) => method.create(settings));
}

function innerOf(settings: MethodSettings): Classifier {
  return SUPERVISED[settings.inner ?? SUPERVISED_BASELINE](settings);
}

function liMethod(
  name: string,
  classifier: (settings: MethodSettings) => Classifier,
  more: Partial<Method> = {},
): Method {
  const create = (settings: MethodSettings) => liLearner(name, classifier(settings));
  return { name, usesOtherCorpora: false, settings: [], create, ...more };
}

function expertMethod(name: string, settings: Method['settings'], fixed?: MethodSettings): Method {
  const create = (chosen: MethodSettings) => mixtureOfExperts(name, { ...chosen, ...fixed });
  return { name, usesOtherCorpora: true, settings, create };
}
