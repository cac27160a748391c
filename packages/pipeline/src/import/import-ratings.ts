import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Found, Reading } from '@dialometer/formats/input/read-files';
import { checkRating, type RatingRow } from '@dialometer/formats/ratings/rating-row';
import { type RatingOptions, readRatings } from '@dialometer/formats/ratings/read-ratings';
import { answerColumns } from '@dialometer/store/answer-columns';
import { analyze, vacuum } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { rowIdOf } from '@dialometer/store/dialog-keys';
import {
  conflictingRatings,
  handPickedDialogs,
  publishRatings,
  type RatingConflict,
  rekeyStagedRatings,
  stageRatings,
  unknownRatings,
  updateDecisions,
} from '@dialometer/store/import/staged-ratings';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { recordImportedDraws } from '../draws/imported-draw.ts';
import { resolveCorpus } from '../scope/choose.ts';
import { loadQuestionnaire } from '../scope/load-questionnaire.ts';
import type { ScopeOptions } from '../scope/scope.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { AssignmentKeys } from './assignment-keys.ts';
import {
  type InputOptions,
  type InputReport,
  type Items,
  nothingFound,
  numbered,
  reportOn,
  startReading,
  withIdPrefix,
} from './input.ts';
import { withKnownItems } from './known-items.ts';
import { PAGE_ROWS, pagesOf, writeOverlapped } from './pages.ts';
import { type Staging, withStaging } from './staging.ts';

export interface RatingInput extends InputOptions, RatingOptions {
  /** In place of `files`. */
  readonly ratings?: Items<RatingRow>;
}

/** The ratings of an import, as they would be stored. */
export async function* checkedRatings(
  questionnaire: Questionnaire,
  reading: RatingInput & Reading,
  isDialog?: (id: string) => Promise<boolean>,
) {
  const { files = [], ratings, log } = reading;
  const rows = ratings
    ? numbered('ratings', ratings)
    : readRatings(files, questionnaire, reading, isDialog);
  for await (const { item: row, place } of rows) {
    const item = log.attempt(place, () => checkRating(row, questionnaire));
    if (item) yield { item: withIdPrefix(item, reading), place };
  }
}

export interface ImportRatingsOptions extends RatingInput, ScopeOptions, Abortable {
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
  /** Dialogs that now count as sampled at random or as chosen. */
  readonly newlyRated: number;
  /** Dialogs that the file itself marks as hand-picked. */
  readonly markedHandPicked: number;
}

/** Adds ratings to a corpus: all of them or, after any failure, none. */
export async function importRatings(
  opened: Workspace,
  options: ImportRatingsOptions,
): Promise<ImportedRatings> {
  const workspace = abortable(opened, options);
  const { db } = workspace;
  const corpus = await resolveCorpus(workspace, options.corpus);
  const definition = await loadQuestionnaire(workspace, corpus, options.questionnaire);
  const readers = [...(options.readers ?? []), ...workspace.extensions.ratingReaders];
  const reading = startReading({ ...options, readers }, workspace.reporter);
  const isDialog = async (id: string) =>
    (await rowIdOf(db, corpus.id, (reading.idPrefix ?? '') + id)) !== undefined;

  const counts = await withStaging(db, async (staging) => {
    const ratings = new RatingsImport({ staging, corpus, definition, reading });
    const read = await ratings.stage(db, checkedRatings(definition, reading, isDialog));
    if (read === 0) throw nothingFound('ratings', reading);
    return staging.publish(options, async (db) => {
      const counts = await ratings.publish(db);
      const importId = counts.added > 0 && !options.dryRun ? staging.importId : null;
      return [{ ...counts, importId }, counts.added > 0];
    });
  });
  await vacuum(db, 'stagedRatings');
  return { corpus: corpus.name, questionnaire: definition.id, ...counts, ...reportOn(reading) };
}

interface Job {
  readonly staging: Staging;
  readonly corpus: Corpus;
  readonly definition: Questionnaire;
  readonly reading: Reading & { readonly handPicked?: boolean };
}

/** Checked ratings on their way into a corpus, from files of their own or from a log. */
export class RatingsImport {
  readonly #job: Job;
  readonly #keys: AssignmentKeys;
  #staged = 0;

  constructor(job: Job) {
    this.#job = job;
    this.#keys = new AssignmentKeys(job.definition.id);
  }

  /** Returns how many there are. */
  async stage(db: Database, ratings: Items<Found<RatingRow>>): Promise<number> {
    const { staging, corpus, definition, reading } = this.#job;
    await writeOverlapped(pagesOf(ratings, PAGE_ROWS), (page) => async () => {
      const known = await withKnownItems(db, corpus, definition, page, reading.log);
      const rows = known.map(({ item, place, rowId, externalId, other }) => {
        const { assignment = {}, value, workSeconds } = item;
        const { file, line } = staging.originOf(place);
        return {
          importId: staging.importId,
          position: this.#staged++,
          file,
          line,
          key: this.#keys.keyOf(externalId, item, place.file, other?.externalId),
          platform: assignment.platform ?? 'import',
          rater: item.raterId ?? undefined,
          platformStatus: assignment.status,
          approvalRate: assignment.approvalRate,
          approvalCount: assignment.approvalCount,
          totalSeconds: assignment.workSeconds ?? workSeconds,
          submittedAt: assignment.submittedAt,
          dialogId: rowId,
          turn: item.turn ?? 0,
          otherDialogId: other?.rowId,
          question: definition.questions.findIndex(({ id }) => id === item.question) + 1,
          ...answerColumns(value),
          workSeconds,
          handPicked: item.handPicked,
        };
      });
      await stageRatings(db, rows);
    });
    await analyze(db, 'stagedRatings');
    return this.#staged;
  }

  /** Call it in the import's last transaction. */
  async publish(db: Database) {
    const { staging, corpus, definition, reading } = this.#job;
    const { log, handPicked } = reading;
    await claimCorpus(db, corpus.name);
    const questionnaire = await adoptQuestionnaire(db, corpus.id, definition);
    const rows = { importId: staging.importId, corpusId: corpus.id, questionnaire };
    if (this.#keys.hasUnknownRaters)
      await rekeyStagedRatings(
        db,
        rows,
        this.#keys.changes(await unknownRatings(db, rows), log.note),
      );
    const chosen = new Set(await handPickedDialogs(db, rows));
    const added = await publishRatings(db, rows);
    await analyze(db, 'assignments', 'ratings');
    const conflicts = added < this.#staged ? await conflictingRatings(db, rows) : [];
    for (const row of conflicts) log.reject(conflict(row), staging.placeOf(row));
    const scope = { corpus, questionnaire };
    const isPicked = (dialogId: number) => handPicked === true || chosen.has(dialogId);
    return {
      added,
      alreadyHad: this.#staged - added - conflicts.length,
      decided: await updateDecisions(db, rows),
      newlyRated: added && (await recordImportedDraws(db, scope, staging.importId, isPicked)),
      markedHandPicked: chosen.size,
    };
  }
}

function conflict(row: RatingConflict): DialometerError {
  const { rater, dialog, turn, question, stored, given } = row;
  const who = rater === null ? 'this assignment' : `rater ${quoted(rater)}`;
  const cause = `${who} already answered "${question}" of ${turn ? `turn ${turn} in ` : ''}dialog ${quoted(dialog)} with ${quoted(stored)}, not ${quoted(given)}`;
  return new DialometerError('conflict', cause, {
    remedy: advice`A rating never changes: remove one of the two rows, or give it another rater_id. If an earlier import was wrong, ${step('removeRatings')} takes it back.`,
  });
}
