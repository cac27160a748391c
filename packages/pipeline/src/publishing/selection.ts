import { advice, option, type Text } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, listed, quoted } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { abstainedDialogs, unsureDialogs } from '@dialometer/store/batches/candidates';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import { dialogRowIds } from '@dialometer/store/dialogs';
import type { Period } from '@dialometer/store/period';
import { targetOf } from '@dialometer/store/questionnaires';
import { recordChosenDraw } from '../draws/chosen-draw.ts';
import { chooseRandomDraw, recordRandomDraw } from '../draws/random-draw.ts';
import type { PeriodOptions } from '../scope/period.ts';
import type { Scope } from '../scope/scope.ts';

export interface SelectionOptions extends PeriodOptions {
  /** How many dialogs to draw at random or, with `unsure` or `abstained`, to take at most. */
  readonly sample?: number;
  /** Draw from these systems only. */
  readonly systems?: readonly string[];
  /** The dialogs whose human label is still unsure. */
  readonly unsure?: boolean;
  /** The dialogs that the model abstained on. */
  readonly abstained?: boolean;
  /** Dialogs by their ids. */
  readonly dialogs?: readonly string[];
}

export interface Selection {
  readonly purpose: 'random' | 'targeted';
  /** In random order. */
  readonly dialogIds: readonly number[];
  /** The same dialogs, where some are to be rated together. */
  readonly sets?: readonly (readonly number[])[];
  /** Call it in the transaction that creates the batch. Returns the id of the draw. */
  record(db: Database, scope: Scope): Promise<number>;
}

/** For a trial run, which takes a random sample unless the options choose dialogs in another way. */
export function withSample<Options extends SelectionOptions>(
  options: Options,
  size: number,
): Options {
  const { sample, unsure, abstained, dialogs } = options;
  return unsure || abstained || dialogs ? options : { ...options, sample: sample ?? size };
}

export async function selectDialogs(
  db: Database,
  scope: Scope,
  options: SelectionOptions,
  seed: number,
  period: Period,
): Promise<Selection> {
  const { sample, systems, unsure, abstained, dialogs } = options;
  const targets = [unsure, abstained, dialogs].filter(Boolean).length;
  if (targets === 0 && sample !== undefined) {
    const draw = await chooseRandomDraw(db, scope, { size: sample, seed, systems, period });
    const dialogIds = nonEmpty(
      draw.dialogIds,
      'Every dialog has been drawn before',
      advice`Import more dialogs, or get more ratings with ${option('unsure')} or ${option('dialogs')}.`,
    );
    return {
      purpose: 'random',
      dialogIds,
      sets: draw.sets,
      record: (db, to) => recordRandomDraw(db, to, draw),
    };
  }
  if (targets !== 1 || systems?.length || (dialogs && sample !== undefined)) {
    throw invalid(
      'It is not clear which dialogs are to be rated',
      advice`Give one of ${option('sample', 100)}, ${option('unsure')}, ${option('abstained')} and ${option('dialogs')}. ${option('systems')} goes with a random sample only.`,
    );
  }
  const inside = new Set(await dialogRowIds(db, scope.corpus.id, period));
  const targeted = nonEmpty(
    (await targetedDialogs(db, scope, options)).filter((id) => inside.has(id)),
    'None of these dialogs lies in the period',
    'Give a longer one.',
  );
  const dialogIds = seededRandom(seed).shuffle(targeted.slice(0, sample));
  const record = (db: Database, to: Scope) => recordChosenDraw(db, to, 'targeted', dialogIds);
  return { purpose: 'targeted', dialogIds, record };
}

async function targetedDialogs(db: Database, scope: Scope, options: SelectionOptions) {
  const { corpus, questionnaire } = scope;
  const question = targetOf(questionnaire).rowId;
  if (options.unsure) {
    const unsure = await unsureDialogs(db, corpus.id, question);
    return nonEmpty(
      unsure,
      'No human label is unsure',
      advice`Give ${option('sample', 100)} in its place.`,
    );
  }
  if (options.abstained) {
    const abstained = await abstainedDialogs(db, corpus.id, question);
    const remedy = 'It abstains only where it was trained for a given accuracy.';
    return nonEmpty(abstained, 'The model has abstained on no dialog', remedy);
  }
  const { dialogs = [] } = options;
  const found = await findDialogKeys(db, corpus.id, dialogs);
  const unknown = dialogs.filter((id) => !found.has(id));
  const remedy = 'Give the ids that the dialogs were imported with.';
  // A dialog can be named twice, by its id and by an alias.
  const rowIds = [...new Set(Array.from(found.values(), ({ rowId }) => rowId))];
  rowIds.sort((a, b) => a - b);
  if (unknown.length === 0) return nonEmpty(rowIds, 'No dialog is named', remedy);
  const some = listed(unknown.slice(0, 5).map(quoted));
  const message = `Corpus "${corpus.name}" lacks ${counted(unknown.length, 'named dialog')}: ${some}`;
  throw new DialometerError('not-found', message, { remedy });
}

function nonEmpty(dialogIds: readonly number[], cause: string, remedy: Text) {
  if (dialogIds.length > 0) return dialogIds;
  throw new DialometerError('not-ready', cause, { remedy });
}
