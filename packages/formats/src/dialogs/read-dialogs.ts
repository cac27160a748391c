import { type ContentKind, type Found, type Reading, readFiles } from '../input/read-files.ts';
import { withContentChecked } from './content-check.ts';
import { dialometerReader } from './dialometer.ts';
import { dstcReader } from './dstc.ts';
import { Histories } from './histories.ts';
import { langfuseReader } from './langfuse.ts';
import { layoutReader } from './layout-reader.ts';
import { CHAT, LAYOUTS } from './layouts.ts';
import { lexReader } from './lex.ts';
import { withMappedRoles } from './mapped-roles.ts';
import { openTelemetryReader } from './opentelemetry.ts';
import { Parts } from './parts.ts';
import type { DialogReader, Draft, Piece, ReaderSettings, Span } from './piece.ts';
import { rasaReader } from './rasa.ts';
import { RatedRows } from './rated-rows.ts';
import { ResponseChains } from './response-chains.ts';
import { type SpeakerNames, Speakers } from './speakers.ts';
import { Groups } from './spool.ts';
import { subtitleReader, subtitleRecords } from './subtitles.ts';
import { remedyFor } from './suggest-mapping.ts';
import { tableReader } from './table.ts';
import { exchangeOf } from './traces.ts';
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
  const { log } = reading;
  const speakers = new Speakers(reading.speakers);
  const content = dialogContent({ speakers, system: reading.system }, reading.readers ?? []);
  const histories = new Histories();
  const parts = new Parts();
  const chains = new ResponseChains();
  const traces = new Groups<Span>('trace');
  const rated = new RatedRows(reading.map);

  function gather({ item, place }: Found<Piece>) {
    if (item.kind === 'part') parts.add({ item, place });
    else if (item.kind === 'span') traces.add(item.traceId, { item, place });
    else if (item.kind === 'response') chains.add({ item, place });
    else histories.add({ item: item.draft, place });
  }

  function* checked(drafts: Iterable<Found<Draft>>, isVerbatim?: boolean) {
    for (const { item: draft, place } of drafts) {
      const item = log.attempt(place, () => withContentChecked(draft, log.note, isVerbatim));
      if (item && !rated.holds({ item, place }, log.note)) yield { item, place };
    }
  }

  try {
    for await (const { item, place } of readFiles(paths, content, reading)) {
      if (item.kind !== 'dialog') gather({ item, place });
      else for (const whole of checked([{ item: item.draft, place }], item.isVerbatim)) yield whole;
    }
    for (const trace of traces) {
      const [{ place }] = trace;
      const spans = trace.map(({ item }) => item);
      const item = log.attempt(place, () => exchangeOf(spans, log.note));
      if (item) gather({ item, place });
    }
    for (const found of chains.pieces()) gather(found);
    yield* checked(histories.longest(log.note));
    yield* checked(parts.dialogs(speakers, log));
    yield* rated.dialogs();
  } finally {
    for (const store of [histories, parts, chains, traces]) store.close();
  }
}

function dialogContent(settings: ReaderSettings, own: readonly DialogReader[]): ContentKind<Piece> {
  const { speakers } = settings;
  return {
    noun: 'dialogs',
    // The more particular a format's signs, the earlier it is tried.
    readers: [
      ...own,
      dstcReader(settings),
      dialometerReader(settings),
      rasaReader,
      lexReader(settings),
      ...LAYOUTS.map((layout) => layoutReader(layout, settings)),
      openTelemetryReader(settings),
      langfuseReader(settings),
      layoutReader(CHAT, settings),
      tableReader(settings),
      subtitleReader(settings),
      transcriptReader(settings),
    ].map(withMappedRoles),
    plainText: (file, head, text) =>
      subtitleRecords(file, head, text) ?? transcriptRecords(speakers, file, head, text),
    remedy: (records) => remedyFor(records, speakers),
  };
}
