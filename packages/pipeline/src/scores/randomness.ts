// Imported ratings are only assumed to be a random sample. Whatever is known of all dialogs can
// show that they are not.

import { quoted } from '@dialometer/core/phrases';
import { binnedBy, goodnessOfFit, pValueOf } from '@dialometer/stats/estimates/goodness-of-fit';
import { mean, standardDeviation } from '@dialometer/stats/mean';
import type { Population, ScoredDialog } from './population.ts';

/** Dialogs that were equally likely to be drawn. */
export interface Stratum {
  readonly dialogs: readonly ScoredDialog[];
  /** It was cut out of a larger one, whose sample did not speak for all of it. */
  readonly isSplit: boolean;
  /** Its rated dialogs count, drawn or not. */
  readonly isAllTaken?: boolean;
  /** No draw could have taken its dialogs. */
  readonly isUnreached?: boolean;
}

interface Covariate {
  readonly name: string;
  of(dialog: ScoredDialog): number;
}

/** For each covariate, and so about one in a thousand for all together. */
const FALSE_ALARM = 0.0002;
/** Between the mean predictions of a sample and of all: in standard errors, and as a share. */
const LEAST_SHIFT = { errors: 3.5, share: 0.05 };

export function isDrawn({ drawnBy }: ScoredDialog): boolean {
  return drawnBy !== null;
}

const isImported = ({ drawnBy }: ScoredDialog) => drawnBy === 'import';

/** Splits the strata whose sample is uneven, so that it stands only for dialogs like its own. */
export function checkRandomness(strata: readonly Stratum[], population: Population) {
  const isAssumed = ({ dialogs }: Stratum) => dialogs.some(isImported) && !dialogs.every(isDrawn);
  const unevenIn: string[] = [];
  let checked = strata;
  if (!strata.some(isAssumed)) return { strata, unevenIn };

  const sampleSizes = new Map<Stratum, number>();
  for (const covariate of [...covariatesOf(population), PREDICTION]) {
    const tests = checked.filter(isAssumed).map((stratum) => {
      const drawn = sampleSizes.get(stratum) ?? stratum.dialogs.filter(isDrawn).length;
      sampleSizes.set(stratum, drawn);
      const bins = binnedBy(stratum.dialogs, drawn, covariate.of);
      return { stratum, bins, ...goodnessOfFit(bins, isDrawn) };
    });
    const failsTogether = pValueOf(...tests) < FALSE_ALARM;
    const failed = tests.filter(
      (test) =>
        (failsTogether || pValueOf(test) < FALSE_ALARM / tests.length) &&
        (covariate !== PREDICTION || isShifted(test.stratum.dialogs)),
    );
    if (failed.length > 0) unevenIn.push(covariate.name);
    const binsOf = new Map(failed.map(({ stratum, bins }) => [stratum, bins]));
    checked = checked.flatMap((stratum): Stratum | Stratum[] => {
      const bins = binsOf.get(stratum);
      if (!bins) return stratum;
      const { dialogs } = stratum;
      // Ratings that follow quality itself are random within no bin. And beside a draw of our own,
      // nothing need be assumed.
      const standsAlone =
        covariate === PREDICTION || dialogs.some(({ drawnBy }) => drawnBy === 'us');
      const parts = standsAlone
        ? [dialogs.filter(isImported), dialogs.filter((dialog) => !isImported(dialog))]
        : bins;
      return parts.map((dialogs) => ({ dialogs, isSplit: true }));
    });
  }
  return { strata: checked, unevenIn };
}

/** Out-of-fold predictions are always a little unlike the others, but have the same mean. */
function isShifted(dialogs: readonly ScoredDialog[]): boolean {
  const [all, sample] = [dialogs.map(PREDICTION.of), dialogs.filter(isDrawn).map(PREDICTION.of)];
  const error = standardDeviation(all) / Math.sqrt(sample.length);
  return (
    Math.abs(mean(sample) - mean(all)) > Math.max(LEAST_SHIFT.errors * error, LEAST_SHIFT.share)
  );
}

const PREDICTION: Covariate = {
  name: 'how good the model thinks them',
  of: ({ pGood }) => pGood ?? 0,
};

export const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Metadata comes first, as its values give the sharpest borders. */
function covariatesOf({ meta, starts, turns }: Population): Covariate[] {
  const fields = Array.from(meta, ([field, values]): Covariate => {
    const sorted = [...new Set(values)].sort((a, b) => byName(a ?? '', b ?? ''));
    const ranks = new Map(sorted.map((value, rank) => [value, rank]));
    return {
      name: `their ${quoted(field)}`,
      of: ({ index }) => ranks.get(values[index] ?? null) as number,
    };
  });
  return [
    ...fields,
    { name: 'their time', of: ({ index }) => starts[index] ?? 0 },
    { name: 'their place in the logs', of: ({ index }) => index },
    { name: 'their length', of: ({ index }) => turns[index] as number },
  ];
}
