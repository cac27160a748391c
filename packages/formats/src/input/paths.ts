// Paths as users write them: "bot.version", "choices.0.message", "ratings.*.overall", "task+trial".

import { append } from '@dialometer/core/collections';
import { type Fields, isBlank, isFields, plainName } from './fields.ts';
import { parseIfJson } from './json-values.ts';
import { textFrom } from './values.ts';

/**
 * The value at a path, or undefined. "*" stands for every item, and gives a list. "+" joins values
 * with a hyphen, and lists end to end. Names may hold dots, and JSON in a cell is entered.
 */
export function select(record: unknown, path: string): unknown {
  const whole = follow(record, path);
  if (whole !== undefined || !path.includes('+')) return whole;
  const values = path.split('+').map((one) => follow(record, one.trim()));
  if (values.some((value) => typeof value === 'object' && value !== null))
    return values.flat().filter((value) => value != null);
  return values.some(isBlank) ? undefined : values.map((value) => textFrom(value).trim()).join('-');
}

function follow(outer: unknown, path: string): unknown {
  const value = parseIfJson(outer);
  if (typeof value !== 'object' || value === null) return undefined;
  if (Object.hasOwn(value, path)) return (value as Fields)[path];
  if (path === '*') return Object.values(value);
  if (path.startsWith('*.')) {
    const rest = path.slice(2);
    const found = Object.values(value).map((item) => follow(item, rest));
    return rest.includes('*') ? found.flatMap((items) => items ?? []) : found;
  }
  const step = firstStep(value as Fields, path);
  if (!step) return undefined;
  const inner = (value as Fields)[step.key];
  return step.rest === undefined ? inner : follow(inner, step.rest);
}

/** The field that a path starts with, the longest if there are several, and the path inside it. */
export function firstStep(
  record: Fields,
  path: string,
): { key: string; rest?: string } | undefined {
  const keys = Array.isArray(record) ? [] : Object.keys(record);
  for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
    const name = path.slice(0, end);
    if (/[*+]/.test(name) && !Object.hasOwn(record, name)) continue;
    const key = Object.hasOwn(record, name) ? name : keys.find((key) => sameName(key, name));
    if (key !== undefined) return end < path.length ? { key, rest: path.slice(end + 1) } : { key };
  }
  return undefined;
}

export function sameName(a: string, b: string): boolean {
  return (plainName(a) || a) === (plainName(b) || b);
}

/** Every value in nested objects, with its path. A list counts as one value. */
export function leavesOf(record: Fields, prefix = ''): [path: string, value: unknown][] {
  return Object.entries(record).flatMap(([name, value]) =>
    isFields(value) ? leavesOf(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}

/** A copy without the values at these paths, and without the objects that they leave empty. Lists stay whole. */
export function without(record: Fields, paths: readonly string[]): Fields {
  const inside = new Map<string, (string | undefined)[]>();
  for (const path of paths.flatMap((path) => (path in record ? path : path.split('+')))) {
    const step = firstStep(record, path);
    if (step) append(inside, step.key, step.rest);
  }
  const kept = Object.entries(record).flatMap(([key, value]) => {
    const rests = inside.get(key);
    if (!rests) return [[key, value]];
    const inner = rests.includes(undefined) ? undefined : parseIfJson(value);
    if (!isFields(inner)) return Array.isArray(inner) ? [[key, value]] : [];
    const remainder = without(inner, rests as string[]);
    return Object.keys(remainder).length > 0 ? [[key, remainder]] : [];
  });
  return Object.fromEntries(kept);
}
