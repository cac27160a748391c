// Who was erased is remembered as salted hashes, by which later imports and backups are checked.

import { hash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Dialog } from '@dialometer/core/dialog';
import { readBackup } from '@dialometer/formats/backup-file';
import { usersOf } from '@dialometer/formats/dialogs/about';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { spokenWords } from '@dialometer/formats/dialogs/versions';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Corpus } from '@dialometer/store/corpora';
import { type Database, lock } from '@dialometer/store/database';
import { findDialogKeys } from '@dialometer/store/dialog-keys';
import { insertErasures, storedErasures } from '@dialometer/store/import/removal';
import { backupFolder } from '../workspace/layout.ts';
import type { Workspace } from '../workspace/workspace.ts';

export class Erasures {
  readonly #salt: string;
  /** The time of each, by digest. */
  readonly #erased: Map<string, Date>;

  private constructor(rows: readonly { digest: string; salt: string; erasedAt: Date }[]) {
    this.#salt = rows[0]?.salt ?? randomBytes(16).toString('base64');
    this.#erased = new Map(rows.map(({ digest, erasedAt }) => [digest, erasedAt]));
  }

  static async load(db: Database): Promise<Erasures> {
    return new Erasures(await storedErasures(db));
  }

  /** Call it in the transaction that deletes them. `ids` are the dialogs' ids and aliases. */
  static async remember(db: Database, user: string, ids: string[], dialogs: readonly Dialog[]) {
    await lock(db, 'erasures');
    const erasures = await Erasures.load(db);
    const subjects = [['user', user], ...ids.map((id) => ['id', id]), ...dialogs.map(subjectOf)];
    const digests = subjects.map((subject) => erasures.#digestOf(subject));
    await insertErasures(db, erasures.#salt, digests);
  }

  get isEmpty(): boolean {
    return this.#erased.size === 0;
  }

  hasUser(user: string): boolean {
    return this.#timeOf(['user', user]) !== undefined;
  }

  hasDialogId(id: string): boolean {
    return this.#timeOf(['id', id]) !== undefined;
  }

  /** A user who comes back after their erasure has new dialogs like anyone else. */
  covers({ dialog, otherUsers, isUnnamed }: CanonicalDialog): boolean {
    const subjects = [...usersOf(dialog), ...otherUsers].map((user) => ['user', user]);
    if (!isUnnamed) subjects.push(subjectOf(dialog));
    return subjects.some((subject) => {
      const erasedAt = this.#timeOf(subject);
      return erasedAt && !(dialog.startedAt && new Date(dialog.startedAt) > erasedAt);
    });
  }

  #timeOf(subject: readonly unknown[]): Date | undefined {
    return this.#erased.get(this.#digestOf(subject));
  }

  #digestOf(subject: readonly unknown[]): string {
    return hash('sha256', JSON.stringify([this.#salt, ...subject]), 'base64');
  }
}

/**
 * A dialog is known again by its id with the user's first words. An older export may not name the
 * user, and an id alone may be used again by someone else.
 */
function subjectOf({ id, turns }: Dialog): string[] {
  return ['dialog', id, spokenWords(turns.filter(({ speaker }) => speaker === 'user'))[0] ?? ''];
}

/** Before anything is staged, since even a row that is dropped again leaves its text on the disk. */
export async function withoutErasedDialogs(
  db: Database,
  corpus: Corpus | undefined,
  page: Found<CanonicalDialog>[],
  log: ImportLog,
): Promise<Found<CanonicalDialog>[]> {
  const erasures = await Erasures.load(db);
  if (erasures.isEmpty) return page;
  const erased = new Set(page.filter(({ item }) => erasures.covers(item)));
  const ids = Array.from(erased, ({ item }) => item.dialog.id);
  const stored = corpus && (await findDialogKeys(db, corpus.id, ids));
  return page.filter((found) => {
    if (!erased.has(found)) return true;
    // The log knows more than the corpus did. Taking that in lets a second erasure find the dialog.
    const isStored = stored?.has(found.item.dialog.id) ?? false;
    log.note(
      isStored
        ? 'The corpus still has dialogs of a user who was erased: remove that user again'
        : 'Dialogs of erased users were left out',
    );
    return isStored;
  });
}

/** A backup that cannot be read to its end may have the user too. */
export async function backupsWith({ db, directory }: Workspace, user: string): Promise<string[]> {
  const folder = backupFolder(directory);
  const erasures = await Erasures.load(db);
  async function hasUser(file: string) {
    for await (const { table, columns, rows } of (await readBackup(file)).pages) {
      if (table !== 'dialogs' && table !== 'staged_dialogs') continue;
      const isTheirs = (row: readonly (string | null)[]) => {
        const cell = (name: string) => row[columns.indexOf(name)];
        return (
          cell('user_id') === user ||
          erasures.hasDialogId(cell('external_id') ?? '') ||
          usersOf({ meta: JSON.parse(cell('meta') ?? '{}') }).includes(user)
        );
      };
      if (rows.some(isTheirs)) return true;
    }
    return false;
  }
  const files: string[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
    const file = join(folder, name);
    if (name.includes('.jsonl.gz') && (await hasUser(file).catch(() => true))) files.push(file);
  }
  return files;
}
