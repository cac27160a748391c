import { DialometerError } from '@dialometer/core/error';
import { counted, listed, money, quoted } from '@dialometer/core/phrases';
import { vacuum } from '@dialometer/store/bulk';
import { claimCorpus } from '@dialometer/store/corpora';
import { atomically, type Database } from '@dialometer/store/database';
import { discardAbandonedImports, discardImport } from '@dialometer/store/import/imports';
import {
  deleteDialogs,
  type Losses,
  lossesOf,
  openBatchesShowing,
  type RemovalScope,
  unfinishedImportsWith,
} from '@dialometer/store/import/removal';
import { resolveCorpus } from '../scope/choose.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface RemoveOptions {
  readonly corpus?: string;
  /** Remove only this end user's dialogs. */
  readonly user?: string;
  /** Gets a sentence that says what would go. Nothing goes unless it agrees. */
  confirm(question: string): boolean | Promise<boolean>;
}

export interface Removal extends Losses {
  readonly corpus: string;
  readonly removed: boolean;
  /** What went, or would have gone, in words. */
  readonly description: string;
}

/** Deletes a corpus, or one end user's dialogs, with their ratings and labels. */
export async function removeDialogs(
  workspace: Workspace,
  options: RemoveOptions,
): Promise<Removal> {
  const { db } = workspace;
  const { user } = options;
  await discardAbandonedImports(db);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const scope = { corpusId: corpus.id, user };
  const losses = await checkedLosses(db, scope);
  const unfinished = await unfinishedImportsWith(db, scope);
  if (user !== undefined && losses.dialogs + unfinished.length === 0) throw unknownUser(user);
  const what =
    user === undefined
      ? `corpus "${corpus.name}"`
      : `the dialogs of user ${quoted(user)} in corpus "${corpus.name}"`;
  const staged =
    unfinished.length > 0 ? `, and ${counted(unfinished.length, 'unfinished import')}` : '';
  const description = `${what}: ${describe(losses)}${staged}`;
  const removed = await options.confirm(`Delete ${description}? This cannot be undone.`);
  if (removed) {
    // Before the corpus is claimed: a running import claims it while it holds its own row.
    for (const importId of await unfinishedImportsWith(db, scope))
      await discardImport(db, importId);
    await atomically(db, async (db) => {
      await claimCorpus(db, corpus.name);
      if (describe(await checkedLosses(db, scope)) !== describe(losses)) {
        throw new DialometerError('conflict', 'The corpus changed while you were being asked', {
          remedy: 'Run the command again. Nothing was deleted.',
        });
      }
      await deleteDialogs(db, scope);
    });
    await vacuum(
      db,
      'transcripts',
      'dialogs',
      'ratings',
      'assignments',
      'stagedDialogs',
      'stagedRatings',
    );
  }
  return { corpus: corpus.name, removed, description, ...losses };
}

async function checkedLosses(db: Database, scope: RemovalScope): Promise<Losses> {
  const [open] = await openBatchesShowing(db, scope);
  if (open === undefined) return lossesOf(db, scope);
  throw new DialometerError('refused', `Batch ${open} is open, and shows these dialogs to raters`, {
    remedy: 'End it with hits:close, and pay for the work that was done.',
  });
}

function unknownUser(user: string): DialometerError {
  return new DialometerError('not-found', `The corpus has no dialogs of user ${quoted(user)}`, {
    remedy: 'Give the id exactly as the "user" field of the dialogs has it, and check --corpus.',
  });
}

function describe({ dialogs, ratings, collectedRatings, payments }: Losses): string {
  const origins = `${counted(collectedRatings, 'collected', 'collected')} from raters, ${counted(ratings - collectedRatings, 'imported', 'imported')}`;
  return listed([
    `${counted(dialogs, 'dialog')} with all labels`,
    ratings > 0 ? `${counted(ratings, 'rating')} (${origins})` : 'no ratings',
    ...payments.map(
      ({ currency, batches, spentCents, owedCents }) =>
        `the payment record of ${counted(batches, 'batch', 'batches')} (${money(spentCents, currency)} spent, ${money(owedCents, currency)} still owed)`,
    ),
  ]);
}
