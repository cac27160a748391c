// What a run of a judge would ask, and what that would cost. Nothing is written here.

import { advice, option } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { JudgedItem } from '@dialometer/core/judgement';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { boundedSample, DEFAULT_SEED } from '@dialometer/core/random';
import type { Corpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import {
  dialogsToJudge,
  judgesOf,
  ratedExamples,
  type Selection,
} from '@dialometer/store/judging/judges';
import { pairsToJudge } from '@dialometer/store/judging/pairs';
import { lacksPartners } from '../draws/pairs.ts';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { resolveScope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Endpoint } from './endpoint.ts';
import { DEFAULT_CONCURRENCY, DEFAULT_JUDGE_SAMPLE } from './limits.ts';
import { comparesPairs, questionsForJudge } from './prompt.ts';
import { costOf, digestOf, requestsTo, type Tokens } from './requests.ts';

export interface JudgeSettings extends ScopeOptions {
  readonly model: string;
  /** How many dialogs to draw at random. Those that people rated come on top. */
  readonly sample?: number;
  /** What the judge should know, beyond the questionnaire. */
  readonly guidance?: string;
  /** The ids of rated dialogs to show it. They then count in neither audit nor scores. */
  readonly examples?: readonly string[];
  /** Of a reply, with any reasoning. */
  readonly maxTokens?: number;
  readonly concurrency?: number;
  /** Dollars for a million tokens. */
  readonly price?: Tokens;
  /** The most that this version of the judge may cost, over all its runs. */
  readonly budgetCents?: number;
}

export interface JudgePlan {
  readonly corpus: string;
  readonly questionnaire: string;
  readonly endpoint: string;
  readonly model: string;
  /** Null for a judge that has not been run. */
  readonly version: number | null;
  /** `pair` where it compares: every count is then of calls, two for each pair. */
  readonly about: 'dialog' | 'pair';
  /** How many it has yet to be asked about. */
  readonly dialogs: number;
  readonly estimatedTokens: Tokens;
  /** In dollars. All three are null without a price. */
  readonly estimatedCost: number | null;
  readonly spentBefore: number | null;
  readonly budget: number | null;
}

/** The tokens are estimated from a sample of this size. */
const MEASURED_DIALOGS = 100;
/** The estimate leaves out reasoning, and the dialogs of later runs. */
const BUDGET_OVER_ESTIMATE = 2;

export async function planJudging(
  workspace: Workspace,
  { corpus, questionnaire }: { corpus: Corpus; questionnaire: Questionnaire },
  endpoint: Endpoint,
  settings: JudgeSettings,
) {
  const { db } = workspace;
  const { price, budgetCents, sample = DEFAULT_JUDGE_SAMPLE } = settings;
  checkTerms(endpoint, settings);
  checkQuestions(workspace, questionnaire, settings);
  const definition = {
    provider: endpoint.provider,
    model: settings.model.trim(),
    guidance: settings.guidance?.replaceAll('\r\n', '\n').trim() || null,
    maxTokens: settings.maxTokens ?? null,
  };
  const examples = await examplesFor(workspace, settings);
  const judge = {
    ...definition,
    corpusId: corpus.id,
    digest: digestOf(definition, questionnaire, examples),
    sample,
    concurrency: settings.concurrency ?? DEFAULT_CONCURRENCY,
    inputPrice: price?.input ?? 0,
    outputPrice: price?.output ?? 0,
  };
  const versions = await judgesOf(db, corpus.id, questionnaire.id);
  const known = versions.find(({ digest }) => digest === judge.digest);
  const { ids } = await itemsToJudge(db, questionnaire, {
    corpusId: corpus.id,
    sample,
    judgeId: known?.id,
    examples: examples.map(({ dialogId }) => dialogId),
  });

  if (comparesPairs(questionnaire) && !known && ids.length === 0) {
    throw lacksPartners('There is no pair of dialogs to judge');
  }

  const requests = await requestsTo(workspace, judge, questionnaire, examples);
  const measured = await requests.about(boundedSample(ids, MEASURED_DIALOGS, DEFAULT_SEED));
  const totalOf = (kind: keyof Tokens) =>
    Math.round((sumOf(measured, ({ likely }) => likely[kind]) * ids.length) / measured.length) || 0;
  const estimatedTokens = { input: totalOf('input'), output: totalOf('output') };
  const estimatedCost = costOf(judge, estimatedTokens);
  const spent = known?.spent ?? 0;
  // The last call still has to find room for the most that it could cost.
  const largestReserve = Math.max(0, ...measured.map(({ most }) => costOf(judge, most)));
  const defaultCents = Math.ceil(
    100 * (spent + BUDGET_OVER_ESTIMATE * estimatedCost + largestReserve),
  );
  const budget = price ? (budgetCents ?? defaultCents) / 100 : null;
  const plan: JudgePlan = {
    corpus: corpus.name,
    questionnaire: questionnaire.id,
    endpoint: endpoint.url,
    model: judge.model,
    version: known?.version ?? null,
    about: comparesPairs(questionnaire) ? 'pair' : 'dialog',
    dialogs: ids.length,
    estimatedTokens,
    estimatedCost: price ? estimatedCost : null,
    spentBefore: price ? spent : null,
    budget,
  };
  return { plan, judge: { ...judge, budget }, examples };
}

export function itemsToJudge(
  db: Database,
  questionnaire: Questionnaire,
  selection: Omit<Selection, 'questionnaire'>,
): Promise<{ ids: JudgedItem[]; lastId: number }> {
  const select = comparesPairs(questionnaire) ? pairsToJudge : dialogsToJudge;
  return select(db, { ...selection, questionnaire: questionnaire.id });
}

function checkQuestions(
  { reporter }: Workspace,
  questionnaire: Questionnaire,
  settings: JudgeSettings,
) {
  const compares = comparesPairs(questionnaire);
  if (compares && settings.examples?.length) {
    throw invalid(
      'A judge of pairs takes no examples',
      advice`Give ${option('guidance')} in their place.`,
    );
  }
  const asked = questionsForJudge(questionnaire).map(({ id }) => id);
  const skipped = questionnaire.questions.filter(
    ({ id, type }) => type !== 'text' && !asked.includes(id),
  );
  if (skipped.length === 0) return;
  const names = listed(
    skipped.map(({ id }) => quoted(id)),
    'or',
  );
  const cause = `With this target, the judge ${compares ? 'compares pairs' : 'rates whole dialogs'}, so it does not answer ${names}`;
  if (asked.length === 0)
    throw invalid(cause, 'Add a question about whole dialogs, or make a preference the target.');
  reporter.warn(`${cause}.`);
}

function checkTerms({ isLocal }: Endpoint, settings: JudgeSettings): void {
  const { model, price, budgetCents, sample = 0, concurrency = 1, maxTokens = 1 } = settings;
  if (!model?.trim()) throw invalid('No model is named', advice`Give ${option('model')}.`);
  const amounts = [price?.input ?? 0, price?.output ?? 0, budgetCents ?? 0];
  const isInRange =
    amounts.every((amount) => Number.isFinite(amount) && amount >= 0) &&
    [sample, concurrency, maxTokens].every(Number.isInteger) &&
    sample >= 0 &&
    Math.min(concurrency, maxTokens) >= 1;
  if (!isInRange) {
    throw invalid(
      'A price, budget or count is out of range',
      'Give numbers that are not negative.',
    );
  }
  if (price || (isLocal && budgetCents === undefined)) return;
  throw invalid(
    'A budget can be kept only with the price of the model',
    advice`Give the dollars for a million tokens, such as ${option('price', { input: 0.4, output: 1.6 })}.`,
  );
}

async function examplesFor(workspace: Workspace, settings: JudgeSettings) {
  const { examples: ids = [] } = settings;
  if (ids.length === 0) return [];
  const scope = await resolveScope(workspace, settings);
  await bringUpToDate(workspace, scope);
  const rated = await ratedExamples(workspace.db, scope, ids);
  const unrated = ids.find((id) => !rated.some((example) => example.id === id));
  if (unrated === undefined) return rated;
  throw new DialometerError('not-found', `No dialog ${quoted(unrated)} has a human label`, {
    remedy: advice`Give ${option('examples')} the ids of dialogs that people have rated.`,
  });
}
