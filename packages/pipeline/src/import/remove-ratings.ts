import { advice, option, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { namesOf } from '@dialometer/formats/input/columns';
import { analyze } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus } from '@dialometer/store/corpora';
import { atomically, type Database } from '@dialometer/store/database';
import {
  deleteImportedRatings,
  latestRatingsImport,
  type RatingsImport,
} from '@dialometer/store/import/imported-ratings';
import { resolveCorpus } from '../scope/choose.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Removal, RemoveOptions } from './remove-dialogs.ts';

export interface RemoveRatingsOptions extends Omit<RemoveOptions, 'user'> {
  /** As `importRatings` returned it. Naming it keeps a repeated call from taking a second import. */
  readonly importId?: number;
}

export type RatingsRemoval = Pick<Removal, 'corpus' | 'removed' | 'description' | 'ratings'>;

/**
 * Takes back the corpus's latest import of ratings. An earlier one has to wait its turn, since a
 * later one may have counted on its ratings and its draw.
 */
export async function removeRatings(
  workspace: Workspace,
  options: RemoveRatingsOptions,
): Promise<RatingsRemoval> {
  const { db } = workspace;
  const corpus = await resolveCorpus(workspace, options.corpus);
  const latest = await checkedImport(db, corpus, options.importId);
  const description = describe(latest);
  const removed = await options.confirm(`Delete ${description}?`);
  if (removed) {
    await atomically(db, async (db) => {
      await claimCorpus(db, corpus.name);
      await checkedImport(db, corpus, latest.importId);
      await deleteImportedRatings(db, corpus.id, latest.importId);
    });
    await analyze(db, 'assignments', 'ratings');
  }
  return { corpus: corpus.name, removed, description, ratings: latest.ratings };
}

async function checkedImport(db: Database, corpus: Corpus, importId: number | undefined) {
  const latest = await latestRatingsImport(db, corpus.id);
  if (!latest) {
    throw new DialometerError('not-found', `Corpus "${corpus.name}" has no imported ratings`, {
      remedy: advice`Check ${option('corpus')}. Ratings that a batch collected are never deleted on their own.`,
    });
  }
  if (latest.importId === importId) return latest;
  throw new DialometerError(
    'refused',
    `Only the latest import can be taken back: ${describe(latest)}`,
    {
      remedy: advice`If you mean that one, run ${step('removeRatings', { importId: latest.importId })}.`,
    },
  );
}

function describe({ importId, files, ratings }: RatingsImport): string {
  const origin = files.length > 0 ? `, from ${namesOf(files)}` : '';
  return `the ${counted(ratings, 'rating')} of import ${importId}${origin}`;
}
