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
  type Hearing,
  hearAll,
  type LevelOpinion,
  sourceFolds,
  userFolds,
} from './hold-out.ts';

/** The paper's Table 2, 3 or 4. */
export type ExpertKinds = LevelOpinion['kind'] | 'both';

/** Which experts a row consults. */
type Panel =
  | { readonly experts: 'none' }
  | { readonly experts: 'one'; readonly source: string }
  | { readonly experts: 'pooled' }
  | { readonly experts: 'all' | 'all-and-pooled'; readonly fusion: FusionRule };

export type ExpertsRow = Panel & {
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
  const byUser = hearAll(userFolds(cases, seededRandom(seed)), 'Leaving users out', reporter);
  const bySource = hearAll(sourceFolds(cases), 'Leaving sources out', reporter);
  return { leaveUserOut: tables(byUser, sources), leaveSourceOut: tables(bySource, []) };
}

function tables(hearings: readonly Hearing[], sources: readonly string[]): ExpertsRow[] {
  const mixtures = FUSION_RULES.flatMap((fusion): Panel[] => [
    { experts: 'all', fusion },
    { experts: 'all-and-pooled', fusion },
  ]);
  const singles = sources.map((source): Panel => ({ experts: 'one', source }));
  return [...EXPERT_KINDS, 'both' as const].flatMap((kinds) => {
    const predict = (panel: Panel) => hearings.map((hearing) => levelBy(panel, kinds, hearing));
    const pooledErrors = errorsOf(predict({ experts: 'pooled' }), hearings);
    const panels: Panel[] = [
      { experts: 'none' },
      ...(kinds === 'both' ? [] : singles),
      { experts: 'pooled' },
      ...mixtures,
    ];
    return panels.map((panel) => ({
      kinds,
      ...panel,
      ...score(predict(panel), hearings, pooledErrors),
    }));
  });
}

function levelBy(panel: Panel, kinds: ExpertKinds, { opinions, median }: Hearing): number {
  const consulted = opinions
    .filter(({ kind, source }) => (kinds === 'both' || kind === kinds) && sitsOn(panel, source))
    .map(({ distribution }) => distribution);
  // An expert is also absent when the fold held all of its dialogs.
  if (consulted.length === 0) return median;
  return fuse(consulted, 'fusion' in panel ? panel.fusion : 'equal').level;
}

function sitsOn(panel: Panel, source: string | undefined): boolean {
  switch (panel.experts) {
    case 'none':
      return false;
    case 'one':
      return source === panel.source;
    case 'pooled':
      return source === undefined;
    case 'all':
      return source !== undefined;
    case 'all-and-pooled':
      return true;
  }
}

function score(levels: number[], hearings: readonly Hearing[], pooledErrors: number[]) {
  const correlation = (rows: number[]) =>
    valueOrNull(
      pearson(
        rows.map((row) => levels[row]!),
        rows.map((row) => hearings[row]!.heard.level),
      ),
    );
  const bySource = groupBy(hearings.keys(), (row) => hearings[row]!.heard.source);
  const within = [...bySource.values()].flatMap((rows) => correlation(rows) ?? []);
  const errors = errorsOf(levels, hearings);
  return {
    r: correlation([...hearings.keys()]),
    rWithin: within.length > 0 ? mean(within) : null,
    mae: mean(errors),
    versusPooled: valueOrNull(pairedTTest(errors, pooledErrors)),
  };
}

function errorsOf(levels: readonly number[], hearings: readonly Hearing[]): number[] {
  return levels.map((level, row) => Math.abs(level - hearings[row]!.heard.level));
}
