import { advice, option } from '@dialometer/core/advice';
import { groupBy } from '@dialometer/core/collections';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, listed } from '@dialometer/core/phrases';
import { DEFAULT_SEED } from '@dialometer/core/random';
import type { Reporter } from '@dialometer/core/reporter';
import { type ExpertsExperiment, expertsExperiment } from '@dialometer/ssl/engelbrecht/experiment';
import { interactionFeatures } from '@dialometer/ssl/engelbrecht/features';
import { caseOf } from '@dialometer/ssl/engelbrecht/hold-out';
import { type Cuts, defaultCuts, LEVELS } from '@dialometer/ssl/engelbrecht/levels';
import type { RatedCorpus } from '@dialometer/ssl/learner';
import { labelledExamples } from '../labelling/human-labels.ts';
import { otherRatedCorpora } from '../labelling/training-set.ts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { experimentLabels } from './experiment-labels.ts';

export interface ExpertsOptions extends ScopeOptions {
  /** By corpus name: the ratings from which a dialog has level 2 and level 3. */
  readonly cuts?: Readonly<Record<string, Cuts>>;
  readonly seed?: number;
}

export interface ExpertsResult extends ExpertsExperiment {
  /** What each expert is fitted on. */
  readonly by: 'corpus' | 'system';
  /** `levels` counts the dialogs at each of the three. */
  readonly sources: readonly { name: string; cuts: Cuts; levels: number[] }[];
}

/** Every expert predicts every dialog, and has a row in each table. */
const MOST_SOURCES = 30;

/**
 * The experiment of Engelbrecht et al., with an expert for each rated corpus. If one corpus is
 * named, or only one is rated, there is an expert for each of its systems.
 */
export async function compareExperts(
  workspace: Workspace,
  options: ExpertsOptions = {},
): Promise<ExpertsResult> {
  const { seed = DEFAULT_SEED } = options;
  const corpora = await ratedCorpora(workspace, options, seed);
  const by = corpora.length > 1 ? 'corpus' : 'system';
  const chosenCuts = checkCuts(options.cuts ?? {}, corpora);
  const all = corpora.flatMap(({ name: corpus, scale, examples }) => {
    const cuts = chosenCuts.get(corpus) ?? defaultCuts(scale);
    const bySource = groupBy(examples, ({ system }) => (by === 'corpus' ? corpus : system));
    return [...bySource].map(([name, members]) => ({
      name,
      cuts,
      cases: members.map((example) => caseOf(example, cuts, name)),
    }));
  });
  const groups = largest(all, workspace.reporter);
  const sources = groups.map(({ name, cuts, cases }) => ({
    name,
    cuts,
    levels: LEVELS.map((level) => cases.filter((one) => one.level === level).length),
  }));
  if (sources.length < 2) {
    const message =
      'A mixture takes at least 2 experts, and only one system of one corpus is rated';
    throw new DialometerError('not-ready', message, {
      remedy: advice`Import and validate ratings of another corpus, or name one with several systems in ${option('corpus')}.`,
    });
  }
  const cases = groups.flatMap((group) => group.cases);
  return { by, sources, ...expertsExperiment(cases, seed, workspace.reporter) };
}

function largest<Group extends { cases: unknown[] }>(groups: Group[], reporter: Reporter): Group[] {
  if (groups.length <= MOST_SOURCES) return groups;
  reporter.warn(
    `Of ${counted(groups.length, 'possible expert')}, only the ${MOST_SOURCES} with the most labels take part.`,
  );
  return groups.toSorted((a, b) => b.cases.length - a.cases.length).slice(0, MOST_SOURCES);
}

async function ratedCorpora(
  workspace: Workspace,
  options: ScopeOptions,
  seed: number,
): Promise<RatedCorpus[]> {
  const recipe = { features: interactionFeatures };
  const named = options.corpus !== undefined || options.questionnaire !== undefined;
  const all = named ? [] : await otherRatedCorpora(workspace.db, undefined, recipe);
  if (all.length > 1) return all;
  const scope = await resolveScope(workspace, {
    ...options,
    corpus: options.corpus ?? all[0]?.name,
  });
  const human = await experimentLabels(workspace, scope, seed);
  const examples = await labelledExamples(workspace.db, recipe, human);
  return [{ name: scope.corpus.name, scale: human.scale, examples }];
}

function checkCuts(cuts: Readonly<Record<string, Cuts>>, corpora: readonly RatedCorpus[]) {
  for (const [name, [fair, good]] of Object.entries(cuts)) {
    const scale = corpora.find((corpus) => corpus.name === name)?.scale;
    if (scale && scale.min < fair && fair < good && good <= scale.max) continue;
    const scales = corpora.map(({ name, scale }) => `"${name}" (${scale.min} to ${scale.max})`);
    throw invalid(
      `${fair} and ${good} are no cut points for "${name}"`,
      `Give two rising points inside the scale of ${listed(scales, 'or')}.`,
    );
  }
  return new Map(Object.entries(cuts));
}
