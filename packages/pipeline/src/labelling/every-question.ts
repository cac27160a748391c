// A labelling: one model for each question that can be learnt, and one pass over the dialogs.

import { isDeepStrictEqual } from 'node:util';
import { DialometerError } from '@dialometer/core/error';
import { vacuum } from '@dialometer/store/bulk';
import { withLock } from '@dialometer/store/database';
import { dropModels, finishModel, wantedModel } from '@dialometer/store/labelling/models';
import { type StoredQuestion, targetOf } from '@dialometer/store/questionnaires';
import { fingerprintOf, insertRun, latestRun } from '@dialometer/store/runs';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import { type ShardOptions, withShardRunner } from '../shards/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { learnableScale } from './human-labels.ts';
import { usesOtherCorpora } from './labeller.ts';
import { type TrainingPlan, train } from './train.ts';
import { trainingSets } from './training-set.ts';

interface LabellingPlan extends Omit<TrainingPlan, 'fingerprint'>, ShardOptions {
  readonly seed: number;
}

export interface Labelling extends TrainingPlan, LabellingPlan {
  readonly models: ReadonlyMap<StoredQuestion, number>;
  /** Why a question cannot be learnt. */
  readonly failures: ReadonlyMap<StoredQuestion, DialometerError>;
}

/** Stores the models and their predictions. Nothing reads them before `recordLabelling`. */
export async function trainEveryQuestion(
  workspace: Workspace,
  scope: Scope,
  plan: LabellingPlan,
): Promise<Labelling> {
  const { db, reporter } = workspace;
  const { learner, training, seed, threads } = plan;
  const target = targetOf(scope.questionnaire);
  const questions = scope.questionnaire.questions.filter(
    (question) => question === target || learnableScale(question),
  );
  // First, so that whatever arrives meanwhile makes the labelling stale.
  const inputs = await fingerprintOf(db, 'labelling', scope);
  const { otherCorpora: _, ...ownInputs } = inputs;
  const fingerprint = usesOtherCorpora(learner) ? inputs : ownInputs;
  const models = new Map<StoredQuestion, number>();
  const failures = new Map<StoredQuestion, DialometerError>();

  const workload = { choice: training, learner, dialogs: Number(inputs.dialogs), threads };
  await withShardRunner(workspace, workload, async (shards) => {
    const setOf = await trainingSets(workspace, scope, learner, seed, shards);
    for (const [done, question] of questions.entries()) {
      reporter.progress('Training', done, questions.length);
      try {
        const set = await setOf(question);
        models.set(question, await train(db, scope, question, { ...plan, fingerprint }, set));
      } catch (error) {
        const isUnlearnable =
          error instanceof DialometerError &&
          (error.code === 'not-ready' || !learnableScale(question));
        if (!isUnlearnable) throw error;
        failures.set(question, error);
      }
    }
    if (models.size > 0) await shards.label(scope.corpus.id, [...models.values()]);
  });
  return { ...plan, fingerprint, models, failures };
}

/**
 * Makes all of its models current at once, and withdraws those of the questions that failed. False
 * if a newer labelling has finished first.
 */
export async function recordLabelling(
  { db }: Workspace,
  scope: Scope,
  { models, failures, fingerprint: inputs, training: settings, seed }: Labelling,
): Promise<boolean> {
  const result = { runs: [...models.values()] };
  const isCurrent = await withLock(db, `labelling ${scope.corpus.id}`, async (db) => {
    const last = await latestRun(db, scope, 'training', 'labelling');
    if (isDeepStrictEqual([last?.inputs, last?.result], [inputs, result])) return true;
    for (const runId of models.values()) if (!(await wantedModel(db, runId))) return false;
    for (const [question, runId] of models)
      await finishModel(db, targetKeyOf(scope, question), runId);
    for (const question of failures.keys()) await dropModels(db, targetKeyOf(scope, question));
    await insertRun(db, scope, { kind: 'labelling', settings, seed, inputs, result });
    return true;
  });
  // Without figures on the two small tables, the planner takes a model to have few predictions.
  await vacuum(db, 'predictions', 'models', 'humanLabels');
  return isCurrent;
}
