// Staged dialogs whose id the corpus has: they repeat a dialog, make it longer, or are refused.

import { DEFAULT_SYSTEM } from '@dialometer/core/dialog';
import { counted } from '@dialometer/core/phrases';
import { type CanonicalDialog, canonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { grownDialog, type Version } from '@dialometer/formats/dialogs/versions';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import type { Database } from '@dialometer/store/database';
import { dialogOf } from '@dialometer/store/dialogs';
import {
  dialogVersions,
  dropStagedDialogs,
  fillInDialogs,
  type Publishing,
  publishAliases,
  publishDialogs,
  retireDialogs,
  returningDialogs,
  type VersionRow,
} from '@dialometer/store/import/staged-dialogs';
import { pagesOf } from './pages.ts';
import type { Staging } from './staging.ts';

interface Job {
  readonly staging: Staging;
  readonly publishing: Publishing;
  readonly log: ImportLog;
}

const PAGE_DIALOGS = 2000;

/** Call it once the dialogs with new ids are published. */
export async function settleReturningDialogs(db: Database, job: Job, anyReturn: boolean) {
  const { staging, publishing, log } = job;
  const refused: number[] = [];
  const returned: number[] = [];
  const outgrown: number[] = [];
  const repeats: { storedId: number; stagedId: number }[] = [];
  let grown = 0;
  const groups = anyReturn ? await returningDialogs(db, publishing) : [];
  if (groups.length === 0) return { refused: 0, grown, filledIn: 0 };

  for await (const page of pagesOf(groups, PAGE_DIALOGS, ({ length }) => length)) {
    const rows = await dialogVersions(db, page.flat());
    const longer: Found<CanonicalDialog>[] = [];
    for (const [storedId, ...stagedIds] of page) {
      const stored = rows.get(storedId) as VersionRow;
      const versions = new Versions(versionOf(stored), log);
      for (const stagedId of stagedIds) {
        const row = rows.get(stagedId) as VersionRow;
        const isTaken = versions.take({ item: versionOf(row), place: staging.placeOf(row) });
        (isTaken ? returned : refused).push(stagedId);
        if (isTaken && !versions.longest) repeats.push({ storedId, stagedId });
      }
      if (!versions.longest) continue;
      longer.push(versions.longest);
      outgrown.push(storedId);
      // One that this very import added counts as added, however long it has become.
      if (stored.file === null) grown++;
    }
    await staging.prepareDialogs(longer, db)();
  }

  await dropStagedDialogs(db, refused);
  await publishAliases(db, publishing);
  const filledIn = await fillInDialogs(db, repeats);
  const { rated, scored } = await retireDialogs(db, publishing, outgrown);
  await dropStagedDialogs(db, returned);
  await publishDialogs(db, publishing);
  if (rated > 0)
    log.note(
      `The ratings of ${counted(rated, 'dialog')} stay with the shorter text that their raters saw, and no longer count`,
    );
  if (scored > 0)
    log.note(
      `The outside scores of ${counted(scored, 'dialog')} were for a shorter text, and were removed`,
    );
  return { refused: refused.length, grown, filledIn };
}

/** The versions of one dialog, in the order in which they come. */
export class Versions {
  /** Undefined unless a later version has added turns. */
  longest: Found<CanonicalDialog> | undefined;
  readonly #first: Version;
  readonly #log: ImportLog;

  constructor(first: Version, log: ImportLog) {
    this.#first = first;
    this.#log = log;
  }

  /** False for another dialog under the same id, if the import passes over bad records. */
  take({ item, place }: Found<Version>): boolean {
    const known: Version = this.longest?.item ?? this.#first;
    const isTaken = this.#log.attempt(place, () => {
      const longer = grownDialog(known, item);
      if (longer) {
        const { startedAt = known.dialog.startedAt, task = known.dialog.task } = longer;
        const draft = { ...longer, startedAt, task };
        this.longest = { item: canonicalDialog(draft, DEFAULT_SYSTEM, this.#log.note), place };
      } else if (known.fromFirstRelease && !known.digest.equals(item.digest)) {
        this.#log.note('Dialogs that release 0.1.0 read otherwise keep the text that it stored');
      }
      return true;
    });
    return isTaken ?? false;
  }
}

function versionOf(row: VersionRow): Version {
  return { ...row, dialog: dialogOf(row) };
}
