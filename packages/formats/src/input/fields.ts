/** A JSON object, or a table row by column name. */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path such as "bot.version" or "choices.0.message", if there is one. */
export function valueAt(value: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce(
      (inner, key) =>
        typeof inner === 'object' && inner !== null && Object.hasOwn(inner, key)
          ? (inner as Fields)[key]
          : undefined,
      value,
    );
}

/** The objects in the array at a path. None where there is no array. */
export function objectsAt(value: unknown, path: string): Fields[] {
  const items = valueAt(value, path);
  return Array.isArray(items) ? items.filter(isFields) : [];
}

export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && value.trim() === '');
}

/** The same few names come with every record. */
const plainNames = new Map<string, string>();

/** "Dialog ID", "dialog_id" and "dialogId" are one name. */
export function plainName(name: string): string {
  const known = plainNames.get(name);
  if (known !== undefined) return known;
  const plain = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  if (name.length < 60 && plainNames.size < 10_000) plainNames.set(name, plain);
  return plain;
}

export function isEmpty(value: unknown): boolean {
  return isBlank(value) || (typeof value === 'object' && Object.keys(value as object).length === 0);
}
