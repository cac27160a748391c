import { advice, option } from '@dialometer/core/advice';
import { DEFAULT_SYSTEM } from '@dialometer/core/dialog';
import { type CanonicalDialog, canonicalDialog } from '@dialometer/formats/dialogs/canonical';
import type { Draft } from '@dialometer/formats/dialogs/piece';
import { type DialogOptions, readDialogs } from '@dialometer/formats/dialogs/read-dialogs';
import type { Found, Reading } from '@dialometer/formats/input/read-files';
import { idOf } from '@dialometer/formats/input/values';
import { type InputOptions, type Items, numbered } from './input.ts';

export interface DialogInput extends InputOptions, DialogOptions {
  /** In place of `files`. */
  readonly dialogs?: Items<Draft>;
}

/** The dialogs of an import or a dry run, as they would be stored. */
export async function* checkedDialogs(
  reading: DialogInput & Reading,
): AsyncGenerator<Found<CanonicalDialog>> {
  const { files = [], dialogs, log } = reading;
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
    yield { item, place };
  }
}
