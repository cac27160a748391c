import { recordingOf, type Speaker, type Turn } from '@dialometer/core/dialog';
import { splitReasoning } from '@dialometer/core/reasoning';
import { markupSafe } from '../form/markup-safe.ts';
import type { Hidden, Masker } from './masker.ts';
import { metaPassage } from './meta-values.ts';
import { lonePassage, type MaskableDialog, passagesOf } from './passages.ts';

/** The only parts of a turn that leave the workspace. */
export interface ShownTurn {
  readonly speaker: Speaker;
  readonly text: string;
  readonly tool?: Turn['tool'];
  readonly audio?: string;
}

export interface ShowOptions {
  /** Also shows the instruction turns, masked like the rest. */
  readonly instructions?: boolean;
  /**
   * A recording whose address would give something away is left out, unless this names another
   * address for the turn with that index.
   */
  readonly relay?: (index: number) => string;
}

export interface MaskedDialog {
  readonly turns: ShownTurn[];
  /** Where each of them stands among the dialog's own turns, from 0. */
  readonly indexes: number[];
  /** With the masked text that each was in. It holds the private values, so it must not leave. */
  readonly hidden: (Hidden & { readonly text: string })[];
}

/** The numbers, from 1, of the system's turns that leave something to rate. */
export function repliesOf(turns: readonly Turn[]): number[] {
  return turns.flatMap(({ speaker, text }, index) =>
    speaker === 'system' && (text === '' || splitReasoning(text).speech !== '') ? index + 1 : [],
  );
}

/** A dialog as a rater, a judge or the reader of a report may see it. */
export function shownDialog(
  dialog: MaskableDialog,
  masker: Masker,
  { instructions = false, relay }: ShowOptions = {},
): MaskedDialog {
  const hidden: MaskedDialog['hidden'] = [];
  const turns = dialog.turns.map((turn) => {
    if (turn.speaker !== 'system') return turn;
    const { speech, thoughts } = splitReasoning(turn.text);
    for (const found of thoughts)
      hidden.push({ kind: 'reasoning', found, placeholder: '', text: '' });
    return { ...turn, text: speech };
  });
  const all = passagesOf(turns).map((passage, index) => {
    const { speaker, text, tool, audio } = dialog.turns[index] as Turn;
    const isShown = speaker === 'instruction' ? instructions : passage.text !== '' || text === '';
    return { passage, index, speaker, tool, audio, isShown };
  });
  const shown = all.filter(({ isShown }) => isShown);
  const unseen = all.filter(({ isShown }) => !isShown).map(({ passage }) => passage);
  const toolNames = [...new Set(shown.flatMap(({ tool }) => tool?.name ?? []))];
  const about = metaPassage(dialog);
  const masked = masker.mask(
    [...shown.map(({ passage }) => passage), ...toolNames.map(lonePassage)],
    [...unseen, about],
  );
  for (const { text, hidden: values } of masked) {
    for (const value of values) hidden.push({ ...value, text });
  }
  const textAt = (place: number) => markupSafe(masked[place]?.text ?? '');
  const shownNames = new Map(toolNames.map((name, place) => [name, textAt(shown.length + place)]));

  // Sound cannot be masked, and several turns may share one recording.
  const withheld = new Set(shown.filter((_, at) => masked[at]?.hidden.length).map(recordingOf));
  function playable(audio: string | undefined, index: number): string | undefined {
    if (!audio || !/^https?:\/\//i.test(audio) || withheld.has(recordingOf({ audio })))
      return undefined;
    const isRevealing =
      masker.hasSystemName(audio) || masker.mask([lonePassage(audio)], [about])[0]?.hidden.length;
    return isRevealing ? relay?.(index) : audio;
  }

  return {
    turns: shown.map(({ speaker, tool, audio, index }, place) => ({
      speaker,
      text: textAt(place),
      audio: playable(audio, index),
      tool: tool && {
        name: tool.name && shownNames.get(tool.name),
        phase: tool.phase,
        failed: tool.failed,
      },
    })),
    indexes: shown.map(({ index }) => index),
    hidden,
  };
}
