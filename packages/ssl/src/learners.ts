import { DialometerError } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import type { Learner } from './learner.ts';
import { type Classifier, liLearner } from './li/classifier.ts';
import { logisticRegression } from './li/logistic-regression.ts';
import { checkMethodSettings, type MethodSettings } from './method-settings.ts';

/** A way to label dialogs that the user can name. */
export interface Method {
  readonly name: string;
  /** Whether it needs both good and bad labels from the corpus that it is to label. */
  readonly needsBothClasses: boolean;
  /** Whether it learns from `TrainingSet.otherCorpora`. */
  readonly usesOtherCorpora: boolean;
  /** The settings that it reads. */
  readonly settings: readonly (keyof MethodSettings)[];
  create(settings: MethodSettings): Learner;
}

/** What other methods have to beat. */
export const SUPERVISED_BASELINE = 'logistic-regression';

export const METHODS: readonly Method[] = [
  liMethod(SUPERVISED_BASELINE, [], () => logisticRegression()),
];

export function methodNamed(name: string): Method {
  const method = METHODS.find((candidate) => candidate.name === name);
  if (method) return method;
  const names = METHODS.map((known) => known.name);
  throw new DialometerError('invalid-input', `There is no method "${name}"`, {
    remedy: `Choose ${listed(names, 'or')}.`,
  });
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
    throw new DialometerError(
      'invalid-input',
      `${setting} is no setting of ${listed(names, 'or')}`,
      {
        remedy: `Leave it out, or choose ${listed(readers, 'or')}.`,
      },
    );
  }
  return methods.map((method) => method.create(settings));
}

function liMethod(
  name: string,
  settings: Method['settings'],
  classifier: (settings: MethodSettings) => Classifier,
): Method {
  const create = (chosen: MethodSettings) => liLearner(name, classifier(chosen));
  return { name, needsBothClasses: true, usesOtherCorpora: false, settings, create };
}
