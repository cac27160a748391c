import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { choiceOf, quoted } from '@dialometer/core/phrases';
import { valueOrNull } from '@dialometer/core/statistic';
import { answersQuestion } from '@dialometer/ssl/learner';
import { aucDifference } from '@dialometer/stats/auc-difference';
import type { Database } from '@dialometer/store/database';
import { importedScoreNames, judgesOfQuestion } from '@dialometer/store/judging/audit-data';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { learnableScale } from '../labelling/human-labels.ts';
import {
  resolveScope,
  type Scope,
  type ScopeOptions,
  scaledQuestion,
  targetKeyOf,
} from '../scope/scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';
import {
  type Audited,
  auditOne,
  type ChosenJudge,
  type JudgeAudit,
  ratedDialogs,
} from './audit-one.ts';
import { orientedScore, passes } from './cutoff.ts';
import type { AuditedDialog, JudgeComparison } from './figures.ts';

export type { JudgeAudit };

export interface AuditOptions extends ScopeOptions {
  readonly question?: string;
  /** Versions of our judge, such as "2", its models, or the names of imported scores. */
  readonly judges?: readonly string[];
  /** The lowest imported score that counts as a pass. */
  readonly passFrom?: number;
}

export interface Audit {
  readonly corpus: string;
  readonly question: string;
  readonly dialogs: number;
  readonly judges: readonly JudgeAudit[];
  /** The first judge against each other one. */
  readonly comparisons: readonly JudgeComparison[];
}

const MOST_BY_DEFAULT = { own: 2, imported: 3 };

/** How far our judge, or an imported score, can be trusted. It calls no endpoint. */
export async function auditJudges(
  workspace: Workspace,
  options: AuditOptions = {},
): Promise<Audit> {
  const scope = await resolveScope(workspace, options);
  const question = scaledQuestion(scope, options.question);
  if (!learnableScale(question)) {
    throw new DialometerError('refused', `The answers to "${question.id}" have no order`, {
      remedy: advice`Give ${option('question')} one with a scale.`,
    });
  }
  await bringUpToDate(workspace, scope);
  const scores = await currentScores(workspace, scope, { question: question.id });
  const audit = await auditOf(workspace, scope, scores, options);
  if (audit.judges.length > 0) return audit;
  throw new DialometerError('not-ready', `No judge has answered "${question.id}"`, {
    remedy: advice`Run one first, or load its scores with ${step('importScores')}.`,
  });
}

/**
 * About the question and the period of these scores, which count each dialog once. It has no judges
 * where there is nothing to audit.
 */
export async function auditOf(
  workspace: Workspace,
  scope: Scope,
  scores: SystemScores,
  options: AuditOptions = {},
): Promise<Audit> {
  const audits = await auditEach(workspace, scope, scores, options);
  const [first, ...others] = audits;
  return {
    corpus: scores.corpus,
    question: scores.question,
    dialogs: scores.overall.dialogs,
    judges: audits.map(({ audit }) => audit),
    comparisons: first ? others.map((other) => compare(first, other)) : [],
  };
}

/** The row ids behind one cell of the first judge's `confusion`. */
export async function dialogsInCell(
  workspace: Workspace,
  scope: Scope,
  scores: SystemScores,
  cell: Record<'isGood' | 'passes', boolean>,
): Promise<number[]> {
  const [first] = await auditEach(workspace, scope, scores, {});
  const isInCell = ({ isGood, answer }: AuditedDialog, { cutoff }: JudgeAudit) =>
    isGood === cell.isGood && passes(answer, cutoff) === cell.passes;
  return first?.dialogs.filter((one) => isInCell(one, first.audit)).map(({ rowId }) => rowId) ?? [];
}

const dateOf = (time: string | null) => (time === null ? undefined : new Date(time));

async function auditEach(
  { db }: Workspace,
  scope: Scope,
  scores: SystemScores,
  options: AuditOptions,
): Promise<Audited[]> {
  const question = scope.questionnaire.questions.find(({ id }) => id === scores.question);
  const scale = question && learnableScale(question);
  const chosen = scale ? await chooseJudges(db, scope, question, options.judges) : [];
  if (!scale || chosen.length === 0) return [];

  const rated = await ratedDialogs(db, scope, question);
  const context = {
    db,
    corpusId: scope.corpus.id,
    scores,
    period: { since: dateOf(scores.since), until: dateOf(scores.until) },
    scale,
    rated,
    passFrom: options.passFrom,
  };
  const audits = [];
  for (const judge of chosen) audits.push(await auditOne(context, judge));
  return audits;
}

async function chooseJudges(
  db: Database,
  scope: Scope,
  question: StoredQuestion,
  wanted: readonly string[] = [],
): Promise<ChosenJudge[]> {
  const { corpus, questionnaire } = scope;
  const own = (await judgesOfQuestion(db, targetKeyOf(scope, question))).map(
    ({ id, model, version }) => ({
      name: `${model} (version ${version})`,
      version,
      source: { judgeId: id, question: question.id },
      names: [`${version}`, model],
    }),
  );
  const imported = (await importedScoreNames(db, corpus.id)).map((name) => ({
    name,
    version: null,
    source: { name },
    names: [name],
  }));
  if (wanted.length === 0) {
    // A score with the name of another question is about that one.
    const namesakes = imported.filter(({ name }) => answersQuestion(name, question.id));
    const others = imported.filter(
      ({ name }) => !questionnaire.questions.some(({ id }) => answersQuestion(name, id)),
    );
    const fitting = namesakes.length > 0 ? namesakes : others;
    return [...own.slice(0, MOST_BY_DEFAULT.own), ...fitting.slice(0, MOST_BY_DEFAULT.imported)];
  }
  const all = [...own, ...imported];
  return wanted.map((name) => {
    const found = all.find(({ names }) => names.includes(name));
    if (found) return found;
    const known = [...new Set(all.flatMap(({ names }) => names))];
    throw new DialometerError(
      'not-found',
      `No judge ${quoted(name)} has answered "${question.id}"`,
      {
        remedy:
          known.length > 0 ? `Name ${choiceOf(known)}.` : 'Run a judge or import scores first.',
      },
    );
  });
}

function compare(first: Audited, second: Audited): JudgeComparison {
  const otherScores = new Map(second.dialogs.map(({ rowId, score }) => [rowId, score]));
  const shared = first.dialogs.flatMap((dialog) => {
    const otherScore = otherScores.get(dialog.rowId);
    return otherScore === undefined ? [] : { ...dialog, otherScore };
  });
  const difference = aucDifference(
    shared.map(({ score }) => orientedScore(score, first.audit.cutoff)),
    shared.map(({ otherScore }) => orientedScore(otherScore, second.audit.cutoff)),
    shared.map(({ isGood }) => isGood),
  );
  return {
    judge: first.audit.name,
    other: second.audit.name,
    dialogs: shared.length,
    aucDifference: valueOrNull(difference),
  };
}
