import type { Example, Reason } from '../learner.ts';
import type { PriorInformedModel } from './fit.ts';
import { partsOf } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';

const REASONS = 3;

/** Effects are in log-odds, against a dialog whose signals are all as usual. */
export function reasonsOf(model: PriorInformedModel, examples: readonly Example[]): Reason[][] {
  const { scorer, link, scoreNames } = model;
  const standardise = standardiser(scorer.moments);
  const { wording, system, user } = partsOf(scorer);
  const descriptions = [
    ...COLUMNS.map(({ description }) => description),
    ...scoreNames.map((name) => `imported score ${name}`),
  ];
  const more = descriptions.map((description) => `${description}: more than usual`);
  const less = descriptions.map((description) => `${description}: less than usual`);

  return examples.map((example) => {
    const strongest: Reason[] = [];
    const consider = (feature: string, part: number) => {
      const effect = link.slope * part;
      if (Math.abs(effect) <= Math.abs(strongest[REASONS - 1]?.effect ?? 0)) return;
      strongest.push({ feature, effect });
      strongest.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).splice(REASONS);
    };
    consider('the words that are used', wording(example));
    consider('how this system does overall', system(example));
    consider("how this user's other dialogs were rated", user(example));
    standardise(example).forEach((distance, column) => {
      consider((distance > 0 ? more : less)[column]!, distance * scorer.weights[column]!);
    });
    return strongest;
  });
}
