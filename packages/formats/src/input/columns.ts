import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { type Fields, plainName } from './fields.ts';
import { firstStep, sameName, select } from './paths.ts';

/** For each role, the usual names or paths after its own name, most telling first. */
export type Vocabulary<Role extends string = string> = Readonly<Record<Role, readonly string[]>>;

/** The user's column or path for a role, as in `{dialog_id: 'Call'}`. */
export type Mapping = Readonly<Record<string, string>>;

interface Match<Role extends string> {
  /** The column or path that plays each role. */
  readonly names: Partial<Record<Role, string>>;
  readonly others: readonly string[];
}

/** A value of a record, with its path and the field that the path starts with. */
export interface Field {
  readonly key: string;
  readonly path: string;
  readonly value: unknown;
}

/** All the fields of one record that could play each role, most telling first. */
export interface Lookup<Role extends string> {
  all(role: Role): Field[];
  first(role: Role): unknown;
  /** The record's fields, less those that play one of these roles. */
  without(roles: readonly Role[]): string[];
  isKnown(key: string): boolean;
}

type Candidates = Map<string, Omit<Field, 'value'>[]>;

const REMEMBERED_HEADERS = 500;

/** Values by vocabulary and header. It is bounded, since records keyed by id each have their own header. */
class HeaderCache<Value> {
  readonly #byVocabulary = new WeakMap<Vocabulary, Map<string, Value>>();

  get(vocabulary: Vocabulary, header: string): Value | undefined {
    return this.#byVocabulary.get(vocabulary)?.get(header);
  }

  remember(vocabulary: Vocabulary, header: string, value: Value): Value {
    const values = this.#byVocabulary.get(vocabulary) ?? new Map<string, Value>();
    if (values.size < REMEMBERED_HEADERS)
      this.#byVocabulary.set(vocabulary, values.set(header, value));
    return value;
  }
}

/** Finds the fields of records by role. Records with the same fields are matched only once. */
export class Columns {
  readonly mapping: Mapping;
  readonly isMapped: boolean;
  readonly #matches = new HeaderCache<Match<string>>();
  readonly #candidates = new HeaderCache<Candidates>();
  #latest: { keys: string[]; header: string } = { keys: [], header: '' };
  /** The mapped roles that some record has had. */
  readonly #found = new Set<string>();
  /** The fields of the first record that lacked a mapped role, until one has it. */
  readonly #missing = new Map<string, string[]>();

  constructor(mapping: Mapping = {}) {
    this.mapping = mapping;
    this.isMapped = Object.keys(mapping).length > 0;
  }

  match<Role extends string>(record: Fields, vocabulary: Vocabulary<Role>): Match<Role> {
    const header = this.#headerOf(record);
    const known = this.#matches.get(vocabulary, header);
    if (known) return known;
    const { isNested, ...match } = this.#matchAnew(record, vocabulary);
    if (!isNested) this.#matches.remember(vocabulary, header, match);
    return match as Match<string>;
  }

  /** The record's value for each role that a field plays. */
  values<Role extends string>(record: Fields, vocabulary: Vocabulary<Role>) {
    const { names } = this.match(record, vocabulary);
    const values: Partial<Record<Role, unknown>> = {};
    for (const role in names) values[role] = select(record, names[role] as string);
    return values;
  }

  /** For JSON, where a usual field may be null or empty and the next one hold the value. */
  lookUp<Role extends string>(record: Fields, vocabulary: Vocabulary<Role>): Lookup<Role> {
    const header = this.#headerOf(record);
    const candidates =
      this.#candidates.get(vocabulary, header) ??
      this.#candidates.remember(vocabulary, header, this.#candidatesIn(record, vocabulary));
    // This keeps track of the mapped fields that are missing.
    if (this.isMapped) for (const role in vocabulary) this.mapped(record, role);
    const all = (role: Role) => {
      const fields: Field[] = [];
      for (const { key, path } of candidates.get(role) ?? []) {
        const value = key === path ? record[key] : select(record, path);
        if (value != null) fields.push({ key, path, value });
      }
      return fields;
    };
    const plays = (key: string, role: string) =>
      candidates.get(role)?.some((one) => one.key === key);
    return {
      all,
      first: (role) => (candidates.has(role) ? all(role)[0]?.value : undefined),
      without: (roles) =>
        Object.keys(record).filter((key) => !roles.some((role) => plays(key, role))),
      isKnown: (key) => [...candidates.keys()].some((role) => plays(key, role)),
    };
  }

