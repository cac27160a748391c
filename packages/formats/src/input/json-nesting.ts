import { DialometerError, type Place } from '@dialometer/core/error';
import { LIMITS } from './limits.ts';
import { countOf } from './lines.ts';

/** Follows brackets, but not those inside strings. */
export class Nesting {
  depth = 0;
  #inString = false;
  #escaped = false;

  step(character: string): number {
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = character === '\\';
    else if (character === '{' || character === '[') this.depth++;
    else if (character === '}' || character === ']') this.depth--;
    return this.depth;
  }
}

export function refuseDeepNesting(text: string, place?: Place): void {
  if (countOf('{', text) + countOf('[', text) <= LIMITS.nesting) return;
  const nesting = new Nesting();
  for (let at = 0; at < text.length; at++) {
    if (nesting.step(text.charAt(at)) <= LIMITS.nesting) continue;
    throw new DialometerError('refused', `values are nested more than ${LIMITS.nesting} deep`, {
      remedy: 'Flatten or remove the nested part.',
      place,
    });
  }
}
