import { DialometerError, invalid } from '@dialometer/core/error';
import { DEFAULT_SEED } from '@dialometer/core/random';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import type { Learner } from '@dialometer/ssl/learner';
import type { MethodSettings } from '@dialometer/ssl/method-settings';
import { vacuum } from '@dialometer/store/bulk';
import { countLabels, finishModel, withoutPrediction } from '@dialometer/store/labelling/models';
import { labelledQuestionnaireNames } from '@dialometer/store/labelling/training-labels';
import { adoptQuestionnaire, questionnairesOf } from '@dialometer/store/questionnaires';
import type { TargetKey } from '@dialometer/store/target-key';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { resolveScope, type Scope, type ScopeOptions, targetKeyOf } from '../scope/scope.ts';
import { type ShardOptions, withShardRunner } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { requireModel, usableLearner } from './current-model.ts';
import { builtInMethodOf, learnerOf } from './labeller.ts';
import { train } from './train.ts';
import { loadTrainingSet, needsNoOwnLabels } from './training-set.ts';

export interface AutolabelOptions extends ScopeOptions, ShardOptions {
  /** A method's name, or a learner of your own. */
  readonly method?: string | Learner;
  readonly settings?: MethodSettings;
  readonly seed?: number;
  /** Label only the dialogs where held-out evidence supports this accuracy. */
  readonly targetAccuracy?: number;
}

export interface AutolabelResult {
  readonly corpus: string;
  readonly question: string;
  readonly method: string;
  readonly run: number;
  readonly dialogs: number;
  /** How many dialogs have a label from each source, and how many the model left for people. */
  readonly labels: { readonly human: number; readonly model: number; readonly abstained: number };
  readonly quality: RunQuality;
}

/** Learns from the human labels, and labels every other dialog of the corpus. */
export async function autolabel(
  workspace: Workspace,
  options: AutolabelOptions = {},
): Promise<AutolabelResult> {
  const {
    method = defaultLearner.name,
    settings = {},
    seed = DEFAULT_SEED,
    targetAccuracy,
  } = options;
  const choice = {
    method: typeof method === 'string' ? method : method.name,
    settings,
  };
  const learner = typeof method === 'string' ? learnerOf(choice) : ownLearner(method);
  if (needsNoOwnLabels(learner)) await borrowQuestionnaire(workspace, options);
  const scope = await resolveScope(workspace, options);
  const target = targetKeyOf(scope);

  const { dialogs } = await countLabels(workspace.db, target);
  await withShardRunner(
    workspace,
    { choice, learner, dialogs, threads: options.threads },
    async (shards) => {
      const set = await loadTrainingSet(workspace, scope, learner, seed, shards);
      const runId = await train(workspace.db, scope, learner, { ...choice, targetAccuracy }, set);
      await shards.label(runId, () => withoutPrediction(workspace.db, target.corpusId, runId));
      await finish(workspace, target, runId);
    },
  );
  return summarise(workspace, scope);
}

/** Labels dialogs that were imported after the current model was trained, without training again. */
export async function labelNewDialogs(
  workspace: Workspace,
  options: ScopeOptions & ShardOptions & { readonly learner?: Learner } = {},
): Promise<AutolabelResult & { readonly added: number }> {
  const scope = await resolveScope(workspace, options);
  const { runId, labeller } = await requireModel(workspace, scope);
  const learner = usableLearner(labeller, options.learner);
  const pending = () => withoutPrediction(workspace.db, scope.corpus.id, runId);
  const added = (await pending()).length;
  const choice = { method: labeller.method, settings: labeller.settings };
  const workload = { choice, learner, dialogs: added, threads: options.threads };
  await withShardRunner(workspace, workload, (shards) => shards.label(runId, pending));
  return { ...(await summarise(workspace, scope)), added };
}

/** Threads and later runs make a learner from its name, so the names of ours are taken. */
function ownLearner(learner: Learner): Learner {
  if (!builtInMethodOf(learner)) return learner;
  throw invalid(
    `"${learner.name}" is the name of a built-in method`,
    'Pass that name as the method, with its settings, or give your learner another name.',
  );
}

/**
 * Experts from other corpora can label a corpus without ratings. It takes the questionnaire that
 * the user names or, failing that, the only one that those corpora were rated with.
 */
async function borrowQuestionnaire(workspace: Workspace, options: ScopeOptions): Promise<void> {
  const { db } = workspace;
  const corpus = await resolveCorpus(workspace, options.corpus);
  const [only, ...others] = await labelledQuestionnaireNames(db);
  const given = options.questionnaire ?? (others.length === 0 ? only : undefined);
  if (only && given && (await questionnairesOf(db, corpus.id)).length === 0) {
    await adoptQuestionnaire(db, corpus.id, await loadQuestionnaire(workspace, corpus, given));
  }
}

async function finish({ db }: Workspace, target: TargetKey, runId: number): Promise<void> {
  if (!(await finishModel(db, target, runId))) {
    throw new DialometerError(
      'conflict',
      'A newer ssl:autolabel finished first and replaced this one',
      {
        remedy: 'Use its labels, or run this command again.',
      },
    );
  }
  await vacuum(db, 'predictions');
}

async function summarise(workspace: Workspace, scope: Scope): Promise<AutolabelResult> {
  const { runId, labeller, quality } = await requireModel(workspace, scope);
  const { dialogs, human, model } = await countLabels(workspace.db, targetKeyOf(scope));
  return {
    corpus: scope.corpus.name,
    question: scope.questionnaire.target,
    method: labeller.method,
    run: runId,
    dialogs,
    labels: { human, model, abstained: dialogs - human - model },
    quality,
  };
}
