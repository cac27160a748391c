import { groupBy } from '@dialometer/core/collections';
import { type Random, seededRandom } from '@dialometer/core/random';
import { clamp } from '@dialometer/stats/arithmetic';
import { type Example, hasScore, type LabelledExample, type TrainingSet } from '../learner.ts';

/** Positions in the list that was drawn from, rising. */
export interface LabelDraw {
  readonly shown: readonly number[];
  readonly hidden: readonly number[];
}

/**
 * The draw of Li et al., section 5: `count` dialogs keep their labels, good and bad in the ratio of
 * the whole. Each class keeps at least one, since nothing can be learnt from the other alone.
 */
export function drawLabels(good: readonly boolean[], count: number, random: Random): LabelDraw {
  const positions = [...good.keys()];
  const goods = positions.filter((position) => good[position]);
  const bads = positions.filter((position) => !good[position]);
  const inRatio = Math.round((count * goods.length) / good.length);
  const drawnGood = random.sample(goods, bads.length > 0 ? clamp(inRatio, 1, count - 1) : count);
  const drawn = new Set([...drawnGood, ...random.sample(bads, count - drawnGood.length)]);
  return {
    shown: positions.filter((position) => drawn.has(position)),
    hidden: positions.filter((position) => !drawn.has(position)),
  };
}

/** A copy that holds nothing of the label, so that no learner can read a hidden one. */
export function withoutLabel(example: LabelledExample): Example {
  const { values, tokens, system, user, task, scores } = example;
  return { values, tokens, system, user, task, scores };
}

/**
 * The labelled examples, as they would be had nobody rated them. A judge reads every rated dialog
 * but few of the others, so its scores are hidden at random until they are as rare as among the same
 * system's unlabelled dialogs. Otherwise held-out predictions would be better than the rest, which
 * would flatter the model and bias prediction-powered estimates.
 */
export function asIfUnrated({
  labelled,
  unlabelled,
  scoreNames = [],
  seed,
}: TrainingSet): Example[] {
  const examples = labelled.map(withoutLabel);
  if (scoreNames.length === 0) return examples;
  const coverageBySystem = (members: readonly Example[]) =>
    new Map(
      Array.from(
        groupBy(members, ({ system }) => system),
        ([system, own]) => [
          system,
          scoreNames.map(
            (_, position) => own.filter((one) => hasScore(one, position)).length / own.length,
          ),
        ],
      ),
    );
  const [rated, unrated] = [coverageBySystem(labelled), coverageBySystem(unlabelled)];
  const random = seededRandom(seed);
  return examples.map((example) => {
    const [has, wanted] = [rated.get(example.system)!, unrated.get(example.system)];
    if (!wanted) return example;
    // One draw for all columns, so that a judge's answers stay together.
    const draw = random.uniform();
    const scores = example.scores?.map((score, position) =>
      draw * has[position]! < wanted[position]! ? score : Number.NaN,
    );
    return { ...example, scores };
  });
}
