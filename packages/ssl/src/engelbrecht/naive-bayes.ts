import type { FeatureRow } from '../learner.ts';
import { type Gaussian, gaussianFitter, logDensities } from '../numerics/gaussian.ts';
import { sharesFromLogs } from '../numerics/log-odds.ts';
import { applyScaling, fitScaling, type Scaling } from '../numerics/scaling.ts';
import { type Distribution, LEVELS, type LevelledRow } from './levels.ts';

/** A normal distribution of each interaction parameter, for each level. */
export interface NaiveBayes {
  readonly kind: 'naive-bayes';
  readonly scaling: Scaling;
  readonly levels: readonly Gaussian[];
}

export function fitNaiveBayes(rows: readonly LevelledRow[]): NaiveBayes {
  const scaling = fitScaling(rows);
  const fitLevel = gaussianFitter(applyScaling(scaling, rows));
  // Each level gets one more dialog, a blend of them all, so that none is empty.
  const blend = 1 / rows.length;
  const levels = LEVELS.map((level) =>
    fitLevel(new Float64Array(rows.map((row) => blend + Number(row.level === level)))),
  );
  return { kind: 'naive-bayes', scaling, levels };
}

export function predictNaiveBayes(model: NaiveBayes, rows: readonly FeatureRow[]): Distribution[] {
  const scaled = applyScaling(model.scaling, rows);
  const logJoints = model.levels.map((level) => logDensities(level, scaled));
  return rows.map((_, row) => sharesFromLogs(logJoints.map((ofLevel) => ofLevel[row]!)));
}
