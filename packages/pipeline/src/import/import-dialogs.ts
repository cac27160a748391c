import { advice, option, step, type Text } from '@dialometer/core/advice';
import { DEFAULT_SYSTEM } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import {
  type CanonicalDialog,
  canonicalDialog,
  hasDigest,
  inSystem,
} from '@dialometer/formats/dialogs/canonical';
import type { Draft } from '@dialometer/formats/dialogs/piece';
import { type DialogOptions, readDialogs } from '@dialometer/formats/dialogs/read-dialogs';
import type { Found, Reading } from '@dialometer/formats/input/read-files';
import { idOf } from '@dialometer/formats/input/values';
import type { FeatureSet } from '@dialometer/ssl/learner';
import { vacuum } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus, listCorpora } from '@dialometer/store/corpora';
import type { Database } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import {
  adoptStoredIds,
  analyzeStagedDialogs,
  publishAliases,
  publishDialogs,
} from '@dialometer/store/import/staged-dialogs';
import { featureEncoder } from '../labelling/examples.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import { withoutErasedDialogs } from './erasures.ts';
import {
  type InputOptions,
  type InputReport,
  type Items,
  nothingFound,
  numbered,
  reportOn,
  startReading,
} from './input.ts';
import { type LoggedOptions, LoggedValues } from './logged-values.ts';
import { pagesOf, writeOverlapped } from './pages.ts';
import { settleReturningDialogs } from './returning-dialogs.ts';
import { withStaging } from './staging.ts';
import { type GivenSystem, UnnamedDialogs } from './unnamed-dialogs.ts';

export interface DialogInput extends InputOptions, DialogOptions {
  /** In place of `files`. */
  readonly dialogs?: Items<Draft>;
}

/** The dialogs of an import or a dry run, as they would be stored. */
export async function* checkedDialogs(
  reading: DialogInput & Reading,
): AsyncGenerator<Found<CanonicalDialog>> {
  const { files = [], dialogs, idPrefix, log } = reading;
  const system = idOf(reading.system, 'The name of the system');
  for await (const { item: draft, place } of dialogs
    ? numbered('dialogs', dialogs)
    : readDialogs(files, reading)) {
    const item = log.attempt(place, () =>
      canonicalDialog(draft, system ?? DEFAULT_SYSTEM, log.note),
    );
    if (!item) continue;
    if (system && item.dialog.system !== system)
      log.note(advice`Dialogs that name their own system kept it, in spite of ${option('system')}`);
    yield { item: idPrefix && !item.isUnnamed ? prefixed(item, idPrefix) : item, place };
  }
}

function prefixed(item: CanonicalDialog, idPrefix: string): CanonicalDialog {
  return {
    ...item,
    dialog: { ...item.dialog, id: idPrefix + item.dialog.id },
    aliases: item.aliases.map((alias) => idPrefix + alias),
  };
}

export interface ImportDialogsOptions extends DialogInput, LoggedOptions, Abortable {
  /** Made if it is new. */
  readonly corpus?: string;
  /** Check and count everything, and keep nothing. */
  readonly dryRun?: boolean;
  /** A learner's features, to compute while the dialogs are in memory and the database is busy. */
  readonly features?: FeatureSet;
}

export interface DialogCounts {
  readonly added: number;
  /** Dialogs that the corpus already had, or that the input repeats. */
  readonly alreadyHad: number;
  /** Dialogs that came back with further turns. */
  readonly grown: number;
  /** Of those that it had, the ones that got a start, a task or a user. */
  readonly filledIn: number;
  /** New ratings and outside scores that fields of the log hold. */
  readonly ratings: number;
  readonly scores: number;
}

export interface ImportedDialogs extends DialogCounts, InputReport {
  readonly corpus: string;
}

const DEFAULT_CORPUS = 'default';
const PAGE_CHARACTERS = 2_000_000;
/** Each dialog weighs this much besides its text, so that pages of tiny ones stay short. */
const ROW_CHARACTERS = 200;

/** Adds dialogs to a corpus: all of them or, after any failure, none. */
export async function importDialogs(
  opened: Workspace,
  options: ImportDialogsOptions,
): Promise<ImportedDialogs> {
  const workspace = abortable(opened, options);
  const readers = [...(options.readers ?? []), ...workspace.extensions.readers];
  const reading = startReading({ ...options, readers }, workspace.reporter);
  const counts = await storeDialogs(workspace, checkedDialogs(reading), reading);
  return { ...counts, ...reportOn(reading) };
}

