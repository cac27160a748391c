import type { ShownTurn } from '@dialometer/crowd/masking/shown-turns';
import { troubleIn } from '@dialometer/ssl/trouble-cues';
import { keyOf, traitsOfTurns } from './traits.ts';
import type { FoundWeakSpot } from './weak-spots.ts';

/** For each turn, what it has against the dialog: one of the `spots`, or words that the model marks down. */
export function turnNotes(
  turns: readonly ShownTurn[],
  spots: readonly FoundWeakSpot[],
): Map<ShownTurn, string[]> {
  const notes = new Map(turns.map((turn) => [turn, troubleIn(turn)]));
  const names = new Map(spots.map(({ trait, name }) => [keyOf(trait), name]));
  for (const trait of traitsOfTurns(turns)) {
    const name = names.get(keyOf(trait));
    if (name) notes.get(turns[trait.turn as number] as ShownTurn)?.unshift(name);
  }
  return notes;
}
