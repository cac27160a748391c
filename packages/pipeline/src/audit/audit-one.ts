import { groupBy, sumOf } from '@dialometer/core/collections';
import { boundedSample, DEFAULT_SEED } from '@dialometer/core/random';
import { isGood, type Scale } from '@dialometer/core/scale';
import { answersQuestion } from '@dialometer/ssl/learner';
import { wilson } from '@dialometer/stats/estimates/intervals';
import { mean } from '@dialometer/stats/mean';
import type { Database } from '@dialometer/store/database';
import { drawnDialogs } from '@dialometer/store/draws/reach';
import {
  reasonsOn,
  replyLengths,
  type ScoreSource,
  scoresFrom,
} from '@dialometer/store/judging/audit-data';
import { outcomesBySystem } from '@dialometer/store/judging/judges';
import type { Period } from '@dialometer/store/period';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { scoredRatings } from '@dialometer/store/scores/scoring-data';
import { humanLabels } from '../labelling/human-labels.ts';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import { importedCutoff, passes, scaleCutoff } from './cutoff.ts';
import {
  type AuditedDialog,
  type JudgeFigures,
  measureJudge,
  type SystemAudit,
} from './figures.ts';
import { type Assessment, assess, FEWEST_AUDITED } from './wording.ts';

const MOST_DISAGREEMENTS = 5;
const MOST_MEASURED_FOR_LENGTH = 1000;

export interface ChosenJudge {
  readonly name: string;
  readonly version: number | null;
  readonly source: ScoreSource;
}

export type JudgeAudit = JudgeFigures & Assessment;

export interface Audited {
  readonly audit: JudgeAudit;
  readonly dialogs: readonly AuditedDialog[];
}

/** By dialog. A judge's examples have no ratings that count, so they are not among them. */
export async function ratedDialogs(db: Database, scope: Scope, question: StoredQuestion) {
  const target = targetKeyOf(scope, question);
  const usable = (await scoredRatings(db, target)).filter(({ kind }) => kind !== 'excluded');
  const ratingsOf = groupBy(usable, ({ dialogId }) => dialogId);
  const drawn = new Set(
    (await drawnDialogs(db, target)).flatMap(({ dialogId, drawnBy }) => (drawnBy ? dialogId : [])),
  );
  const { labels, scale } = await humanLabels(db, scope.corpus.id, question);
  const measured = boundedSample([...ratingsOf.keys()], MOST_MEASURED_FOR_LENGTH, DEFAULT_SEED);
  const lengths = await replyLengths(db, measured);
  return new Map(
    labels.flatMap(({ dialogId, rating }) => {
      const all = ratingsOf.get(dialogId);
      if (!all) return [];
      const known = all.filter(({ kind }) => kind === 'known');
      const dialog = {
        ratings: (known.length > 0 ? known : all).map(({ value }) => value),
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
  readonly period: Period;
  readonly scale: Scale;
  readonly rated: Awaited<ReturnType<typeof ratedDialogs>>;
  readonly passFrom: number | undefined;
}

export async function auditOne(context: AuditContext, judge: ChosenJudge): Promise<Audited> {
  const { db, corpusId, scores, period, scale, rated, passFrom } = context;
  const { name, version, source } = judge;
  const rows = await scoresFrom(db, corpusId, source, period);
  const both = rows.flatMap((row) => {
    const human = rated.get(row.rowId);
    return human ? { ...row, ...human } : [];
  });
  const drawn = both.filter(({ isDrawn }) => isDrawn);
  const dialogs = drawn.length >= FEWEST_AUDITED ? drawn : both;
  const cutoff =
    'name' in source
      ? importedCutoff(
          rows.map(({ answer }) => answer),
          dialogs,
          { scale, passFrom, isNamed: answersQuestion(name, scores.question) },
        )
      : scaleCutoff(scale);
  const { statistics, disagreements, biasFor } = measureJudge(dialogs, cutoff, scale);

  const outcomes = 'name' in source ? [] : await outcomesBySystem(db, source.judgeId, period);
  // Hand-picked dialogs are judged because they were rated, and would tilt the pass rate.
  const unpicked = rows.filter(
    ({ rowId }) => drawn.length === 0 || rated.get(rowId)?.isDrawn !== false,
  );
  const rowsOf = groupBy(rows, ({ system }) => system);
  const unpickedOf = groupBy(unpicked, ({ system }) => system);
  const hasMark = cutoff.kind !== 'matched' || dialogs.length > 0;
  const systems = scores.systems.map(({ system, goodShare }): SystemAudit => {
    const verdicts = unpickedOf.get(system)?.map(({ answer }) => Number(passes(answer, cutoff)));
    const counts = outcomes.find((one) => one.system === system);
    const { refused = 0, overlong = 0, invalid = 0 } = counts ?? {};
    return {
      system,
      judged: rowsOf.get(system)?.length ?? 0,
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
  const saving = (statistics.savableShare * (rows.length - both.length)) / scores.overall.dialogs;
  const ratingsGiven = sumOf(drawn, ({ ratings }) => ratings.length);
  const figures: JudgeFigures = {
    name,
    version,
    cutoff,
    judged: rows.length,
    audited: dialogs.length,
    isRandomSample: dialogs.length === drawn.length && scores.overall.basis !== 'partial',
    ...statistics,
    ratingsSaved: Math.round((ratingsGiven * saving) / (1 - saving)) || 0,
    systems,
    disagreements: widest.map(({ rowId, system, answer, ratings }) => ({
      dialog: reasons.get(rowId)?.id ?? '',
      system,
      judge: answer,
      people: ratings,
      reason: reasons.get(rowId)?.reason || null,
    })),
  };
  return { audit: { ...figures, ...assess(figures) }, dialogs };
}
