import { advice, step } from '@dialometer/core/advice';
import type { AggregatorName } from '@dialometer/core/aggregator-names';
import { DialometerError } from '@dialometer/core/error';
import { counted, listed, quoted } from '@dialometer/core/phrases';
import type { Response } from '@dialometer/core/response';
import type { RuleSettings } from '@dialometer/core/rule-settings';
import { checkSettings } from '@dialometer/core/settings';
import {
  applyRules,
  ruleLimits,
  rulesFor,
  type Verdict,
} from '@dialometer/crowd/rules/apply-rules';
import type { Rule } from '@dialometer/crowd/rules/rule';
import { withRollback } from '@dialometer/store/database';
import { countSupersededRatings } from '@dialometer/store/questionnaires';
import { fingerprintOf, latestRun } from '@dialometer/store/runs';
import { knownAnswers } from '@dialometer/store/validation/known-answers';
import {
  replaceValidation,
  tidyValidations,
  type ValidationRows,
} from '@dialometer/store/validation/validations';
import { recordSettings, stalenessOf } from '../freshness/staleness.ts';
import { noRatings, resolveScope, type Scope, type ScopeOptions } from '../scope/scope.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { isValidated, labelQuestion } from './label-question.ts';
import { loadOverrides, loadWork } from './load-work.ts';
import { lastValidation } from './stored-validation.ts';
import {
  countRatings,
  mostAgreed,
  summariseQuestion,
  type ValidationSummary,
  withExternalIds,
} from './summary.ts';

export interface ValidateOptions extends ScopeOptions, Abortable {
  readonly aggregator?: AggregatorName;
  /** In place of the `rules` section of the settings. */
  readonly rules?: RuleSettings;
  /** Rules of your own, beside the built-in ones and those of the extensions. */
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

/** The `settings` of a validation run. */
interface StoredSettings {
  readonly aggregator: AggregatorName;
  readonly ownRules: readonly string[];
  /** The caller's, which hold until the rules in the settings are edited. */
  readonly givenRules?: RuleSettings;
}

/** Applies the rules, measures agreement, and turns the used ratings into human labels. */
export async function validateLabels(
  opened: Workspace,
  options: ValidateOptions = {},
): Promise<Validation> {
  const workspace = abortable(opened, options);
  const scope = await (options.dryRun ? resolveWithoutStoring : resolveScope)(workspace, options);
  const { lacking } = await lastSettings(workspace, scope, options);
  if (lacking) workspace.reporter.warn(`${lacking}. Ratings are no longer checked for that.`);
  return validate(workspace, scope, options);
}

/** With the last run's settings wherever `options` are silent. It refuses to drop a rule. */
export async function validateAgain(
  workspace: Workspace,
  scope: Scope,
  options: ValidateOptions = {},
): Promise<Validation> {
  const { lacking, ...last } = await lastSettings(workspace, scope, options);
  if (lacking) {
    throw new DialometerError('conflict', lacking, {
      remedy: advice`Name its module under "extensions" in the settings, or go on without it by ${step('validateLabels')}.`,
    });
  }
  const { aggregator = last.aggregator, rules = last.rules, ownRules } = options;
  return validate(workspace, scope, { aggregator, rules, ownRules });
}

export async function validateIfStale(workspace: Workspace, scope: Scope): Promise<void> {
  const { validationStale } = await stalenessOf(workspace, scope);
  if (validationStale) await validateAgain(workspace, scope);
}

async function lastSettings(workspace: Workspace, scope: Scope, options: ValidateOptions) {
  const last = await latestRun(workspace.db, scope, 'validation');
  if (!last) return {};
  const { aggregator, ownRules, givenRules } = last.settings as StoredSettings;
  const available = ownRulesOf(workspace, options).map(({ name }) => name);
  const gone = ownRules.filter((name) => !available.includes(name)).map(quoted);
  const stillHold = givenRules && (await inputsOf(workspace, scope)).rules === last.inputs.rules;
  return {
    aggregator,
    rules: stillHold ? givenRules : undefined,
    lacking:
      gone.length > 0 &&
      `The last validation used the rule ${listed(gone)}, which is not loaded now`,
  };
}

function ownRulesOf({ extensions }: Workspace, { ownRules = [] }: ValidateOptions): Rule[] {
  const isReplaced = ({ name }: Rule) => ownRules.some((own) => own.name === name);
  return [...extensions.rules.filter((rule) => !isReplaced(rule)), ...ownRules];
}

async function inputsOf(workspace: Workspace, scope: Scope) {
  await recordSettings(workspace);
  return fingerprintOf(workspace.db, 'validation', scope);
}

async function validate(
  workspace: Workspace,
  scope: Scope,
  options: ValidateOptions,
): Promise<Validation> {
  const { db, settings } = workspace;
  const { aggregator = 'auto', rules: givenRules } = options;
  const ownRules = ownRulesOf(workspace, options);
  const limits = ruleLimits(
    givenRules ? checkSettings({ rules: givenRules }).rules : settings.rules,
  );
  // First, so that a rating which arrives meanwhile makes the run count as stale.
  const inputs = await inputsOf(workspace, scope);
  const { summary, rows } = await examine(workspace, scope, rulesFor(limits, ownRules), aggregator);
  const found = await withExternalIds(db, summary);
  if (options.dryRun) {
    return { ...found, run: null, before: await lastValidation(workspace, scope) };
  }

  const run = {
    settings: { aggregator, rules: limits, givenRules, ownRules: ownRules.map(({ name }) => name) },
    inputs,
    result: summary,
  };
  const runId = await replaceValidation(db, scope, run, rows);
  if (!db.isTransaction) await tidyValidations(db, summary.ratings.total);
  return { ...found, run: runId };
}

/** An edited questionnaire gets stored as it is resolved, which a dry run has to take back. */
function resolveWithoutStoring(workspace: Workspace, options: ScopeOptions): Promise<Scope> {
  return withRollback(workspace.db, (db) => resolveScope({ ...workspace, db }, options));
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
  const settled = await knownAnswers(db, 'settled', corpus.id, questionnaire);
  await checkThereAreRatings(
    workspace,
    scope,
    work.responses.length + work.gold.size + settled.size,
  );

  const verdicts = applyRules(work, rules, await loadOverrides(db, scope, work));
  const labelled = questionnaire.questions.filter(isValidated).map((question, index, all) => {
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
  if (found > 0 || (await lastValidation(workspace, scope))) return;
  throw noRatings(corpus);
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
