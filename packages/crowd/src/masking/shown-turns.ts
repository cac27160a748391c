import type { Dialog, Speaker, Turn } from '@dialometer/core/dialog';
import { markupSafe } from '../form/markup-safe.ts';
import type { Masker } from './masker.ts';

/** The only parts of a turn that leave the workspace. */
export interface ShownTurn {
  readonly speaker: Exclude<Speaker, 'instruction'>;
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

export function shownTurns(turns: readonly Turn[], mask: Masker, relay?: ShowOptions['relay']) {
  return shownDialog({ turns: [...turns] }, mask, { relay }).turns;
}

/** A dialog as a rater, a judge or the reader of a report may see it. */
export function shownDialog(
  { turns }: Pick<Dialog, 'turns' | 'user' | 'meta'>,
  mask: Masker,
  { instructions = false, relay }: ShowOptions = {},
): { turns: ShownTurn[] } {
  const texts = turns.map(({ text }) => mask(text));
  // Sound cannot be masked, and several turns may share one recording.
  const withheld = new Set(
    turns.filter(({ text }, index) => text !== texts[index]).map(({ audio }) => fileOf(audio)),
  );

  function playable(audio: string | undefined, index: number): string | undefined {
    if (!audio || !/^https?:\/\//i.test(audio) || withheld.has(fileOf(audio))) return undefined;
    return mask(audio) === audio ? audio : relay?.(index);
  }

  const shown = turns.flatMap(({ speaker, tool, audio }, index) => {
    if (speaker === 'instruction' && !instructions) return [];
    return {
      speaker: speaker as ShownTurn['speaker'],
      text: markupSafe(texts[index] ?? ''),
      audio: playable(audio, index),
      tool: tool && {
        name: tool.name && markupSafe(mask(tool.name)),
        phase: tool.phase,
        failed: tool.failed,
      },
    };
  });
  return { turns: shown };
}

function fileOf(address: string | undefined): string | undefined {
  return address?.split('#')[0];
}
