import { type Fields, isBlank } from '../input/fields.ts';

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
