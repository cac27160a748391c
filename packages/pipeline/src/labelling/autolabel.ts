import { type Advice, advice, step } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { DEFAULT_SEED } from '@dialometer/core/random';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import type { RunQuality } from '@dialometer/ssl/evaluation/run-quality';
import type { Learner } from '@dialometer/ssl/learner';
import type { MethodSettings } from '@dialometer/ssl/method-settings';
import { countLabels, withoutPrediction } from '@dialometer/store/labelling/models';
import { labelledQuestionnaireNames } from '@dialometer/store/labelling/training-labels';
import { adoptQuestionnaire, questionnairesOf } from '@dialometer/store/questionnaires';
import { latestRun } from '@dialometer/store/runs';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import { resolveScope, type Scope, type ScopeOptions, targetKeyOf } from '../scope/scope.ts';
import { type ShardOptions, withShardRunner } from '../shards/runner.ts';
import { validateIfStale } from '../validation/validate-labels.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { findModel, requireModel } from './current-model.ts';
import { recordLabelling, trainEveryQuestion } from './every-question.ts';
import { featureKey } from './examples.ts';
import { isKnownMethod, learnerOf, ownLearner } from './labeller.ts';
import type { Training } from './train.ts';
import { needsNoOwnLabels } from './training-set.ts';

export interface AutolabelOptions extends ScopeOptions, ShardOptions, Abortable {
  /** A method's name, or a learner of your own. */
  readonly method?: string | Learner;
  readonly settings?: MethodSettings;
  readonly seed?: number;
  /** Label only the dialogs where held-out evidence supports this accuracy. */
  readonly targetAccuracy?: number;
}

export interface QuestionLabels {
  readonly question: string;
  readonly run: number;
  /** How many dialogs have a label from each source, and how many the model left for people. */
  readonly labels: { readonly human: number; readonly model: number; readonly abstained: number };
  readonly quality: RunQuality;
}

/** Its top level is the target question's. */
export interface AutolabelResult extends QuestionLabels {
  readonly corpus: string;
  readonly method: string;
  readonly dialogs: number;
  /** Every question that has a model. */
  readonly questions: readonly QuestionLabels[];
}

/**
 * Learns each question that has a scale from its human labels, and labels every other dialog. A
 * question that cannot be learnt gets a warning or, as the target, an error once the rest are done.
 */
export async function autolabel(
  opened: Workspace,
  options: AutolabelOptions = {},
): Promise<AutolabelResult> {
  const workspace = abortable(opened, options);
  const { method = defaultLearner.name, settings = {}, seed = DEFAULT_SEED } = options;
  const learner =
    typeof method === 'string'
      ? learnerOf({ method, settings }, workspace.extensions)
      : ownLearner(method);
  if (needsNoOwnLabels(learner)) await borrowQuestionnaire(workspace, options);
  const scope = await resolveScope(workspace, options);
  await validateIfStale(workspace, scope);

  const training = { method: learner.name, settings, targetAccuracy: options.targetAccuracy };
  const plan = { learner, training, seed, threads: options.threads };
  const labelling = await trainEveryQuestion(workspace, scope, plan);
  if (labelling.models.size > 0 && !(await recordLabelling(workspace, scope, labelling))) {
    throw new DialometerError(
      'conflict',
      'A newer labelling finished first and replaced this one',
      {
        remedy: 'Use its labels, or run this again.',
      },
    );
  }
  for (const [question, error] of labelling.failures) {
    const { id } = question;
    if (id === scope.questionnaire.target) throw error;
    const { human } = await countLabels(workspace.db, targetKeyOf(scope, question));
    if (human > 0) workspace.reporter.warn(`The question "${id}" gets no model. ${error.message}.`);
  }
  return summarise(workspace, scope);
}

/**
 * With the last run's settings, or else the defaults. Too few labels are no failure here. Where the
 * learner is missing, it leaves the models as they are and says what to do.
 */
export async function labelAgain(
  workspace: Workspace,
  scope: Scope,
  { threads }: ShardOptions,
): Promise<Advice | undefined> {
  const { db, extensions } = workspace;
  const last = await latestRun(db, scope, 'training', 'labelling');
  const training = (last?.settings ?? { method: defaultLearner.name, settings: {} }) as Training;
  if (!isKnownMethod(training.method, extensions)) {
    // The scores stay honest, since they are corrected for the errors of any model.
    return advice`The model is out of date, and its learner "${training.method}" is not loaded. Name its module under "extensions" in the settings, or train another with ${step('autolabel')}.`;
  }
  const learner = learnerOf(training, extensions);
  const plan = { learner, training, seed: last?.seed ?? DEFAULT_SEED, threads };
  await recordLabelling(workspace, scope, await trainEveryQuestion(workspace, scope, plan));
  return undefined;
}

/** Labels dialogs that were imported after the models were trained. Only an upgrade makes it train again. */
export async function labelNewDialogs(
  opened: Workspace,
  options: ScopeOptions & ShardOptions & Abortable & { readonly learner?: Learner } = {},
): Promise<AutolabelResult & { readonly added: number }> {
  const workspace = abortable(opened, options);
  const scope = await resolveScope(workspace, options);
  const { labeller } = await requireModel(workspace, scope);
  const choice = { method: labeller.method, settings: labeller.settings };
  const learner = options.learner ?? learnerOf(choice, workspace.extensions);
  const runIds = (await modelsOf(workspace, scope)).map(({ runId }) => runId);
  const added = (await withoutPrediction(workspace.db, scope.corpus.id, runIds)).length;
  if (featureKey(learner.features) !== labeller.featureSet) {
    workspace.reporter.warn(
      'The stored model has the features of another release, so it is trained again.',
    );
    const last = await latestRun(workspace.db, scope, 'training', 'labelling');
    const again = { ...(last?.settings as Training), seed: last?.seed ?? DEFAULT_SEED };
    const method = options.learner ?? labeller.method;
    return { ...(await autolabel(opened, { ...options, ...again, method })), added };
  }
  const workload = { choice, learner, dialogs: added, threads: options.threads };
  await withShardRunner(workspace, workload, (shards) => shards.label(scope.corpus.id, runIds));
  return { ...(await summarise(workspace, scope)), added };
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

async function modelsOf(workspace: Workspace, scope: Scope) {
  const models = scope.questionnaire.questions.map(async (question) => {
    const model = await findModel(workspace, scope, question);
    return model ? [{ ...model, question }] : [];
  });
  return (await Promise.all(models)).flat();
}

async function summarise(workspace: Workspace, scope: Scope): Promise<AutolabelResult> {
  const { corpus, questionnaire } = scope;
  const { method } = (await requireModel(workspace, scope)).labeller;
  const questions: QuestionLabels[] = [];
  for (const { question, runId: run, quality } of await modelsOf(workspace, scope)) {
    const labels = await countLabels(workspace.db, targetKeyOf(scope, question));
    questions.push({ question: question.id, run, labels, quality });
  }
  const target = questions.find(
    ({ question }) => question === questionnaire.target,
  ) as QuestionLabels;
  const dialogs = sumOf(Object.values(target.labels), (count) => count);
  return { corpus: corpus.name, method, dialogs, ...target, questions };
}
