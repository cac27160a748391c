import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { counted, listed, money, quoted } from '@dialometer/core/phrases';
import { usersOf } from '@dialometer/formats/dialogs/about';
import { vacuum } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus, listCorpora } from '@dialometer/store/corpora';
import { atomically, type Database } from '@dialometer/store/database';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { discardAbandonedImports, discardImport } from '@dialometer/store/import/imports';
import { overwriteDeletedRows } from '@dialometer/store/import/overwrite';
import {
  aliasesOf,
  deleteDialogs,
  dialogsMentioning,
  type Losses,
  lossesOf,
  openBatchesShowing,
  type RemovalScope,
  unfinishedImportsRating,
  versionsInSystem,
} from '@dialometer/store/import/removal';
import { resolveCorpus } from '../scope/choose.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { backupsWith, Erasures } from './erasures.ts';

export interface RemoveOptions {
  readonly corpus?: string;
  /** Remove only this end user's dialogs: from every corpus, unless one is named. */
  readonly user?: string;
  /** Remove only this system's dialogs, as after an import under the wrong name. */
  readonly system?: string;
  /** Gets a sentence that says what would go. Nothing goes unless it agrees. */
  confirm(question: string): boolean | Promise<boolean>;
}

export interface Removal extends Losses {
  /** Several are separated by commas. */
  readonly corpus: string;
  readonly removed: boolean;
  /** What went, or would have gone, in words. */
  readonly description: string;
  /** Where an erased user still is: the workspace's backups, and corpora besides the named one. */
  readonly backups: string[];
  readonly otherCorpora: string[];
  /** False on a server, which keeps deleted rows in its files and its log for a time. */
  readonly overwritten: boolean;
}

/** Deletes a corpus, or the dialogs of one system or end user, with their ratings and labels. */
export async function removeDialogs(
  workspace: Workspace,
  options: RemoveOptions,
): Promise<Removal> {
  const { db } = workspace;
  const user = options.user?.trim();
  const { system } = options;
  if (user !== undefined && system !== undefined)
    throw invalid('A user is erased from every system', advice`Leave ${option('system')} out.`);
  await discardAbandonedImports(db);
  const all = await listCorpora(db);
  const isEverywhere = user !== undefined && options.corpus === undefined && all.length > 0;
  const corpora = isEverywhere ? all : [await resolveCorpus(workspace, options.corpus)];
  const plan = await planRemoval(db, corpora, { user, system });
  const { description, losses } = plan;
  const removed = await options.confirm(`Delete ${description}? This cannot be undone.`);
  const left = { backups: [], otherCorpora: [], overwritten: false };
  const removal = { corpus: plan.names.join(', '), removed, description, ...losses, ...left };
  if (!removed) return removal;

  // Before the corpus is claimed: a running import claims it while it holds its own row.
  for (const importId of (await planRemoval(db, corpora, { user, system })).unfinished)
    await discardImport(db, importId);
  await atomically(db, async (db) => {
    for (const { name } of corpora) await claimCorpus(db, name);
    const now = await planRemoval(db, corpora, { user, system }, true);
    if (describe(now.losses) !== describe(losses)) {
      throw new DialometerError('conflict', 'The corpus changed while you were being asked', {
        remedy: 'Run the command again. Nothing was deleted.',
      });
    }
    if (user !== undefined) {
      const dialogs = await dialogsByRowId(db, now.scope.dialogIds ?? []);
      const ids = [...dialogs.map(({ id }) => id), ...(await aliasesOf(db, now.scope))];
      await Erasures.remember(db, user, ids, dialogs);
    }
    await deleteDialogs(db, now.scope);
  });
  const overwritten = user !== undefined && !workspace.databaseUrl;
  if (overwritten) await overwriteDeletedRows(db);
  else
    await vacuum(
      db,
      'transcripts',
      'dialogs',
      'ratings',
      'assignments',
      'stagedDialogs',
      'stagedRatings',
    );
  if (user === undefined) return removal;
  const elsewhere = new Set((await dialogsOfUser(db, user)).map(({ corpusId }) => corpusId));
  return {
    ...removal,
    backups: await backupsWith(workspace, user),
    otherCorpora: all.filter(({ id }) => elsewhere.has(id)).map(({ name }) => name),
    overwritten,
  };
}

async function planRemoval(
  db: Database,
  corpora: Corpus[],
  { user, system }: Pick<RemoveOptions, 'user' | 'system'>,
  isKnown = false,
) {
  const corpusIds = corpora.map(({ id }) => id);
  const found = user === undefined ? [] : await dialogsOfUser(db, user);
  const stored = found.filter(({ corpusId }) => corpusId !== null && corpusIds.includes(corpusId));
  const scope: RemovalScope = {
    corpusIds,
    dialogIds:
      user === undefined
        ? await dialogsOfSystem(db, corpusIds, system)
        : [...new Set(stored.flatMap(({ rowIds }) => rowIds))],
  };
  const [batch] = await openBatchesShowing(db, scope);
  if (batch !== undefined) {
    throw new DialometerError(
      'refused',
      `Batch ${batch} is open, and shows these dialogs to raters`,
      {
        remedy: advice`End it with ${step('closeHits', { batch })}, and pay for the work that was done.`,
      },
    );
  }
  const staging = found.flatMap(({ importId }) => importId ?? []);
  const unfinished = [...new Set([...staging, ...(await unfinishedImportsRating(db, scope))])];
  // An erasure that was killed after its deletions must be able to finish.
  if (
    user !== undefined &&
    !isKnown &&
    stored.length + unfinished.length === 0 &&
    !(await Erasures.load(db)).hasUser(user)
  ) {
    throw new DialometerError('not-found', `The corpus has no dialogs of user ${quoted(user)}`, {
      remedy: advice`Give the id exactly as the log has it, and check ${option('corpus')}.`,
    });
  }
  const holding = corpora.filter(({ id }) => stored.some(({ corpusId }) => corpusId === id));
  const names = (holding.length > 0 ? holding : corpora).map(({ name }) => name);
  const where = `${names.length > 1 ? 'corpora' : 'corpus'} ${listed(names.map((name) => `"${name}"`))}`;
  const [kind, name] = user === undefined ? ['system', system] : ['user', user];
  const what = name === undefined ? where : `the dialogs of ${kind} ${quoted(name)} in ${where}`;
  const staged =
    unfinished.length > 0 ? `, and ${counted(unfinished.length, 'unfinished import')}` : '';
  const losses = await lossesOf(db, scope);
  return { scope, names, unfinished, losses, description: `${what}: ${describe(losses)}${staged}` };
}

/** Undefined, which stands for all dialogs, if no system is named. */
async function dialogsOfSystem(db: Database, corpusIds: number[], system: string | undefined) {
  if (system === undefined) return undefined;
  const rowIds = await versionsInSystem(db, corpusIds, system);
  if (rowIds.length > 0) return rowIds;
  throw new DialometerError('not-found', `The corpus has no system ${quoted(system)}`, {
    remedy: advice`Its systems are listed by ${step('workspaceStatus')}.`,
  });
}

async function dialogsOfUser(db: Database, user: string) {
  const candidates = await dialogsMentioning(db, user);
  return candidates.filter(({ isNamed, meta }) => isNamed || usersOf({ meta }).includes(user));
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
