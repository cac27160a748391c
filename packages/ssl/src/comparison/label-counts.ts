import { advice, option } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, listed } from '@dialometer/core/phrases';
import type { Reporter } from '@dialometer/core/reporter';

/** How many labels the learners get: as counts, or as shares of the labelled dialogs. */
export interface TrainingSizes {
  readonly labels?: readonly number[];
  readonly rates?: readonly number[];
}

/** Li's 0.3%, 1% and 3% of 4,907 dialogs. */
export const DEFAULT_LABEL_COUNTS = [14, 50, 150];

/** One of each class. */
const FEWEST_SHOWN = 2;
const FEWEST_HIDDEN = 10;

/** The sizes as rising counts, without those that leave too little to test on. */
export function labelCounts(sizes: TrainingSizes, good: readonly boolean[], reporter: Reporter) {
  const { rates = [], labels = rates.length > 0 ? [] : DEFAULT_LABEL_COUNTS } = sizes;
  checkSizes(labels, rates);
  const goods = good.filter(Boolean).length;
  const bads = good.length - goods;
  if (Math.min(goods, bads) < 2 || good.length < FEWEST_SHOWN + FEWEST_HIDDEN) {
    throw new DialometerError('not-ready', `${goods} good and ${bads} bad labels are too few`, {
      remedy: `A comparison takes ${FEWEST_SHOWN + FEWEST_HIDDEN}, with two of each. Get more dialogs rated.`,
    });
  }

  const fromRates = rates.map((rate) =>
    Math.max(FEWEST_SHOWN, Math.floor(rate * good.length + 1e-9)),
  );
  const wanted = [...new Set([...labels, ...fromRates])].sort((a, b) => a - b);
  // The second bound keeps a dialog of the rarer class hidden, so that AUC is defined.
  const most =
    good.length - Math.max(FEWEST_HIDDEN, Math.ceil(good.length / Math.min(goods, bads)));
  const tooMany = wanted.filter((count) => count > most).map(String);
  const problem = `Training on ${listed(tooMany, 'or')} of ${counted(good.length, 'label')} leaves too few to test on`;
  if (tooMany.length === wanted.length) {
    const remedy = advice`Give ${option('labels')} of at most ${most}, or get more dialogs rated.`;
    throw invalid(problem, remedy);
  }
  if (tooMany.length > 0) reporter.warn(`${problem}, so that is skipped. The most is ${most}.`);
  return wanted.filter((count) => count <= most);
}

function checkSizes(labels: readonly number[], rates: readonly number[]): void {
  const count = labels.find((value) => !Number.isInteger(value) || value < FEWEST_SHOWN);
  const rate = rates.find((value) => !(value > 0 && value < 1));
  if (count === undefined && rate === undefined) return;
  throw invalid(
    `${count ?? rate} is no size to train on`,
    advice`Give ${option('labels')} as whole numbers from ${FEWEST_SHOWN}, and ${option('rates')} as shares between 0 and 1.`,
  );
}
