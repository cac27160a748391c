import type { MaskingSettings } from '@dialometer/core/settings';
import { createMasker } from './masker.ts';
import { lonePassage, type MaskableDialog } from './passages.ts';
import type { Passage } from './rule.ts';
import { isAboutThing, kindOfKey } from './rules/fields.ts';
import { isPersonName } from './rules/names.ts';

/** A dialog's user and `meta` as fields, so that their private values are hidden in its turns. */
export function metaPassage({ user, meta = {} }: MaskableDialog): Passage {
  const fullNames = Object.entries(meta).flatMap(([key, value]) =>
    typeof value === 'string' && /^\S+ \S/.test(value) && !isAboutThing(key) && isPersonName(value)
      ? value
      : [],
  );
  return lonePassage(JSON.stringify({ userId: user, fullNames, meta }));
}

/**
 * A placeholder for each value of a field of `meta`, if the field is private, or else nothing. One
 * private value is enough: the names that no rule knows stand beside those that one does.
 */
export function metaPlaceholders(
  field: string,
  values: readonly string[],
  settings: MaskingSettings = {},
): Map<string, string> {
  const passages = values.map((value) => lonePassage(JSON.stringify({ [field]: value })));
  const found = createMasker(settings)
    .mask(passages)
    .flatMap(({ hidden }) => hidden);
  const people =
    settings.builtIn === false || isAboutThing(field) ? [] : values.filter(isPersonName);
  // Where the field's name does not tell, half must be people, since a place can have a person's name.
  const isPeople = people.length >= (kindOfKey(field) ? 1 : values.length / 2);
  const kind = found[0]?.kind ?? (isPeople ? 'name' : undefined);
  return new Map(kind ? values.map((value, index) => [value, `[${kind} ${index + 1}]`]) : []);
}
