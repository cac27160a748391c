import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { type Fields, plainName } from './fields.ts';

/** For each role, the usual column names after its own, most telling first. */
export type Vocabulary<Role extends string = string> = Readonly<Record<Role, readonly string[]>>;

/** The user's column for a role, as in `{dialog_id: 'Call'}`. */
export type Mapping = Readonly<Record<string, string>>;

interface Match<Role extends string> {
  /** The column that plays each role. */
  readonly names: Partial<Record<Role, string>>;
  readonly others: readonly string[];
}

/** Finds the columns of records by role. The rows of a table are matched only once. */
export class Columns {
  readonly mapping: Mapping;
  readonly #latest = new WeakMap<Vocabulary, { header: string; match: Match<string> }>();

  constructor(mapping: Mapping = {}) {
    this.mapping = mapping;
  }

  match<Role extends string>(record: Fields, vocabulary: Vocabulary<Role>): Match<Role> {
    const columns = Object.keys(record);
    const header = columns.join('\n');
    const latest = this.#latest.get(vocabulary);
    if (latest?.header === header) return latest.match;
    const match = matchColumns(columns, vocabulary, this.mapping);
    this.#latest.set(vocabulary, { header, match });
    return match;
  }

  /** The record's value for each role that a column plays. */
  values<Role extends string>(record: Fields, vocabulary: Vocabulary<Role>) {
    const { names } = this.match(record, vocabulary);
    const values: Partial<Record<Role, unknown>> = {};
    for (const role in names) values[role] = record[names[role] as string];
    return values;
  }

  /** Tells the header of a table from a title above it. Refuses a mapping of unknown roles. */
  recogniser(vocabularies: readonly Vocabulary[]): (name: string) => boolean {
    const roles = [...new Set(vocabularies.flatMap((vocabulary) => Object.keys(vocabulary)))];
    const unknown = Object.keys(this.mapping).find((role) => !roles.includes(role));
    if (unknown !== undefined) {
      throw invalid(`--map cannot fill ${quoted(unknown)}`, `It fills ${listed(roles, 'or')}.`);
    }
    const usual = vocabularies.flatMap((vocabulary) => Object.values(vocabulary).flat());
    const known = new Set([...roles, ...usual, ...Object.values(this.mapping)].map(plainName));
    return (name) => known.has(plainName(name));
  }
}

function matchColumns(columns: string[], vocabulary: Vocabulary, mapping: Mapping): Match<string> {
  const names: Record<string, string> = Object.create(null);
  let others = columns;
  function take(role: string, wanted: string): boolean {
    const [found, twin] = others.filter((column) => sameName(column, wanted));
    if (found === undefined) return false;
    if (twin !== undefined) {
      throw invalid(`both ${quoted(found)} and ${quoted(twin)} could be ${role}`, 'Rename one.');
    }
    names[role] = found;
    others = others.filter((column) => column !== found);
    return true;
  }
  for (const [role, column] of Object.entries(mapping)) {
    if (!Object.hasOwn(vocabulary, role) || take(role, column)) continue;
    const remedy = `Correct --map. The columns are ${namesOf(columns)}.`;
    throw invalid(`there is no column ${quoted(column)}`, remedy);
  }
  for (const [role, usual] of Object.entries(vocabulary)) {
    if (!(role in names)) [role, ...usual].some((name) => take(role, name));
  }
  return { names, others };
}

function sameName(a: string, b: string): boolean {
  return (plainName(a) || a) === (plainName(b) || b);
}

export function namesOf(columns: readonly string[]): string {
  const shown = columns.slice(0, 12).map(quoted);
  return listed(columns.length > shown.length ? [...shown, 'others'] : shown) || 'none';
}
