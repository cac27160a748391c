import { counted, listed, numeral, percent, shortened } from '@dialometer/core/phrases';
import type { DialogCounts } from '@dialometer/pipeline/import/import-dialogs';
import type { InputReport } from '@dialometer/pipeline/import/input';
import type { DialogPreview } from '@dialometer/pipeline/import/preview';
import { table } from './table.ts';

export const DRY_RUN = 'Nothing was written. Run it again without --dry-run to import.';

const SHOWN_SKIPS = 20;

export function describeInputReport({ notes, skipped, skips }: InputReport): string[] {
  const lines = notes.map(
    ({ note, count }) => `Note: ${note}${count > 1 ? ` (${counted(count, 'time')})` : ''}.`,
  );
  if (skipped === 0) return lines;
  const shown = skips.slice(0, SHOWN_SKIPS).map((skip) => `  ${skip}`);
  const more =
    skipped > shown.length
      ? [`  and ${skipped - shown.length} more; --json lists up to 1,000.`]
      : [];
  return [...lines, `Left out ${counted(skipped, 'bad record')}:`, ...shown, ...more];
}

export function describeAdded(
  result: { added: number; alreadyHad: number; corpus: string },
  noun: string,
): string {
  const { added, alreadyHad, corpus } = result;
  const repeated = alreadyHad > 0 ? ` It already had ${counted(alreadyHad, noun)}.` : '';
  return `Added ${counted(added, noun)} to corpus "${corpus}".${repeated}`;
}

export function describeDialogCounts(counts: DialogCounts & { corpus: string }) {
  const { grown, filledIn, ratings, scores } = counts;
  return [
    describeAdded(counts, 'dialog'),
    grown > 0 && `Added further turns to ${counted(grown, 'dialog')}.`,
    filledIn > 0 && `Filled in the start, task or user of ${counted(filledIn, 'dialog')}.`,
    ratings > 0 && `Added ${counted(ratings, 'rating')} from the log.`,
    scores > 0 && `Added ${counted(scores, 'outside score')} from the log.`,
  ];
}

const SHOWN_SYSTEMS = 5;

export function describeSystems(systems: readonly { system: string; dialogs: number }[]): string {
  const shown = systems
    .slice(0, SHOWN_SYSTEMS)
    .map(({ system, dialogs }) => `${system} (${numeral(dialogs)})`);
  const more = systems.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

const SHOWN_TURNS = 8;
const SHOWN_CHARACTERS = 90;

export function describePreview(preview: DialogPreview) {
  const { formats, dialogs, turns, systems, sample, features } = preview;
  return [
    `Format: ${listed(formats)}`,
    `Found ${counted(dialogs, 'dialog')} with ${counted(turns, 'turn')}. Systems: ${describeSystems(systems)}.`,
    '',
    `The first, "${sample.id}", has ${counted(sample.turns.length, 'turn')}:`,
    ...table(
      ['Speaker', 'Text'],
      sample.turns
        .slice(0, SHOWN_TURNS)
        .map(({ speaker, text }) => [speaker, shortened(text, SHOWN_CHARACTERS)]),
    ),
    sample.meta && `Metadata: ${shortened(JSON.stringify(sample.meta), SHOWN_CHARACTERS)}`,
    '',
    ...table(
      ['Feature', 'Dialogs that supply it'],
      features.map(({ feature, share }) => [feature.replaceAll('_', ' '), percent(share)]),
    ),
    '',
    ...(preview.outcome ? ['The import would say:', ...describeDialogCounts(preview.outcome)] : []),
    ...describeInputReport(preview),
    DRY_RUN,
  ];
}
