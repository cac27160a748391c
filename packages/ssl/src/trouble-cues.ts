import type { Turn } from '@dialometer/core/dialog';
import { bitOf, type Cue, cuesOf, EDGE } from './prior-informed/signals/cues.ts';
import { combine, WordReader } from './prior-informed/signals/words.ts';

/** The cues that the default model holds against a dialog wherever they come. */
const TROUBLE: Partial<Record<Turn['speaker'], Partial<Record<Cue, string>>>> = {
  user: {
    correction: 'The user corrects the assistant',
    confusion: 'The user is confused',
    frustration: 'The user is annoyed',
    escalation: 'The user asks for a person',
    revision: 'The user wants a clearer answer',
  },
  system: {
    incomprehension: 'It does not understand',
    inability: 'It cannot help',
    retraction: 'It takes back what it said',
  },
};

const reader = new WordReader();

/** What the words of one turn suggest has gone wrong. */
export function troubleIn({ speaker, text }: Pick<Turn, 'speaker' | 'text'>): string[] {
  reader.read(text);
  const words = [EDGE, ...reader.words.subarray(0, reader.count), EDGE];
  // Cues are single words, pairs of words, or a turn that is one word.
  const keys = words.slice(1).flatMap((word, at) => [word, combine(words[at] as number, word)]);
  if (reader.count === 1) keys.push(words.reduce(combine));
  const cues = keys.reduce((bits, key) => bits | cuesOf(key), 0);
  return Object.entries(TROUBLE[speaker] ?? {}).flatMap(([cue, description]) =>
    cues & bitOf(cue as Cue) ? description : [],
  );
}
