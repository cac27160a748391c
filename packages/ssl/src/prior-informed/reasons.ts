import type { Dialog } from '@dialometer/core/dialog';
import type { Example, Reason } from '../learner.ts';
import type { PriorInformedModel } from './fit.ts';
import { withStudents } from './judges.ts';
import { partsOf } from './scorer.ts';
import { COLUMNS } from './signals/columns.ts';
import { toolUseOf } from './signals/tool-use.ts';
import { hashOf } from './signals/words.ts';
import { standardiser } from './standardise.ts';

const REASONS = 3;
/** All of a dialog's words together. */
export const WORDING = 'the choice of words';

/**
 * The strongest things that happened in each dialog and, where they weigh as much, its system, user,
 * task and outside scores. Effects are in log-odds, as they would be for a dialog that is otherwise
 * usual. A model knows tools only by their hashes, so it takes the `dialogs` to name them.
 */
export function reasonsOf(
  model: PriorInformedModel,
  examples: readonly Example[],
  dialogs?: readonly (Dialog | undefined)[],
): Reason[][] {
  const standardise = standardiser(model.scorer.moments);
  const { scoreNames } = model;
  const more = COLUMNS.map(({ description }) => `${description}: more than usual`);
  const less = COLUMNS.map(({ description }) => `${description}: less than usual`);
  const { slope } = model.link;

  const explain = withStudents(model, (scorer) => {
    const { wording, system, user, task, approach, tools } = partsOf(scorer);
    const toolEffects = new Map(scorer.effects.tools);
    return (example, index) => {
      const strongest: Reason[] = [];
      const consider = (feature: string, part: number) => {
        const effect = slope * part;
        if (Math.abs(effect) <= Math.abs(strongest[REASONS - 1]?.effect ?? 0)) return;
        strongest.push({ feature, effect });
        strongest.sort(byStrength).splice(REASONS);
      };
      consider(WORDING, wording(example));
      const distances = standardise(example);
      const partOf = (column: number) => distances[column]! * scorer.weights[column]!;
      for (const column of COLUMNS.keys()) {
        consider((distances[column]! > 0 ? more : less)[column]!, partOf(column));
      }
      const dialog = dialogs?.[index];
      if (!dialog) consider('the use of tools', tools(example));
      for (const event of toolUseOf(dialog?.turns ?? []).events) {
        consider(event, toolEffects.get(hashOf(event)) ?? 0);
      }

      const weakest = Math.abs(strongest.at(-1)?.effect ?? 0);
      const scores = scoreNames.map((name, position) => {
        const column = COLUMNS.length + position;
        return [
          `the score "${name}": ${distances[column]! > 0 ? 'higher' : 'lower'} than usual`,
          partOf(column),
        ] as const;
      });
      const context = Object.entries({
        ...Object.fromEntries(scores),
        'how this system does overall': system(example),
        "the ratings of this user's other dialogs": user(example),
        'the ratings of other dialogs on this task': task(example) + approach(example),
      })
        .map(([feature, part]): Reason => ({ feature, effect: slope * part, context: true }))
        .filter(({ effect }) => Math.abs(effect) > weakest);
      return [...strongest, ...context].sort(byStrength);
    };
  });
  return examples.map(explain);
}

function byStrength(first: Reason, second: Reason): number {
  return Math.abs(second.effect) - Math.abs(first.effect);
}
