import { libraryWording, type NextStep } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { Scope } from '@dialometer/pipeline/scope/scope';
import type { SystemScores } from '@dialometer/pipeline/scores/system-scores';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';

export type Query = Readonly<Record<string, string | undefined>>;

/** One request by the owner, about one corpus and questionnaire. */
export interface Visit {
  readonly workspace: Workspace;
  readonly scope: Scope;
  readonly scopes: readonly Scope[];
  readonly query: Query;
  readonly formToken: string;
  scores(): Promise<SystemScores>;
}

export interface View {
  readonly title: string;
  readonly body: Content;
  /** An address to go on to at once. */
  readonly onward?: string | undefined;
}

/** A form sends fields that were left empty. PostgreSQL takes no NUL, and stores none to match. */
export function cleanQuery(query: Record<string, string>): Query {
  const given = Object.entries(query).filter(([, value]) => value !== '');
  return Object.fromEntries(given.map(([name, value]) => [name, value.replaceAll('\0', '\uFFFD')]));
}

export function scopeQuery({ corpus, questionnaire }: Scope) {
  return { corpus: corpus.name, questionnaire: questionnaire.id };
}

/** A step as the owner can run it, on the data that the page shows. */
export function runnable({ workspace, scope }: Visit, { step, options }: NextStep): Content {
  const { wording = libraryWording } = workspace.reporter;
  const scoped = 'batch' in options ? options : { ...options, ...scopeQuery(scope) };
  return html`<code>${wording.step({ step, options: scoped })}</code>`;
}

/** All pages share one folder, so a relative address holds under any prefix. */
export function address({ scope }: Pick<Visit, 'scope'>, page: string, query: Query = {}): string {
  const entries = Object.entries({ ...scopeQuery(scope), ...query });
  const given = entries.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `./${page}?${new URLSearchParams(given)}`;
}

export function chosenScope(scopes: readonly Scope[], { corpus, questionnaire }: Query): Scope {
  const inCorpus = scopes.filter((scope) => scope.corpus.name === (corpus ?? scope.corpus.name));
  const chosen = inCorpus.find((scope) => scope.questionnaire.id === questionnaire) ?? inCorpus[0];
  if (chosen) return chosen;
  throw scopes.length === 0
    ? new DialometerError('not-ready', 'This workspace has no dialogs yet', {
        remedy: 'Load some with corpus:import FILE.',
      })
    : new DialometerError('not-found', `There is no corpus "${corpus}"`, {
        remedy: 'Choose another on the overview.',
      });
}

/** Where a page of a list starts. */
export function startOf({ query }: Visit): number {
  return /^\d{1,9}$/.test(query.from ?? '') ? Number(query.from) : 0;
}