export async function storeDialogs(
  workspace: Workspace,
  dialogs: AsyncIterable<Found<CanonicalDialog>>,
  reading: ImportDialogsOptions & Reading,
): Promise<DialogCounts & { corpus: string }> {
  const { db } = workspace;
  const { log } = reading;
  const name = idOf(reading.corpus ?? DEFAULT_CORPUS, 'The name of the corpus');
  if (!name) {
    const remedy = advice`Give a name, or leave ${option('corpus')} out.`;
    throw invalid('The name of the corpus is empty', remedy);
  }
  const existing = (await listCorpora(db)).find((corpus) => corpus.name === name);
  const given: GivenSystem = {
    name: idOf(reading.system, 'The name of the system') ?? DEFAULT_SYSTEM,
    yieldTo: (system) => log.note(noteOnEarlier(system)),
  };
  const unnamed = await UnnamedDialogs.for(db, existing, given);
  const logged = new LoggedValues();
  const withFeatures = await featureAdder(db, reading.features);

  const counts = await withStaging(db, async (staging) => {
    let [read, staged, unchanged] = [0, 0, 0];
    let hasAliases = false;
    const pages = pagesOf(
      dialogs,
      PAGE_CHARACTERS,
      ({ item }) => ROW_CHARACTERS + item.turns.length + (item.meta?.length ?? 0),
    );
    async function* newDialogs() {
      for await (const page of pages) {
        const kept = await withoutErasedDialogs(db, existing, page, log);
        for (const found of kept) {
          if (found.item.isUnnamed) found.item.dialog.id = unnamed.add(found);
          logged.add(found);
        }
        const news = existing ? await withoutUnchanged(db, existing, kept, given) : kept;
        hasAliases ||= news.some(({ item }) => item.aliases.length + item.otherUsers.length > 0);
        read += page.length;
        staged += news.length;
        unchanged += kept.length - news.length;
        yield news;
      }
    }
    await writeOverlapped(newDialogs(), (page) => staging.prepareDialogs(page.map(withFeatures)));
    if (read === 0) throw nothingFound('dialogs', reading);
    await analyzeStagedDialogs(db);

    return staging.publish(reading, async (db) => {
      const corpus = await claimCorpus(db, name);
      const publishing = { importId: staging.importId, corpusId: corpus.id };
      const { idOf: lastingIdOf, copies } = await unnamed.identify(db, publishing);
      if (hasAliases && existing) await adoptStoredIds(db, publishing);
      const added = await publishDialogs(db, publishing);
      const job = { staging, publishing, log };
      const { refused, grown, filledIn } = await settleReturningDialogs(
        db,
        job,
        staged - copies > added,
      );
      if (hasAliases) await publishAliases(db, publishing);
      const alreadyHad = unchanged + staged - added - grown - refused;
      const values = await logged.store(
        { ...workspace, db },
        { staging, corpus, reading },
        lastingIdOf,
      );
      const changes = added + grown + values.ratings;
      return [{ added, alreadyHad, grown, filledIn, ...values }, changes > 0];
    });
  });
  if (counts.added + counts.grown + counts.filledIn > 0)
    await vacuum(db, 'stagedDialogs', 'dialogs', 'aliases', 'unnamedDialogs');
  return { corpus: name, ...counts };
}

function noteOnEarlier(system: string): Text {
  const note = `Dialogs that were imported before keep their system, ${quoted(system)}`;
  return system === DEFAULT_SYSTEM
    ? advice`${note}. To name it, run ${step('removeDialogs', { system })} and import them again`
    : note;
}

async function featureAdder(db: Database, features: FeatureSet | undefined) {
  const encode = features && (await featureEncoder(db, features));
  return ({ item, place }: Found<CanonicalDialog>) => ({ item, place, ...encode?.(item.dialog) });
}

/** Spares the database the transcripts that it has. The last transaction looks at the rest. */
async function withoutUnchanged(
  db: Database,
  corpus: Corpus,
  page: Found<CanonicalDialog>[],
  given: GivenSystem,
) {
  const ids = page.flatMap(({ item }) => (item.isUnnamed ? [] : item.dialog.id));
  const stored = await findDialogKeys(db, corpus.id, ids);
  const inFirstSystem = ({ item, place }: Found<CanonicalDialog>) => {
    const known = stored.get(item.dialog.id);
    if (!known || known.system === given.name || item.dialog.system !== given.name)
      return { item, place };
    const asStored = inSystem(item, known.system);
    if (!hasDigest(asStored, known.digest)) return { item, place };
    given.yieldTo(known.system);
    return { item: asStored, place };
  };
  return page.map(inFirstSystem).filter(({ item }) => {
    const { dialog, aliases, otherUsers } = item;
    const known = stored.get(dialog.id);
    return (
      !known ||
      !hasDigest(item, known.digest) ||
      (dialog.startedAt && dialog.startedAt !== known.startedAt?.toISOString()) ||
      (dialog.task && !known.hasTask) ||
      (known.fromFirstRelease && aliases.length + otherUsers.length > 0)
    );
  });
}
