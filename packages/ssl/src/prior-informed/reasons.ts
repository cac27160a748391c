import type { Example, Reason } from '../learner.ts';
import type { PriorInformedModel } from './fit.ts';
import { partsOf } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { standardiser } from './standardise.ts';

const REASONS = 3;
/** All of a dialog's words together. */
export const WORDING = 'the choice of words';

/**
 * The strongest things that happened in each dialog and, where they weigh as much, its system and
 * its user. Effects are in log-odds, as they would be for a dialog that is otherwise usual.
 */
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
      strongest.sort(byStrength).splice(REASONS);
    };
    consider(WORDING, wording(example));
    standardise(example).forEach((distance, column) => {
      consider((distance > 0 ? more : less)[column]!, distance * scorer.weights[column]!);
    });

    const weakest = Math.abs(strongest.at(-1)?.effect ?? 0);
    const context: Reason[] = [
      {
        feature: 'how this system does overall',
        effect: link.slope * system(example),
        context: true,
      },
      {
        feature: "the ratings of this user's other dialogs",
        effect: link.slope * user(example),
        context: true,
      },
    ];
    return [...strongest, ...context.filter(({ effect }) => Math.abs(effect) > weakest)].sort(
      byStrength,
    );
  });
}

function byStrength(first: Reason, second: Reason): number {
  return Math.abs(second.effect) - Math.abs(first.effect);
}
