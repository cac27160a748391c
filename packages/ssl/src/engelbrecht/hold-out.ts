import { groupBy } from '@dialometer/core/collections';
import type { Random } from '@dialometer/core/random';
import type { Reporter } from '@dialometer/core/reporter';
import { clamp } from '@dialometer/stats/arithmetic';
import type { LabelledExample } from '../learner.ts';
import { EXPERT_KINDS } from '../method-settings.ts';
import { fitLevelExpert, type LevelExpert, predictLevels } from './expert.ts';
import { type Cuts, type Distribution, type LevelledRow, levelled } from './levels.ts';

/** A dialog, with the corpus or system whose expert it trains. */
export interface Case extends LevelledRow {
  readonly source: string;
  readonly user?: string;
}

export function caseOf(example: LabelledExample, cuts: Cuts, source: string): Case {
  return { source, user: example.user, ...levelled(example, cuts) };
}

/** What one expert says of a case. The pooled expert has no source. */
export interface LevelOpinion {
  readonly kind: LevelExpert['kind'];
  readonly source: string | undefined;
  readonly distribution: Distribution;
}

/** A case, with the predictions of experts that were fitted without it. */
export interface HeldOutCase {
  readonly actual: Case;
  readonly opinions: readonly LevelOpinion[];
  /** The guess that needs no model: the median level of the cases that the experts saw. */
  readonly median: number;
}

const FOLDS_WITHOUT_USERS = 10;
/** Every fold fits the pooled experts again, so beyond these users share folds. */
const MOST = { folds: 600, casesRead: 4_000_000 };

/** One fold for each user, across all sources. Dialogs of unknown users are dealt into ten more. */
export function userFolds(cases: readonly Case[], random: Random): Case[][] {
  const byUser = groupBy(cases, ({ user }) => user);
  const anonymous = (byUser.get(undefined) ?? []).map((one) => [one]);
  byUser.delete(undefined);
  const most = clamp(Math.floor(MOST.casesRead / cases.length), FOLDS_WITHOUT_USERS, MOST.folds);
  const deal = (groups: Case[][], folds: number) =>
    [...groupBy(random.shuffle(groups).entries(), ([index]) => index % folds).values()].map(
      (fold) => fold.flatMap(([, group]) => group),
    );
  const folds = [...deal([...byUser.values()], most), ...deal(anonymous, FOLDS_WITHOUT_USERS)];
  // One user who made every dialog cannot be left out.
  if (folds.length > 1) return folds;
  const singly = cases.map((one) => [one]);
  return deal(singly, FOLDS_WITHOUT_USERS);
}

export function sourceFolds(cases: readonly Case[]): Case[][] {
  return [...groupBy(cases, ({ source }) => source).values()];
}

/** Leaves out each fold in turn. There must be at least two. */
export function predictHeldOut(
  folds: readonly Case[][],
  activity: string,
  reporter: Reporter,
): HeldOutCase[] {
  const bySource = groupBy(folds.flat(), ({ source }) => source);
  const intact = new Map([...bySource].map(([source, cases]) => [source, fitBothKinds(cases)]));

  return folds.flatMap((fold, index) => {
    const hidden = new Set(fold);
    const touched = new Set(fold.map(({ source }) => source));
    const ensemble = new Map<string | undefined, LevelExpert[]>();
    let seen: Case[] = [];
    for (const [source, all] of bySource) {
      const cases = touched.has(source) ? all.filter((one) => !hidden.has(one)) : all;
      seen = seen.concat(cases);
      if (cases.length === 0) continue;
      ensemble.set(source, cases === all ? intact.get(source)! : fitBothKinds(cases));
    }
    ensemble.set(undefined, fitBothKinds(seen));

    const said = [...ensemble].flatMap(([source, experts]) =>
      experts.map((expert) => ({ kind: expert.kind, source, onFold: predictLevels(expert, fold) })),
    );
    const median = new Uint8Array(seen.map(({ level }) => level)).sort()[seen.length >> 1]!;
    reporter.progress(activity, index + 1, folds.length);
    return fold.map((actual, row) => ({
      actual,
      median,
      opinions: said.map(({ kind, source, onFold }) => ({
        kind,
        source,
        distribution: onFold[row]!,
      })),
    }));
  });
}

function fitBothKinds(cases: readonly Case[]): LevelExpert[] {
  return EXPERT_KINDS.map((kind) => fitLevelExpert(kind, cases));
}
