import {
  type Advice,
  advice,
  libraryWording,
  type NextStep,
  step,
  type Wording,
} from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { UpdateState } from '@dialometer/pipeline/freshness/background';
import type { LiveResults } from '@dialometer/pipeline/freshness/live-results';
import type { Scope } from '@dialometer/pipeline/scope/scope';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { html } from 'hono/html';
import type { Content } from '../report/parts.ts';

export type Query = Readonly<Record<string, string | undefined>>;

/** One request by the owner, about one corpus and questionnaire. */
export interface Visit {
  readonly workspace: Workspace;
  /** Its target is the chosen question. */
  readonly scope: Scope;
  readonly choices: Choices;
  readonly scopes: readonly Scope[];
  readonly query: Query;
  readonly formToken: string;
  readonly update: UpdateState;
  readonly live: LiveResults;
  /** As the owner's browser reaches it. */
  readonly serverUrl: string;
  /** What the last action did. It is said once. */
  readonly notice: string | undefined;
}

export interface View {
  readonly title: string;
  readonly body: Content;
  /** The browser loads the page again after so long. */
  readonly refreshSeconds?: number | undefined;
}

/** A form sends fields that were left empty. PostgreSQL takes no NUL, and stores none to match. */
export function cleanQuery(query: Record<string, unknown>): Query {
  const given = Object.entries(query).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== '',
  );
  return Object.fromEntries(given.map(([name, value]) => [name, value.replaceAll('\0', '\uFFFD')]));
}

export function scopeQuery({ corpus, questionnaire }: Scope) {
  return { corpus: corpus.name, questionnaire: questionnaire.id };
}

/** The words of whoever started the server, with each step on the data that the page shows. */
export function wordingOf({ workspace, scope }: Pick<Visit, 'workspace' | 'scope'>): Wording {
  const { wording = libraryWording } = workspace.reporter;
  const scoped = ({ step, options }: NextStep) =>
    wording.step({
      step,
      options: 'batch' in options ? options : { ...options, ...scopeQuery(scope) },
    });
  return { step: scoped, option: wording.option };
}

export function commandFor(visit: Visit, next: NextStep): Content {
  return html`<code>${wordingOf(visit).step(next)}</code>`;
}

export function advised({ parts }: Advice, wording = libraryWording): Content {
  return parts.map((part) =>
    typeof part === 'string'
      ? part
      : html`<code>${'step' in part ? wording.step(part) : wording.option(part)}</code>`,
  );
}

/** All pages share one folder, so a relative address holds under any prefix. */
export function address(
  { scope, choices }: { scope: Scope; choices?: Choices },
  page: string,
  query: Query = {},
): string {
  const entries = Object.entries({ ...scopeQuery(scope), ...choices, ...query });
  const given = entries.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `./${page}?${new URLSearchParams(given)}`;
}

export function chosenScope(scopes: readonly Scope[], { corpus, questionnaire }: Query): Scope {
  const inCorpus = scopes.filter((scope) => scope.corpus.name === (corpus ?? scope.corpus.name));
  const chosen = inCorpus.find((scope) => scope.questionnaire.id === questionnaire) ?? inCorpus[0];
  if (chosen) return chosen;
  throw scopes.length === 0
    ? new DialometerError('not-ready', 'This workspace has no dialogs yet', {
        remedy: advice`Load some with ${step('importDialogs')}.`,
      })
    : new DialometerError('not-found', `There is no corpus "${corpus}"`, {
        remedy: 'Choose another on the overview.',
      });
}

export function numberIn(text: string | undefined): number | undefined {
  return /^\d{1,9}$/.test(text ?? '') ? Number(text) : undefined;
}

/** Where a page of a list starts. */
export function startOf({ query }: Visit): number {
  return numberIn(query.from) ?? 0;
}

/** They go with every link. */
export type Choices = Record<'question' | 'since' | 'until' | 'by', string | undefined>;
