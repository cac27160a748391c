import { sumOf } from '@dialometer/core/collections';
import { batchIdsOf } from '@dialometer/store/batches/batches';
import { type Corpus, listCorpora } from '@dialometer/store/corpora';
import { progressBySystem, progressOfModel } from '@dialometer/store/progress';
import { questionnairesOf, targetOf } from '@dialometer/store/questionnaires';
import { fingerprintOf } from '@dialometer/store/runs';
import { batchStatus } from '../batches/status.ts';
import { stalenessOf } from '../freshness/staleness.ts';
import { canLearnTarget } from '../labelling/human-labels.ts';
import type { Scope } from '../scope/scope.ts';
import { readPopulation } from '../scores/read-population.ts';
import { scoredScale } from '../scores/score-question.ts';
import { bySystem, countsOf, inOrder } from '../scores/scorer.ts';
import { lastValidation } from '../validation/stored-validation.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { nextStep, type Recommendation, type Standing } from './next-step.ts';

export interface WorkspaceStatus {
  readonly workspace: string;
  readonly database: 'embedded' | 'server';
  /** One entry for each corpus and each questionnaire that it is rated with. */
  readonly corpora: readonly (Standing & { readonly next: Recommendation })[];
}

/** Where each corpus stands, and the step that takes it further. */
export async function workspaceStatus(workspace: Workspace): Promise<WorkspaceStatus> {
  const { db, directory, databaseUrl } = workspace;
  const corpora = await listCorpora(db);
  const entries = [];
  for (const corpus of corpora) {
    const questionnaires = await questionnairesOf(db, corpus.id);
    const standings =
      questionnaires.length > 0
        ? await Promise.all(
            questionnaires.map((questionnaire) => standingOf(workspace, { corpus, questionnaire })),
          )
        : [await unratedStanding(workspace, corpus)];
    const ambiguous = { corpus: corpora.length > 1, questionnaire: questionnaires.length > 1 };
    entries.push(
      ...standings.map((standing) => ({ ...standing, next: nextStep(standing, ambiguous) })),
    );
  }
  return { workspace: directory, database: databaseUrl ? 'server' : 'embedded', corpora: entries };
}

async function unratedStanding({ db }: Workspace, corpus: Corpus): Promise<Standing> {
  const systems = await progressBySystem(db, corpus.id, null);
  return {
    corpus: corpus.name,
    dialogs: sumOf(systems, ({ dialogs }) => dialogs),
    systems,
    questionnaire: null,
    ratings: 0,
    batches: [],
    validation: null,
    model: null,
    learnable: false,
    undersampled: [],
  };
}

async function standingOf(workspace: Workspace, scope: Scope): Promise<Standing> {
  const { db } = workspace;
  const { corpus, questionnaire } = scope;
  const { id, version, target } = questionnaire;
  const question = targetOf(questionnaire);
  const questionId = question.rowId;
  const { validationStale, modelStale } = await stalenessOf(workspace, scope);
  const validation = await lastValidation(workspace, scope);
  const { sampleFor } = await readPopulation(db, scope, {});
  const counts = inOrder(bySystem((await sampleFor(questionId)).dialogs)).map(([system, own]) => ({
    system,
    ...countsOf(own),
  }));
  // A preference gives its dialogs no label.
  const systems =
    question.type === 'preference'
      ? counts.map(({ system, dialogs, rated }) => ({ system, dialogs, rated }))
      : await progressBySystem(db, corpus.id, questionId);
  const dialogs = sumOf(systems, ({ dialogs }) => dialogs);
  const model = await progressOfModel(db, corpus.id, questionId);
  return {
    corpus: corpus.name,
    dialogs,
    systems,
    questionnaire: { id, version, target },
    ratings: Number((await fingerprintOf(db, 'validation', scope)).ratings),
    batches: await unsettledBatches(workspace, scope),
    validation: validation ? { ...validation.ratings, stale: validationStale } : null,
    model: model
      ? {
          method: model.method,
          stale: validationStale || modelStale,
          newDialogs: dialogs - model.predictions,
        }
      : null,
    learnable: await canLearnTarget(db, scope),
    undersampled: counts
      .filter(({ unreached }) => unreached > 0 && scoredScale(question))
      .map(({ system }) => system),
  };
}

async function unsettledBatches(
  workspace: Workspace,
  { corpus, questionnaire }: Scope,
): Promise<Standing['batches']> {
  const ids = await batchIdsOf(workspace.db, corpus.id, questionnaire.id);
  const statuses = await Promise.all(ids.map((id) => batchStatus(workspace, id)));
  return statuses
    .filter(({ settled }) => !settled)
    .map(({ batch, platform, state, places, spending, rounds }) => ({
      batch,
      platform,
      state,
      rounds,
      places: places.total,
      finished: places.finished,
      paid: spending !== null,
      unpaid: spending?.unpaid.length ?? 0,
    }));
}
