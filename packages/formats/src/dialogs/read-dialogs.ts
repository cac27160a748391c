import { type Found, type Reading, readFiles } from '../input/read-files.ts';
import { dialometerReader } from './dialometer.ts';
import type { DialogReader, Draft } from './piece.ts';
import type { SpeakerNames } from './speakers.ts';

export interface DialogOptions {
  readonly speakers?: SpeakerNames;
  /** Your own formats, which are tried before the built-in ones. */
  readonly readers?: readonly DialogReader[];
}

export async function* readDialogs(
  paths: readonly string[],
  reading: Reading & DialogOptions,
): AsyncGenerator<Found<Draft>> {
  const content = {
    noun: 'dialogs',
    readers: [dialometerReader],
    remedy: 'See docs/importing.md.',
  };
  for await (const { item, place } of readFiles(paths, content, reading))
    yield { item: item.draft, place };
}
