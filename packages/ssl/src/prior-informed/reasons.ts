import { groupBy, sumOf } from '@dialometer/core/collections';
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
const MORE = COLUMNS.map(({ description }) => `${description}: more than usual`);
const LESS = COLUMNS.map(({ description }) => `${description}: less than usual`);

/** A feature in words, and what it adds to a dialog's score. */
type Part = readonly [feature: string, part: number];

/**
 * The strongest things that happened in each dialog and, where they weigh as much, what names nothing
 * to mend: its wording, system, user, task and outside scores. Effects are in log-odds, as they would
 * be for a dialog that is otherwise usual. It takes the `dialogs` to name tools, which a model knows
 * only by their hashes.
 */
export function reasonsOf(
  model: PriorInformedModel,
  examples: readonly Example[],
  dialogs?: readonly (Dialog | undefined)[],
): Reason[][] {
  const standardise = standardiser(model.scorer.moments);
  const reason = ([feature, part]: Part): Reason => ({ feature, effect: model.link.slope * part });

  const explain = withStudents(model, (scorer) => {
    const { wording, system, user, task, approach, tools } = partsOf(scorer);
    const toolEffects = new Map(scorer.effects.tools);
    return (example, index) => {
      const columns = Array.from(standardise(example), (distance, column): Part => {
        const feature =
          (distance > 0 ? MORE : LESS)[column] ??
          `the score "${model.scoreNames[column - COLUMNS.length]}": ${distance > 0 ? 'higher' : 'lower'} than usual`;
        return [feature, distance * scorer.weights[column]!];
      });
      const dialog = dialogs?.[index];
      const happened: Part[] = [
        ...columns.slice(0, COLUMNS.length),
        ...(dialog ? byTool(dialog, toolEffects) : [['the use of tools', tools(example)] as const]),
      ];
      const context: Part[] = [
        [WORDING, wording(example) - model.usualWording],
        ['how this system does overall', system(example)],
        ["this user's other dialogs", user(example)],
        ['other dialogs on this task', task(example) + approach(example)],
        ...columns.slice(COLUMNS.length),
      ];
      const strongest = happened
        .filter(([, part]) => part !== 0)
        .map(reason)
        .sort(byStrength)
        .slice(0, REASONS);
      const weakest = Math.abs(strongest.at(-1)?.effect ?? 0);
      const asStrong = context
        .map((part): Reason => ({ ...reason(part), context: true }))
        .filter(({ effect }) => Math.abs(effect) > weakest);
      return [...strongest, ...asStrong].sort(byStrength);
    };
  });
  return examples.map(explain);
}

/** A tool's calls and their places in the order share one effect, so they make one reason. */
function byTool({ turns }: Dialog, effects: ReadonlyMap<number, number>): Part[] {
  const groups = groupBy([...toolUseOf(turns).events], ([, { tool, failed }]) =>
    failed ? `a call of ${tool} fails` : `system calls ${tool}`,
  );
  return Array.from(groups, ([feature, events]) => [
    feature,
    sumOf(events, ([event]) => effects.get(hashOf(event)) ?? 0),
  ]);
}

function byStrength(first: Reason, second: Reason): number {
  return Math.abs(second.effect) - Math.abs(first.effect);
}
