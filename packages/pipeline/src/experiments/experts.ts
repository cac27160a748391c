import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { counted, listed } from '@dialometer/core/phrases';
import { type ExpertsExperiment, expertsExperiment } from '@dialometer/ssl/engelbrecht/experiment';
import { interactionFeatures } from '@dialometer/ssl/engelbrecht/features';
import { type Cuts, defaultCuts, LEVELS, levelled } from '@dialometer/ssl/engelbrecht/levels';
import type { RatedCorpus } from '@dialometer/ssl/learner';
import { labelledExamples, otherRatedCorpora } from '../labelling/human-labels.ts';
import { resolveScope, type ScopeOptions } from '../scope.ts';
import type { Workspace } from '../workspace.ts';
import { DEFAULT_SEED, experimentLabels } from './experiment-labels.ts';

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

/** Every expert judges every dialog, and has a row in each table. */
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
  const cases = corpora.flatMap(({ name, scale, examples }) => {
    const cuts = chosenCuts.get(name) ?? defaultCuts(scale);
    return examples.map((example) => ({
      ...levelled(example, cuts),
      source: by === 'corpus' ? name : example.system,
      cuts,
    }));
  });

  const sources = [...groupBy(cases, ({ source }) => source)].map(([name, members]) => ({
    name,
    cuts: members[0]?.cuts as Cuts,
    levels: LEVELS.map((level) => members.filter((member) => member.level === level).length),
  }));
  if (sources.length < 2 || sources.length > MOST_SOURCES) {
    const found = counted(
      sources.length,
      `rated ${by}`,
      by === 'corpus' ? 'rated corpora' : undefined,
    );
    throw new DialometerError(
      'not-ready',
      `A mixture takes 2 to ${MOST_SOURCES} experts, and there is data for ${found}`,
      {
        remedy:
          'Import and validate ratings of another corpus, or name one with several systems in --corpus.',
      },
    );
  }
  return { by, sources, ...expertsExperiment(cases, seed, workspace.reporter) };
}

async function ratedCorpora(
  workspace: Workspace,
  options: ScopeOptions,
  seed: number,
): Promise<RatedCorpus[]> {
  const recipe = { features: interactionFeatures };
  const named = options.corpus !== undefined || options.questionnaire !== undefined;
  const all = named
    ? []
    : await otherRatedCorpora(workspace.db, { corpus: { id: 0, name: '' } }, recipe);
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
    throw new DialometerError(
      'invalid-input',
      `${fair} and ${good} are no cut points for "${name}"`,
      {
        remedy: `Give two rising points inside the scale of ${listed(scales, 'or')}.`,
      },
    );
  }
  return new Map(Object.entries(cuts));
}