  /** The same string for as long as the fields stay the same, so that it is hashed only once. */
  #headerOf(record: Fields): string {
    const keys = Object.keys(record);
    const latest = this.#latest.keys;
    if (keys.length !== latest.length || keys.some((key, at) => key !== latest[at]))
      this.#latest = { keys, header: keys.join('\n') };
    return this.#latest.header;
  }

  #candidatesIn(record: Fields, vocabulary: Vocabulary): Candidates {
    const roles = Object.entries(vocabulary).map(([role, usual]) => {
      const paths = Object.hasOwn(this.mapping, role)
        ? [this.mapping[role] as string]
        : new Set([role, ...usual]);
      const fields = [...paths].flatMap((path) => {
        const step = [path, ...path.split('+')].map((one) => firstStep(record, one)).find(Boolean);
        if (!step) return [];
        const isWholeField = !step.rest && !path.includes('+');
        return { key: step.key, path: isWholeField ? step.key : path };
      });
      return [role, fields] as const;
    });
    return new Map(roles.filter(([, fields]) => fields.length > 0));
  }

  /** The value at the user's path for a role. */
  mapped(record: Fields, role: string): unknown {
    const path = this.mapping[role];
    if (path === undefined) return undefined;
    const value = select(record, path);
    if ([value].flat().some((item) => item !== undefined)) {
      this.#found.add(role);
      this.#missing.delete(role);
    } else if (!this.#found.has(role) && !this.#missing.has(role)) {
      this.#missing.set(role, Object.keys(record));
    }
    return value;
  }

  /** Each table must have the mapped columns, whatever the files before it had. */
  startTable(): void {
    this.#found.clear();
  }

  /** Some records may lack a mapped field. If all do, the mapping is wrong. */
  refuseMissing(file: string): void {
    for (const [role, columns] of this.#missing) {
      const remedy = `Correct the mapping of ${role}. The columns are ${namesOf(columns)}.`;
      throw invalid(`there is no column ${quoted(this.mapping[role])}`, remedy, { file });
    }
  }

  /** Tells the header of a table from a title above it. Refuses a mapping of unknown roles. */
  recogniser(vocabularies: readonly Vocabulary[]): (name: string) => boolean {
    const roles = [...new Set(vocabularies.flatMap((vocabulary) => Object.keys(vocabulary)))];
    const isRole = (role: string) =>
      role === 'records' || roles.includes(role) || roles.includes(role.replace(/\..+/, '.NAME'));
    const unknown = Object.keys(this.mapping).find((role) => !isRole(role));
    if (unknown !== undefined) {
      const remedy = `It fills ${listed(['records', ...roles], 'or')}.`;
      throw invalid(`A mapping cannot fill ${quoted(unknown)}`, remedy);
    }
    const usual = vocabularies.flatMap((vocabulary) => Object.values(vocabulary).flat());
    const mapped = Object.values(this.mapping).flatMap((path) => [path, ...path.split('+')]);
    const known = new Set([...roles, ...usual, ...mapped].map(plainName));
    return (name) => known.has(plainName(name));
  }

  /** `isNested` if the match rests on what is inside a field, and so holds for this record only. */
  #matchAnew(record: Fields, vocabulary: Vocabulary) {
    const names: Record<string, string> = Object.create(null);
    let others = Object.keys(record);
    let isNested = false;

    function take(role: string, wanted: string): boolean {
      const [found, twin] = others.filter((column) => sameName(column, wanted));
      if (twin !== undefined) {
        throw invalid(`both ${quoted(found)} and ${quoted(twin)} could be ${role}`, 'Rename one.');
      }
      if (found !== undefined) {
        names[role] = found;
        others = others.filter((column) => column !== found);
        return true;
      }
      if (!wanted.includes('.') || !firstStep(record, wanted)?.rest) return false;
      isNested = true;
      if (select(record, wanted) != null) names[role] = wanted;
      return role in names;
    }

    for (const [role, path] of Object.entries(this.mapping)) {
      if (!Object.hasOwn(vocabulary, role)) continue;
      const isThere = this.mapped(record, role) !== undefined;
      if (!path.includes('+') && take(role, path)) continue;
      isNested ||= path.includes('+');
      if (isThere) names[role] = path;
    }
    for (const [role, usual] of Object.entries(vocabulary)) {
      if (Object.hasOwn(this.mapping, role)) continue;
      for (const name of [role, ...usual]) if (take(role, name)) break;
    }
    return { names, others, isNested };
  }
}

const MOST_NAMES_SHOWN = 12;

export function namesOf(columns: readonly string[]): string {
  const shown = columns.slice(0, MOST_NAMES_SHOWN).map(quoted);
  return listed(columns.length > shown.length ? [...shown, 'others'] : shown) || 'none';
}
