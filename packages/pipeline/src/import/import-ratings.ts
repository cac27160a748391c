import { DialometerError } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Reading } from '@dialometer/formats/input/read-files';
import { answerColumns } from '@dialometer/store/answer-columns';
import { analyze, vacuum } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import {
  conflictingRatings,
  publishRatings,
  type RatingConflict,
  stageRatings,
  updateDecisions,
} from '@dialometer/store/import/staged-ratings';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { recordImportedDraw } from '../draws/imported-draw.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { ScopeOptions } from '../scope/scope.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { assignmentKeys } from './assignment-keys.ts';
import type { RatingInput } from './checked-ratings.ts';
import { checkedRatings } from './checked-ratings.ts';
import { type InputReport, nothingFound, reportOn, startReading } from './input.ts';
import { withKnownDialogs } from './known-dialogs.ts';
import { PAGE_ROWS, pagesOf, writeOverlapped } from './pages.ts';
import { type Staging, withStaging } from './staging.ts';

export interface ImportRatingsOptions extends RatingInput, ScopeOptions {
  /** The rated dialogs are no random sample within each system, so their labels only train. */
  readonly handPicked?: boolean;
  /** Check and count everything, and keep nothing. */
  readonly dryRun?: boolean;
}

export interface ImportedRatings extends InputReport {
  readonly corpus: string;
  readonly questionnaire: string;
  readonly added: number;
  /** What `removeRatings` needs to take them back. Null if nothing was kept. */
  readonly importId: number | null;
  /** Ratings that the corpus already had, or that the input repeats. */
  readonly alreadyHad: number;
  /** Assignments that a platform has approved or rejected since they were first imported. */
  readonly decided: number;
  /** Dialogs that now count as sampled at random or, with `handPicked`, as chosen. */
  readonly newlyRated: number;
}

interface Job {
  readonly staging: Staging;
  readonly corpus: Corpus;
  readonly definition: Questionnaire;
  readonly reading: ImportRatingsOptions & Reading;
}

/** Adds ratings to a corpus: all of them or, after any failure, none. */
export async function importRatings(
  workspace: Workspace,
  options: ImportRatingsOptions,
): Promise<ImportedRatings> {
  const { db } = workspace;
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const reading = startReading(options, workspace.reporter);

  const counts = await withStaging(db, async (staging) => {
    const job = { staging, corpus, definition, reading };
    const staged = await stage(db, job);
    if (staged === 0) throw nothingFound('ratings', reading);
    await analyze(db, 'stagedRatings');

    return staging.publish((db) => publish(db, job, staged), options);
  });
  await vacuum(db, 'stagedRatings');
  return { corpus: corpus.name, questionnaire: definition.id, ...counts, ...reportOn(reading) };
}

async function publish(
  db: Database,
  { staging, corpus, definition, reading }: Job,
  staged: number,
) {
  await claimCorpus(db, corpus.name);
  const questionnaire = await adoptQuestionnaire(db, corpus.id, definition);
  const rows = { importId: staging.importId, corpusId: corpus.id, questionnaire };
  const added = await publishRatings(db, rows);
  await analyze(db, 'assignments', 'ratings');
  const conflicts = added < staged ? await conflictingRatings(db, rows) : [];
  for (const row of conflicts) reading.log.reject(conflict(row), staging.placeOf(row));
  return {
    added,
    importId: added > 0 && !reading.dryRun ? staging.importId : null,
    alreadyHad: staged - added - conflicts.length,
    decided: await updateDecisions(db, rows),
    newlyRated: added && (await recordImportedDraw(db, { corpus, questionnaire }, reading)),
  };
}

/** Returns the number of ratings. */
async function stage(db: Database, { staging, corpus, definition, reading }: Job): Promise<number> {
  const keyOf = assignmentKeys(definition.id);
  let position = 0;
  await writeOverlapped(pagesOf(checkedRatings(definition, reading), PAGE_ROWS), async (page) => {
    const known = await withKnownDialogs(db, corpus, page, reading.log);
    const rows = known.map(({ item, place, rowId }) => {
      const { assignment = {}, value, workSeconds } = item;
      const { file, line } = staging.originOf(place);
      return {
        importId: staging.importId,
        position: position++,
        file,
        line,
        key: keyOf(item, place),
        platform: assignment.platform ?? 'import',
        rater: item.raterId ?? undefined,
        platformStatus: assignment.status,
        approvalRate: assignment.approvalRate,
        approvalCount: assignment.approvalCount,
        totalSeconds: assignment.workSeconds ?? workSeconds,
        submittedAt: assignment.submittedAt,
        dialogId: rowId,
        question: definition.questions.findIndex(({ id }) => id === item.question) + 1,
        ...answerColumns(value),
        workSeconds,
      };
    });
    await stageRatings(db, rows);
  });
  return position;
}

function conflict({ rater, dialog, question, stored, given }: RatingConflict): DialometerError {
  const who = rater === null ? 'this assignment' : `rater ${quoted(rater)}`;
  const cause = `${who} already answered "${question}" of dialog ${quoted(dialog)} with ${quoted(stored)}, not ${quoted(given)}`;
  return new DialometerError('conflict', cause, {
    remedy:
      'A rating never changes: remove one of the two rows, or give it another rater_id. If an earlier import was wrong, ratings:remove takes it back.',
  });
}
