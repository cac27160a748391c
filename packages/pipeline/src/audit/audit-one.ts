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
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import { scoredRatings } from '@dialometer/store/scores/scoring-data';
import { humanLabels } from '../labelling/human-labels.ts';
import type { Scope } from '../scope/scope.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import {
  type AuditedDialog,
  type JudgeFigures,
  measureJudge,
  type SystemAudit,
} from './measure.ts';
import { importedReading, passes, scaleReading } from './reading.ts';
import { type JudgeVerdict, verdictOn } from './wording.ts';

const MOST_DISAGREEMENTS = 5;
const MOST_MEASURED_FOR_LENGTH = 1000;
const FEWEST_AT_RANDOM = 20;

export interface ChosenJudge {
  readonly name: string;
  readonly version: number | null;
  readonly source: ScoreSource;
}

export interface JudgeAudit extends JudgeFigures {
  readonly verdict: JudgeVerdict;
  /** In whole sentences. */
  readonly findings: readonly string[];
}

export interface Audited {
  readonly audit: JudgeAudit;
  readonly dialogs: readonly AuditedDialog[];
}

/** By dialog. A judge's examples have no ratings that count, so they are not among them. */
export async function ratedDialogs(db: Database, { corpus }: Scope, question: StoredQuestion) {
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
  readonly scale: Scale;
  readonly rated: Awaited<ReturnType<typeof ratedDialogs>>;
  readonly passFrom: number | undefined;
}

export async function auditOne(context: AuditContext, judge: ChosenJudge): Promise<Audited> {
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
