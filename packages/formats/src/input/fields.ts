/** A JSON object, or a table row by column name. */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path such as "bot.version" or "choices.0.message", if there is one. */
export function valueAt(value: unknown, path: string): unknown {
  let inner = value;
  for (const key of path.split('.')) {
    if (typeof inner !== 'object' || inner === null || !Object.hasOwn(inner, key)) return undefined;
    inner = (inner as Fields)[key];
  }
  return inner;
}

/** The objects in the array at a path. None where there is no array. */
export function objectsAt(value: unknown, path: string): Fields[] {
  const items = valueAt(value, path);
  return Array.isArray(items) ? items.filter(isFields) : [];
}

export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && value.trim() === '');
}

/** Blank, or an object or array with nothing in it. */
export function isEmpty(value: unknown): boolean {
  return isBlank(value) || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}

/** A cache, since the same few names come with every record. */
const plainNames = new Map<string, string>();
const CACHE_LIMITS = { names: 10_000, length: 60 };

/** "Dialog ID", "dialog_id" and "dialogId" are one name. */
export function plainName(name: string): string {
  const known = plainNames.get(name);
  if (known !== undefined) return known;
  const plain = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  if (name.length < CACHE_LIMITS.length && plainNames.size < CACHE_LIMITS.names)
    plainNames.set(name, plain);
  return plain;
}
