// What a log holds besides its turns.

import { groupBy } from '@dialometer/core/collections';
import { type Fields, isBlank, isFields } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';

/** The named fields that have a value, under names such as "call_reason". Undefined if none has. */
export function metaOf(
  record: Fields,
  names: readonly string[] = Object.keys(record),
): Fields | undefined {
  const entries = names
    .filter((name) => !isBlank(record[name]))
    .map((name) => {
      const value = record[name];
      return [
        name.toLowerCase().replace(/\s+/g, '_'),
        typeof value === 'string' ? value.trim() : value,
      ];
    });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function mergedMeta(...metas: unknown[]): Fields | undefined {
  const entries = metas.filter(isFields).flatMap((meta) => Object.entries(meta));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Of the parts of one dialog. A field that changes within it becomes the list of its values. */
export function joinedMeta(metas: readonly (Fields | undefined)[]): Fields | undefined {
  const fields = groupBy(
    metas.flatMap((meta) => Object.entries(meta ?? {})),
    ([name]) => name,
  );
  if (fields.size === 0) return undefined;
  return Object.fromEntries(
    Array.from(fields, ([name, entries]) => {
      const values = entries.map(([, value]) => value);
      const varies = new Set(values.map((value) => JSON.stringify(value))).size > 1;
      if (!varies) return [name, values[0]];
      return [name, name === 'reasoning' ? values.flat() : values];
    }),
  );
}

/** Two words in a row, or a few characters of a script that has no spaces. */
const WORDS = /\p{L}[,.:;!?]? +\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{3}/u;

export function hasWords(text: string): boolean {
  return WORDS.test(text);
}

/** Every text with words inside a value, with its path. */
export function wordsIn(outer: unknown, path = ''): [path: string, text: string][] {
  const value = parseIfJson(outer);
  if (typeof value === 'string') return hasWords(value) ? [[path, value]] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    wordsIn(inner, path ? `${path}.${key}` : key),
  );
}

/** The likeliest place of the speech, for suggesting a mapping. */
export function pathOfLongestText(value: unknown, path = ''): string | undefined {
  return wordsIn(value, path).sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** Words of a record that are no turn's speech. They go into the metadata, so none is lost. */
export class OtherText {
  readonly reasoning: string[] = [];
  readonly #byField = new Map<string, Set<string>>();

  /** Keeps those of the words in a field that `said` lacks, and tells whether it has any at all. */
  keep(field: string, value: unknown, said = ''): boolean {
    const words = wordsIn(value);
    for (const [, text] of words) {
      if (said.includes(text.trim())) continue;
      this.#byField.set(field, (this.#byField.get(field) ?? new Set()).add(text));
    }
    return words.length > 0;
  }

  get meta(): Fields | undefined {
    const fields = Array.from(this.#byField, ([field, texts]) => [field, [...texts]]);
    return mergedMeta(
      this.reasoning.length > 0 && { reasoning: this.reasoning },
      fields.length > 0 && { other_text: Object.fromEntries(fields) },
    );
  }
}
