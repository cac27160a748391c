import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { DialometerError, invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import type { Platform } from '@dialometer/crowd/platforms/platform';
import type { Rule } from '@dialometer/crowd/rules/rule';
import type { DialogReader } from '@dialometer/formats/dialogs/piece';
import type { RatingReader } from '@dialometer/formats/ratings/rating-row';
import type { Learner } from '@dialometer/ssl/learner';

/** What a module that the settings name may export. */
export interface Extension {
  readonly readers?: readonly DialogReader[];
  readonly ratingReaders?: readonly RatingReader[];
  readonly rules?: readonly Rule[];
  readonly learners?: readonly Learner[];
  readonly platforms?: readonly Platform[];
}

type Kind = keyof Extension;

/** The exports of all modules together. */
export interface Extensions extends Required<Extension> {
  /** `digest` is of the module's own file, so that editing it makes its results stale. */
  readonly modules: readonly { file: string; digest: string; exports: Extension }[];
}

/** The functions that each kind must have, beside its name. */
const METHODS: Record<Kind, readonly string[]> = {
  readers: ['recognises', 'read'],
  ratingReaders: ['recognises', 'read'],
  rules: ['check'],
  learners: ['fit', 'predict'],
  platforms: [],
};
const KINDS = Object.keys(METHODS) as Kind[];

export async function loadExtensions(files: readonly string[]): Promise<Extensions> {
  const modules = await Promise.all(files.map(loadModule));
  const joined = KINDS.map((kind) => {
    const all = modules.flatMap<{ name: string }>(({ exports }) => exports[kind] ?? []);
    const twice = all.find(({ name }, at) => all.findIndex((other) => other.name === name) < at);
    if (!twice) return [kind, all];
    throw invalid(`The extensions have two ${kind} named "${twice.name}"`, 'Rename one of them.');
  });
  return { ...Object.fromEntries(joined), modules };
}

async function loadModule(file: string): Promise<Extensions['modules'][number]> {
  try {
    const digest = hash('sha256', await readFile(file));
    // Node keeps a module for good under its address, so an edited one needs another.
    const { default: whole, ...named } = await import(`${pathToFileURL(file)}?${digest}`);
    const exports = checked({ ...whole, ...named });
    const { builtInPlatforms } = await import('@dialometer/crowd/platforms/built-in');
    const taken = builtInPlatforms.find(({ name }) =>
      exports.platforms?.some((own) => own.name === name),
    );
    if (taken) throw new Error(`"${taken.name}" is the name of a built-in platform`);
    return { file, digest, exports };
  } catch (cause) {
    const message = `this extension cannot be loaded: ${(cause as Error).message}`;
    const remedy = 'Correct the module, or its path under "extensions" in the settings.';
    throw new DialometerError('invalid-input', message, { remedy, place: { file }, cause });
  }
}

function checked(exports: Record<string, unknown>): Extension {
  const kinds = KINDS.filter((kind) => kind in exports);
  if (kinds.length === 0) throw new Error(`it exports none of ${listed(KINDS, 'or')}`);
  for (const kind of kinds) {
    const fits = (item: Record<string, unknown> | undefined) =>
      typeof item?.name === 'string' &&
      METHODS[kind].every((method) => typeof item[method] === 'function');
    const items = exports[kind];
    if (Array.isArray(items) && items.every(fits)) continue;
    throw new Error(`${kind} must be a list of objects with ${listed(['name', ...METHODS[kind]])}`);
  }
  return exports;
}
