// What a report shows of a dialog besides its turns.

import type { MaskingSettings } from '@dialometer/core/settings';
import { createMasker } from './masker.ts';
import { lonePassage } from './passages.ts';
import { kindOfKey } from './rules/fields.ts';
import { isPersonName } from './rules/names.ts';

/** A UUID or a hash, perhaps after a prefix such as "conv_". No phone or card number looks so. */
const OPAQUE = /^[a-z_-]{0,20}(?=[\da-f-]*\d[a-f])[\da-f-]{16,}$/i;

/**
 * For the ids of dialogs. Some logs name a call after the caller's number, but the runs of digits
 * in a random id hide nothing, and a reader needs them to find the dialog.
 */
export function idMasker(settings: MaskingSettings = {}): (id: string) => string {
  const [all, own] = [createMasker(settings), createMasker({ ...settings, builtIn: false })];
  return (id) => {
    const isRandom = OPAQUE.test(id) || /^(?=.*[a-z])(?=.*[A-Z])[\w-]{24,64}$/.test(id);
    return (isRandom ? own : all).mask([lonePassage(id)])[0]?.text ?? '';
  };
}

/**
 * A stand-in for each value of a field of `meta`, if the field is private, or else nothing. One
 * private value is enough: the names that no rule knows stand beside those that one does.
 */
export function metaStandIns(
  field: string,
  values: readonly string[],
  settings: MaskingSettings = {},
): Map<string, string> {
  const passages = values.map((value) => lonePassage(JSON.stringify({ [field]: value })));
  const found = createMasker(settings)
    .mask(passages)
    .flatMap(({ hidden }) => hidden);
  const people = settings.builtIn === false ? [] : values.filter(isPersonName);
  // A place or a product can have a person's name, but hardly half of them.
  const isPeople = people.length >= values.length / (kindOfKey(field) ? values.length : 2);
  const kind = found[0]?.kind ?? (isPeople ? 'name' : undefined);
  return new Map(kind ? values.map((value, index) => [value, `[${kind} ${index + 1}]`]) : []);
}
