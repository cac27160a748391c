import { advice, option, step } from '@dialometer/core/advice';
import { groupBy, sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { choiceOf, quoted } from '@dialometer/core/phrases';
import { boundedSample, DEFAULT_SEED } from '@dialometer/core/random';
import { isGood, type Scale } from '@dialometer/core/scale';
import { type Estimate, valueOrNull } from '@dialometer/core/statistic';
import { answersQuestion } from '@dialometer/ssl/learner';
import { aucDifference } from '@dialometer/stats/auc-difference';
import { wilson } from '@dialometer/stats/estimates/intervals';
import { mean } from '@dialometer/stats/mean';
import type { Database } from '@dialometer/store/database';
import { drawnDialogs } from '@dialometer/store/draws/reach';
import {
  importedScoreNames,
  judgesOfQuestion,
  reasonsOn,
  replyLengths,
  type ScoreSource,
  scoresFrom,
} from '@dialometer/store/judging/audit-data';
import { outcomesBySystem } from '@dialometer/store/judging/judges';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { scoredRatings } from '@dialometer/store/scores/scoring-data';
import { bringUpToDate } from '../freshness/bring-up-to-date.ts';
import { humanLabels, learnableScale } from '../labelling/human-labels.ts';
import { resolveScope, type Scope, type ScopeOptions, scaledQuestion } from '../scope/scope.ts';
import { currentScores } from '../scores/score-systems.ts';
import type { Figure, SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type AuditedDialog, type Measures, measureJudge, upright } from './measure.ts';
import { importedReading, passes, type Reading, scaleReading } from './reading.ts';
import { type JudgeVerdict, verdictOn } from './wording.ts';

export interface AuditOptions extends ScopeOptions {
  readonly question?: string;
  /** Versions of our judge, such as "2", its models, or the names of imported scores. */
  readonly judges?: readonly string[];
  /** The lowest imported score that counts as a pass. */
  readonly passFrom?: number;
}

export interface SystemAudit {
  readonly system: string;
  readonly judged: number;
  /** Asked, but with no answer. */
  readonly missing: Record<'refused' | 'overlong' | 'invalid', number>;
  /** By the judge alone. */
  readonly passRate: Estimate | null;
  /** The system's share of good dialogs, as in its score. */
  readonly corrected: Figure;
  /** Above zero where the judge is kinder than people. */
  readonly bias: Estimate | null;
}

export interface Disagreement {
  readonly dialog: string;
  readonly system: string;
  readonly judge: number;
  readonly people: readonly number[];
  readonly reason: string | null;
}

export interface JudgeFigures extends Measures {
  readonly name: string;
  /** Null for an imported score. */
  readonly version: number | null;
  readonly reading: Reading;
  /** The dialogs that it answered on, and those of them that it is set against people on. */
  readonly judged: number;
  readonly audited: number;
  /** False also where hand-picked dialogs had to make up the number. */
  readonly isRandomSample: boolean;
  /** How many more ratings people alone would need, to be as precise as they are with it. */
  readonly ratingsSaved: number;
  readonly systems: readonly SystemAudit[];
  /** The widest first. */
  readonly disagreements: readonly Disagreement[];
}

export interface JudgeAudit extends JudgeFigures {
  readonly verdict: JudgeVerdict;
  /** In whole sentences. */
  readonly findings: readonly string[];
}

/** On the dialogs that both answered on. */
export interface JudgeComparison {
  readonly judge: string;
  readonly other: string;
  readonly dialogs: number;
  /** `judge` less `other`. */
  readonly aucDifference: Estimate | null;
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
const MOST_DISAGREEMENTS = 5;
const MOST_MEASURED_FOR_LENGTH = 1000;
const FEWEST_AT_RANDOM = 20;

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

/** About the question of these scores. It has no judges where there is nothing to audit. */
export async function auditOf(
  workspace: Workspace,
  scope: Scope,
  scores: SystemScores,
  options: AuditOptions = {},
): Promise<Audit> {
  const about = {
    corpus: scores.corpus,
    question: scores.question,
    dialogs: scores.overall.dialogs,
  };
  const audits = await auditEach(workspace, scope, scores, options);
  const [first, ...others] = audits as [Audited, ...Audited[]];
  return {
    ...about,
    judges: audits.map(({ audit }) => audit),
    comparisons: others.map((other) => compare(first, other)),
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
  const isInCell = ({ isGood, answer }: AuditedDialog, { reading }: JudgeAudit) =>
    isGood === cell.isGood && passes(answer, reading) === cell.passes;
  return first?.dialogs.filter((one) => isInCell(one, first.audit)).map(({ rowId }) => rowId) ?? [];
}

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
    scale,
    rated,
    passFrom: options.passFrom,
  };
  const audits = [];
  for (const judge of chosen) audits.push(await auditOne(context, judge));
  return audits;
}

/** For a report, in which ids are masked. */
export function withDialogIds(audit: Audit, shown: (id: string) => string): Audit {
  const judges = audit.judges.map((judge) => ({
    ...judge,
    disagreements: judge.disagreements.map((one) => ({ ...one, dialog: shown(one.dialog) })),
  }));
  return { ...audit, judges };
}

interface ChosenJudge {
  readonly name: string;
  readonly version: number | null;
  readonly source: ScoreSource;
}

async function chooseJudges(
  db: Database,
  { corpus, questionnaire }: Scope,
  question: StoredQuestion,
  wanted: readonly string[] = [],
): Promise<ChosenJudge[]> {
  const target = { corpusId: corpus.id, questionId: question.rowId };
  const own = (await judgesOfQuestion(db, target)).map(({ id, model, version }) => ({
    name: `${model} (version ${version})`,
    version,
    source: { judgeId: id, question: question.id },
    names: [`${version}`, model],
  }));
  const imported = (await importedScoreNames(db, corpus.id)).map((name) => ({
    name,
    version: null,
    source: { name },
    names: [name],
  }));
  if (wanted.length === 0) {
    // A score with the name of another question is about that one.
    const named = imported.filter(({ name }) => answersQuestion(name, question.id));
    const others = imported.filter(
      ({ name }) => !questionnaire.questions.some(({ id }) => answersQuestion(name, id)),
    );
    const fitting = named.length > 0 ? named : others;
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

/** By dialog. A judge's examples have no ratings that count, so they are not among them. */
async function ratedDialogs(db: Database, { corpus }: Scope, question: StoredQuestion) {
  const target = { corpusId: corpus.id, questionId: question.rowId };
  const usable = (await scoredRatings(db, target)).filter(({ kind }) => kind !== 'excluded');
  const ratingsOf = groupBy(usable, ({ dialogId }) => dialogId);
  const drawn = new Set(
    (await drawnDialogs(db, target)).flatMap(({ dialogId, drawnBy }) => (drawnBy ? dialogId : [])),
  );
  const { labels, scale } = await humanLabels(db, corpus.id, question);
  const measured = boundedSample([...ratingsOf.keys()], MOST_MEASURED_FOR_LENGTH, DEFAULT_SEED);
  const lengths = await replyLengths(db, measured);
  return new Map(
    labels.flatMap(({ dialogId, rating }) => {
      const all = ratingsOf.get(dialogId);
      if (!all) return [];
      const vouched = all.filter(({ kind }) => kind === 'vouched');
      const dialog = {
        ratings: (vouched.length > 0 ? vouched : all).map(({ value }) => value),
        isGood: isGood(rating, scale.threshold),
        isDrawn: drawn.has(dialogId),
        replyLength: lengths.get(dialogId),
      };
      return [[dialogId, dialog] as const];
    }),
  );
}

interface AuditContext {
  readonly db: Database;
  readonly corpusId: number;
  readonly scores: SystemScores;
  readonly scale: Scale;
  readonly rated: Awaited<ReturnType<typeof ratedDialogs>>;
  readonly passFrom: number | undefined;
}

interface Audited {
  readonly audit: JudgeAudit;
  readonly dialogs: readonly AuditedDialog[];
}

async function auditOne(context: AuditContext, judge: ChosenJudge): Promise<Audited> {
  const { db, corpusId, scores, scale, rated, passFrom } = context;
  const { name, version, source } = judge;
  const rows = await scoresFrom(db, corpusId, source);
  const both = rows.flatMap(([rowId, system, answer, score]) => {
    const human = rated.get(rowId);
    return human ? { rowId, system, answer, score, ...human } : [];
  });
  const drawn = both.filter(({ isDrawn }) => isDrawn);
  const dialogs = drawn.length >= FEWEST_AT_RANDOM ? drawn : both;
  const reading =
    'name' in source
      ? importedReading(
          rows.map(([, , answer]) => answer),
          dialogs,
          { scale, passFrom, isNamed: answersQuestion(name, scores.question) },
        )
      : scaleReading(scale);
  const { measures, disagreements, biasFor } = measureJudge(dialogs, reading, scale);

  const outcomes = 'name' in source ? [] : await outcomesBySystem(db, source.judgeId);
  // Hand-picked dialogs are judged because they were rated, and would tilt the pass rate.
  const fair = rows.filter(([rowId]) => drawn.length === 0 || rated.get(rowId)?.isDrawn !== false);
  const [rowsOf, fairOf] = [rows, fair].map((some) => groupBy(some, ([, system]) => system));
  const systems = scores.systems.map(({ system, goodShare }): SystemAudit => {
    const verdicts = fairOf?.get(system)?.map(([, , answer]) => Number(passes(answer, reading)));
    const {
      refused = 0,
      overlong = 0,
      invalid = 0,
    } = outcomes.find((one) => one.system === system) ?? {};
    const hasMark = reading.kind !== 'matched' || dialogs.length > 0;
    return {
      system,
      judged: rowsOf?.get(system)?.length ?? 0,
      missing: { refused, overlong, invalid },
      passRate: verdicts && hasMark ? wilson(mean(verdicts), verdicts.length) : null,
      corrected: goodShare,
      bias: biasFor(system),
    };
  });

  const widest = disagreements.slice(0, MOST_DISAGREEMENTS);
  const reasons = await reasonsOn(
    db,
    source,
    widest.map(({ rowId }) => rowId),
  );
  // It helps only through dialogs that it has judged and people have not.
  const saving = (measures.savableShare * (rows.length - both.length)) / scores.overall.dialogs;
  const figures: JudgeFigures = {
    name,
    version,
    reading,
    judged: rows.length,
    audited: dialogs.length,
    isRandomSample: dialogs.length === drawn.length && scores.overall.basis !== 'partial',
    ...measures,
    ratingsSaved:
      Math.round((sumOf(drawn, ({ ratings }) => ratings.length) * saving) / (1 - saving)) || 0,
    systems,
    disagreements: widest.map(({ rowId, system, answer, ratings }) => ({
      dialog: reasons.get(rowId)?.id ?? '',
      system,
      judge: answer,
      people: ratings,
      reason: reasons.get(rowId)?.reason || null,
    })),
  };
  return { audit: { ...figures, ...verdictOn(figures) }, dialogs };
}

function compare(first: Audited, second: Audited): JudgeComparison {
  const others = new Map(second.dialogs.map(({ rowId, score }) => [rowId, score]));
  const shared = first.dialogs.filter(({ rowId }) => others.has(rowId));
  const difference = aucDifference(
    shared.map(({ score }) => upright(score, first.audit.reading)),
    shared.map(({ rowId }) => upright(others.get(rowId) as number, second.audit.reading)),
    shared.map(({ isGood }) => isGood),
  );
  return {
    judge: first.audit.name,
    other: second.audit.name,
    dialogs: shared.length,
    aucDifference: valueOrNull(difference),
  };
}
