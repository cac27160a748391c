import type { AggregatorName } from '@dialometer/core/aggregator-names';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { isScaled } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';
import type { RuleSettings } from '@dialometer/core/rule-settings';
import { checkSettings } from '@dialometer/core/settings';
import { judge, ruleLimits, rulesFor, type Verdict } from '@dialometer/crowd/rules/judge';
import type { Rule } from '@dialometer/crowd/rules/rule';
import { onTrial } from '@dialometer/store/on-trial';
import { countSupersededRatings } from '@dialometer/store/superseded-ratings';
import {
  replaceValidation,
  tidyValidations,
  type ValidationRows,
} from '@dialometer/store/validation/validations';
import { vouchedAnswers } from '@dialometer/store/validation/vouched-answers';
import { resolveScope, type Scope, type ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { labelQuestion } from './label-question.ts';
import { loadOverrides, loadWork } from './load-work.ts';
import { currentInputs, responseScope, storedValidation } from './stored-validation.ts';
import {
  countRatings,
  mostAgreed,
  summariseQuestion,
  type ValidationSummary,
  withExternalIds,
} from './summary.ts';

export interface ValidateOptions extends ScopeOptions {
  readonly aggregator?: AggregatorName;
  /** In place of the `rules` section of the settings. */
  readonly rules?: RuleSettings;
  /** Rules of your own, beside the built-in ones. */
  readonly ownRules?: readonly Rule[];
  /** Writes nothing. */
  readonly dryRun?: boolean;
}

export interface Validation extends ValidationSummary {
  /** Null in a dry run. */
  readonly run: number | null;
  /** In a dry run, the stored validation that this one would replace. */
  readonly before?: ValidationSummary | undefined;
}

/** Applies the rules, measures agreement, and turns the used ratings into human labels. */
export async function validateLabels(
  workspace: Workspace,
  options: ValidateOptions = {},
): Promise<Validation> {
  const { db, settings } = workspace;
  const { aggregator = 'auto', ownRules = [] } = options;
  const scope = await (options.dryRun ? tryScope : resolveScope)(workspace, options);
  const limits = ruleLimits(
    options.rules ? checkSettings({ rules: options.rules }).rules : settings.rules,
  );
  // First, so that a rating which arrives meanwhile makes the run count as stale.
  const inputs = await currentInputs(workspace, scope);
  const { summary, rows } = await examine(workspace, scope, rulesFor(limits, ownRules), aggregator);
  const found = await withExternalIds(db, summary);
  if (options.dryRun) {
    return { ...found, run: null, before: await storedValidation(workspace, scope) };
  }

  const run = {
    questionnaireId: scope.questionnaire.rowId,
    settings: { aggregator, rules: limits, ownRules: ownRules.map(({ name }) => name) },
    inputs,
    result: summary,
  };
  const runId = await replaceValidation(db, responseScope(scope), run, rows);
  if (!db.isTransaction) await tidyValidations(db, summary.ratings.total);
  return { ...found, run: runId };
}

/** An edited questionnaire gets stored as it is resolved, which a dry run has to take back. */
function tryScope(workspace: Workspace, options: ScopeOptions): Promise<Scope> {
  return onTrial(workspace.db, (db) => resolveScope({ ...workspace, db }, options));
}

async function examine(
  workspace: Workspace,
  scope: Scope,
  rules: Rule[],
  aggregator: AggregatorName,
) {
  const { db, reporter } = workspace;
  const { corpus, questionnaire } = scope;
  const work = await loadWork(db, scope);
  const settled = await vouchedAnswers(db, 'settled', corpus.id, questionnaire);
  await checkThereAreRatings(
    workspace,
    scope,
    work.responses.length + work.gold.size + settled.size,
  );

  const verdicts = judge(work, rules, await loadOverrides(db, scope, work));
  const labelled = questionnaire.questions.filter(isScaled).map((question, index, all) => {
    reporter.progress('Aggregating ratings', index, all.length);
    return labelQuestion({
      question,
      responses: work.responses,
      isUsed: (response) => !verdicts.has(response),
      gold: work.gold.get(question.id),
      settled: settled.get(question.id),
      aggregator,
    });
  });
  const questions = labelled.map(summariseQuestion);
  const summary: ValidationSummary<number> = {
    corpus: corpus.name,
    questionnaire: questionnaire.id,
    target: questionnaire.target,
    aggregator,
    ...countRatings(work.responses, verdicts),
    questions,
    mostAgreed: mostAgreed(questions),
  };
  const rows: ValidationRows = {
    verdicts: verdictRows(verdicts),
    humanLabels: labelled.flatMap(({ labels }) => labels),
    raterQualities: labelled.flatMap(({ raters }) => raters),
  };
  return { summary, rows };
}

async function checkThereAreRatings(workspace: Workspace, scope: Scope, found: number) {
  const { corpus, questionnaire } = scope;
  const superseded = await countSupersededRatings(workspace.db, corpus.id, questionnaire);
  if (superseded > 0) {
    workspace.reporter.warn(
      `Left out ${counted(superseded, 'rating')} of questions that "${questionnaire.id}" has since changed or dropped.`,
    );
  }
  // With a stored validation, its labels have to go although nothing takes their place.
  if (found > 0 || (await storedValidation(workspace, scope))) return;
  throw new DialometerError('not-ready', `Corpus "${corpus.name}" has no ratings yet`, {
    remedy: 'Fetch them with hits:collect, or load your own with ratings:import.',
  });
}

function verdictRows(
  verdicts: ReadonlyMap<Response, readonly Verdict[]>,
): ValidationRows['verdicts'] {
  return [...verdicts].flatMap(([{ assignment, dialog }, found]) =>
    found.map(({ rule, reason, evidence }) => ({
      assignmentId: assignment.id,
      dialogId: dialog,
      rule,
      reason,
      evidence: JSON.stringify(evidence),
    })),
  );
}
