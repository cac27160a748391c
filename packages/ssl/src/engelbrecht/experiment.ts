import { groupBy } from '@dialometer/core/collections';
import { seededRandom } from '@dialometer/core/random';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import { valueOrNull } from '@dialometer/core/statistic';
import { mean } from '@dialometer/stats/mean';
import { pearson } from '@dialometer/stats/pearson';
import { pairedTTest, type TTest } from '@dialometer/stats/t-test';
import { EXPERT_KINDS, FUSION_RULES } from '../method-settings.ts';
import { type FusionRule, fuse } from './fusion.ts';
import {
  type Case,
  type HeldOutCase,
  type LevelOpinion,
  predictHeldOut,
  sourceFolds,
  userFolds,
} from './hold-out.ts';

/** The paper's Table 2, 3 or 4. */
export type ExpertKinds = LevelOpinion['kind'] | 'both';

/** Which experts a row consults. */
type Ensemble =
  | { readonly experts: 'none' }
  | { readonly experts: 'one'; readonly source: string }
  | { readonly experts: 'pooled' }
  | { readonly experts: 'all' | 'all-and-pooled'; readonly fusion: FusionRule };

export type ExpertsRow = Ensemble & {
  readonly kinds: ExpertKinds;
  readonly r: number | null;
  /** The mean of r within each source, which gives no credit for telling the sources apart. */
  readonly rWithin: number | null;
  readonly mae: number;
  /** Absolute errors against those of the table's pooled row: a negative difference is better. */
  readonly versusPooled: TTest | null;
};

export interface ExpertsExperiment {
  readonly leaveUserOut: readonly ExpertsRow[];
  /** No expert has seen anything of the source that a dialog comes from. */
  readonly leaveSourceOut: readonly ExpertsRow[];
}

/** Engelbrecht et al., section 4, on cases from at least two sources. */
export function expertsExperiment(
  cases: readonly Case[],
  seed: number,
  reporter: Reporter = silentReporter,
): ExpertsExperiment {
  const sources = [...new Set(cases.map(({ source }) => source))];
  const byUser = predictHeldOut(
    userFolds(cases, seededRandom(seed)),
    'Leaving users out',
    reporter,
  );
  const bySource = predictHeldOut(sourceFolds(cases), 'Leaving sources out', reporter);
  return { leaveUserOut: tables(byUser, sources), leaveSourceOut: tables(bySource, []) };
}

function tables(heldOut: readonly HeldOutCase[], sources: readonly string[]): ExpertsRow[] {
  const mixtures = FUSION_RULES.flatMap((fusion): Ensemble[] => [
    { experts: 'all', fusion },
    { experts: 'all-and-pooled', fusion },
  ]);
  const singles = sources.map((source): Ensemble => ({ experts: 'one', source }));
  return [...EXPERT_KINDS, 'both' as const].flatMap((kinds) => {
    const predict = (ensemble: Ensemble) => heldOut.map((one) => levelBy(ensemble, kinds, one));
    const pooledErrors = errorsOf(predict({ experts: 'pooled' }), heldOut);
    const ensembles: Ensemble[] = [
      { experts: 'none' },
      ...(kinds === 'both' ? [] : singles),
      { experts: 'pooled' },
      ...mixtures,
    ];
    return ensembles.map((ensemble) => ({
      kinds,
      ...ensemble,
      ...errorFigures(predict(ensemble), heldOut, pooledErrors),
    }));
  });
}

function levelBy(
  ensemble: Ensemble,
  kinds: ExpertKinds,
  { opinions, median }: HeldOutCase,
): number {
  const consulted = opinions
    .filter(
      ({ kind, source }) => (kinds === 'both' || kind === kinds) && includes(ensemble, source),
    )
    .map(({ distribution }) => distribution);
  // An expert is also absent when the fold held all of its dialogs.
  if (consulted.length === 0) return median;
  return fuse(consulted, 'fusion' in ensemble ? ensemble.fusion : 'equal').level;
}

function includes(ensemble: Ensemble, source: string | undefined): boolean {
  switch (ensemble.experts) {
    case 'none':
      return false;
    case 'one':
      return source === ensemble.source;
    case 'pooled':
      return source === undefined;
    case 'all':
      return source !== undefined;
    case 'all-and-pooled':
      return true;
  }
}

function errorFigures(levels: number[], heldOut: readonly HeldOutCase[], pooledErrors: number[]) {
  const correlation = (rows: number[]) =>
    valueOrNull(
      pearson(
        rows.map((row) => levels[row]!),
        rows.map((row) => heldOut[row]!.actual.level),
      ),
    );
  const bySource = groupBy(heldOut.keys(), (row) => heldOut[row]!.actual.source);
  const within = [...bySource.values()].flatMap((rows) => correlation(rows) ?? []);
  const errors = errorsOf(levels, heldOut);
  return {
    r: correlation([...heldOut.keys()]),
    rWithin: within.length > 0 ? mean(within) : null,
    mae: mean(errors),
    versusPooled: valueOrNull(pairedTTest(errors, pooledErrors)),
  };
}

function errorsOf(levels: readonly number[], heldOut: readonly HeldOutCase[]): number[] {
  return levels.map((level, row) => Math.abs(level - heldOut[row]!.actual.level));
}
