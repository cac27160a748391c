import { advice, option } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { warn } from '@dialometer/core/reporter';
import type { Environment } from '@dialometer/crowd/platforms/secret';
import { analyze } from '@dialometer/store/bulk';
import {
  chooseJudge,
  examplesOf,
  type Judge,
  judgeById,
  outcomesBySystem,
  type SystemOutcomes,
  tokensOf,
  updateJudge,
} from '@dialometer/store/judging/judges';
import { judgedPairs } from '@dialometer/store/judging/pairs';
import { adoptQuestionnaire, questionnaireByRowId } from '@dialometer/store/questionnaires';
import { type ConsentOptions, requireConsent } from '../batches/consent.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Scope } from '../scope/scope.ts';
import type { Abortable, Workspace } from '../workspace/workspace.ts';
import { endpointError } from './chat-request.ts';
import { endpointAt, keyFor, rememberEndpoint, rememberedEndpoint } from './endpoint.ts';
import { itemsToJudge, type JudgePlan, type JudgeSettings, planJudging } from './plan.ts';
import { type JudgePreferences, judgePreferences } from './preferences.ts';
import { promptOf } from './prompt.ts';
import type { Tokens } from './requests.ts';
import { type Access, type Session, withSession } from './session.ts';
import { judgeShared } from './shards.ts';

export interface JudgeOptions extends JudgeSettings, ConsentOptions<JudgePlan>, Abortable {
  /** The address of an OpenAI-compatible API, before `/chat/completions`. */
  readonly endpoint: string;
  /** Has DIALOMETER_JUDGE_API_KEY. By default, that of the process. */
  readonly environment?: Environment;
}

interface Progress {
  /** The dialogs that got valid answers in this run, and those that did not. */
  readonly judged: number;
  readonly missing: number;
  /** Those that are still to be asked about. */
  readonly left: number;
  readonly reachedBudget: boolean;
  readonly tokens: Tokens;
  /** In dollars. */
  readonly cost: number;
  /** Over all runs of this version. */
  readonly systems: readonly SystemOutcomes[];
}

export interface JudgeRun extends JudgePlan, Progress {
  readonly dryRun: boolean;
  /** Where it compares pairs: over all runs of this version. */
  readonly preferences?: readonly JudgePreferences[];
}

/** Asks an LLM the questionnaire's questions about the rated dialogs and a random sample. */
export async function runJudge(workspace: Workspace, options: JudgeOptions): Promise<JudgeRun> {
  const { db, directory } = workspace;
  const { dryRun = false, signal } = options;
  const endpoint = endpointAt(options.endpoint);
  const key = dryRun ? undefined : keyFor(endpoint, options.environment);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const planned = await planJudging(
    workspace,
    { corpus, questionnaire: definition },
    endpoint,
    options,
  );
  const { plan } = planned;
  if (dryRun) {
    const nothing = { judged: 0, missing: 0, tokens: { input: 0, output: 0 }, cost: 0 };
    return { ...plan, ...nothing, left: plan.dialogs, reachedBudget: false, systems: [], dryRun };
  }
  if (options.yes && !endpoint.isLocal && options.budgetCents === undefined) {
    throw new DialometerError('refused', 'Without a confirmation, spending needs a budget', {
      remedy: advice`Add one such as ${option('budgetCents', Math.round(100 * (plan.budget ?? 0)))}.`,
    });
  }
  await requireConsent(options, plan);

  const questionnaire = await adoptQuestionnaire(db, corpus.id, definition);
  const judge = await chooseJudge(
    db,
    { ...planned.judge, questionnaireId: questionnaire.rowId },
    planned.examples,
  );
  await rememberEndpoint(directory, judge, endpoint);
  const progress = await judgePending(workspace, judge, questionnaire, {
    endpoint,
    key,
    signal,
  });
  const preferences =
    plan.about === 'pair' ? judgePreferences(await judgedPairs(db, judge.id)) : undefined;
  return { ...plan, version: judge.version, ...progress, preferences, dryRun };
}

/**
 * Goes on with a judge that the user has run here, on the same terms. Scores do not depend on it,
 * so what stands in its way is only a warning. Returns how many dialogs it judged.
 */
export async function judgeNewDialogs(
  workspace: Workspace,
  { questionnaire }: Scope,
  judge: Judge,
  { environment, signal }: Pick<JudgeOptions, 'environment' | 'signal'>,
): Promise<number> {
  const { db, directory, reporter } = workspace;
  const name = `The judge ${judge.model}`;
  try {
    const endpoint = await rememberedEndpoint(directory, judge);
    if (!endpoint) return 0;
    const asked = await questionnaireByRowId(db, judge.questionnaireId);
    if (promptOf(asked, null).instructions !== promptOf(questionnaire, null).instructions) {
      reporter.warn(`${name} was not asked, as the questionnaire has changed. Set it up again.`);
      return 0;
    }
    const access = { endpoint, key: keyFor(endpoint, environment), signal };
    const done = await judgePending(workspace, judge, questionnaire, access, judge.lastDialogId);
    if (done.reachedBudget) {
      const left = counted(done.left, 'dialog');
      reporter.warn(`${name} has reached its budget, with ${left} left. Run it with a higher one.`);
    }
    return done.judged;
  } catch (error) {
    if (signal?.aborted || !(error instanceof DialometerError)) throw error;
    warn(reporter, advice`${name} did not finish. ${error.advice.message}.`);
    return 0;
  }
}

async function judgePending(
  workspace: Workspace,
  judge: Judge,
  questionnaire: Questionnaire,
  access: Access,
  after?: number,
): Promise<Progress> {
  const { db, reporter } = workspace;
  const examples = (await examplesOf(db, judge.id)).map(({ dialogId }) => dialogId);
  const selection = { ...judge, judgeId: judge.id, examples, after };
  const { ids, lastId } = await itemsToJudge(db, questionnaire, selection);
  // Dialogs that are imported meanwhile were not in the plan.
  const planned = new Set(ids.map(String));
  const pending = async () =>
    (await itemsToJudge(db, questionnaire, selection)).ids.filter((id) => planned.has(String(id)));

  const before = await totalsOf(workspace, judge);
  let reachedBudget = false;
  if (ids.length > 0) {
    let done = 0;
    const work = (session: Session) => judgeShared(workspace, judge, session, ids, pending);
    const onJudged = () => reporter.progress('Judging dialogs', ++done, ids.length);
    ({ reachedBudget } = await withSession(workspace, judge, access, work, onJudged));
    await analyze(db, 'judges', 'judgements');
  }
  const left = (await pending()).length;
  if (left > 0 && left === ids.length && !reachedBudget) throw endpointError('it gave no reply');
  // A dialog that fails every time must not keep the sample from moving on.
  if (!reachedBudget) await updateJudge(db, judge.id, { lastDialogId: lastId });

  const now = await totalsOf(workspace, judge);
  return {
    judged: now.answered - before.answered,
    missing: now.missing - before.missing,
    left,
    reachedBudget,
    tokens: { input: now.input - before.input, output: now.output - before.output },
    cost: now.spent - before.spent,
    systems: now.systems,
  };
}

async function totalsOf({ db }: Workspace, { id }: Judge) {
  const systems = await outcomesBySystem(db, id);
  return {
    systems,
    answered: sumOf(systems, ({ answered }) => answered),
    missing: sumOf(systems, ({ refused, overlong, invalid }) => refused + overlong + invalid),
    spent: (await judgeById(db, id))?.spent ?? 0,
    ...(await tokensOf(db, id)),
  };
}
