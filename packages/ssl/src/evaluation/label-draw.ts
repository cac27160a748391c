import type { Random } from '@dialometer/core/random';
import { clamp } from '@dialometer/stats/arithmetic';
import type { Example, LabelledExample } from '../learner.ts';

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
  const { values, tokens, system, user, scores } = example;
  return { values, tokens, system, user, scores };
}
