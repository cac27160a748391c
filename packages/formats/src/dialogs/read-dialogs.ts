import { type ContentKind, type Found, type Reading, readFiles } from '../input/read-files.ts';
import { dialometerReader } from './dialometer.ts';
import { dstcReader } from './dstc.ts';
import { Histories } from './histories.ts';
import { langfuseReader } from './langfuse.ts';
import { lexReader } from './lex.ts';
import { openAiReader } from './openai.ts';
import { Parts } from './parts.ts';
import type { DialogReader, Draft, Piece, ReaderSettings } from './piece.ts';
import { rasaReader } from './rasa.ts';
import { type SpeakerNames, Speakers } from './speakers.ts';
import { tableReader } from './table.ts';
import { transcriptReader, transcriptRecords } from './transcript.ts';

export interface DialogOptions {
  /** For dialogs whose log names none. */
  readonly system?: string;
  readonly speakers?: SpeakerNames;
  /** Your own formats, which are tried before the built-in ones. */
  readonly readers?: readonly DialogReader[];
}

/** Whole dialogs come as they are read. Those that have to be put together come at the end. */
export async function* readDialogs(
  paths: readonly string[],
  reading: Reading & DialogOptions,
): AsyncGenerator<Found<Draft>> {
  const speakers = new Speakers(reading.speakers);
  const content = dialogContent({ speakers, system: reading.system }, reading.readers ?? []);
  const [histories, parts] = [new Histories(), new Parts()];
  try {
    for await (const { item, place } of readFiles(paths, content, reading)) {
      if (item.kind === 'dialog') yield { item: item.draft, place };
      else if (item.kind === 'history') histories.add({ item: item.draft, place });
      else parts.add({ item, place });
    }
    yield* histories.longest(reading.log.note);
    yield* parts.dialogs(speakers, reading.log);
  } finally {
    histories.close();
    parts.close();
  }
}

function dialogContent(settings: ReaderSettings, own: readonly DialogReader[]): ContentKind<Piece> {
  return {
    noun: 'dialogs',
    // The more particular a format's signs, the earlier it is tried.
    readers: [
      ...own,
      dstcReader(settings),
      dialometerReader(settings),
      rasaReader,
      lexReader(settings),
      langfuseReader(settings),
      openAiReader(settings),
      tableReader(settings),
      transcriptReader(settings),
    ],
    plainText: (file, head, text) => transcriptRecords(settings.speakers, file, head, text),
    remedy:
      'A dialog needs "turns" or "messages", or lines that start with "System:" and "User:". ' +
      'A table needs the columns dialog_id, speaker and ' +
      'text; name others with --map, as in --map dialog_id=Call,speaker=Side,text=Words.',
  };
}
