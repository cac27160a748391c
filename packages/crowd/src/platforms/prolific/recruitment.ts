import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import type { Recruitment } from '@dialometer/core/recruitment';
import type { Account } from '../market.ts';
import type { ProlificClient } from './client.ts';

interface Named {
  id: string;
  title: string;
}

/** A workspace has its own funds and currency, so we never guess between two. */
export async function accountOf(api: ProlificClient, wanted: string | undefined): Promise<Account> {
  const all: (Named & { workspace: string; names: string[] })[] = [];
  for (const workspace of await api.list<Named>('/workspaces/')) {
    for (const { id, title } of await api.list<Named>(`/workspaces/${workspace.id}/projects/`)) {
      const path = `${workspace.title}/${title}`;
      const names = [id, title, path, workspace.id, workspace.title];
      all.push({ id, title: path, workspace: workspace.id, names });
    }
  }
  const fitting = all.filter(
    ({ names }) => wanted === undefined || names.some((name) => isSame(name, wanted)),
  );
  const [first] = fitting;
  if (!first || fitting.some(({ workspace }) => workspace !== first.workspace)) {
    const choices = (first ? fitting : all).map(({ id, title }) => `${quoted(title)} (${id})`);
    throw invalid(
      first
        ? 'It is not clear which Prolific workspace is to pay'
        : `The Prolific account has no project ${quoted(wanted ?? '')}`,
      all.length === 0
        ? 'Create a project on Prolific’s site.'
        : advice`Give ${option('project')} with ${listed(choices, 'or')}.`,
    );
  }
  const balance = await api.find<{ currency_code: string }>(
    `/workspaces/${first.workspace}/balance/`,
  );
  return { currency: balance?.currency_code, project: { id: first.id, title: first.title } };
}

interface Catalogued {
  filter_id: string;
  choices?: Record<string, string>;
}

/** Prolific numbers the choices of a filter, so languages and countries are looked up by name. */
export async function filtersOf(
  api: ProlificClient,
  { fluentIn, countries = [], approvalRate }: Recruitment,
): Promise<object[]> {
  const selections = [
    {
      id: 'fluent-languages',
      name: 'fluentIn',
      type: 'language',
      wanted: fluentIn ? [fluentIn] : [],
    },
    { id: 'current-country-of-residence', name: 'countries', type: 'region', wanted: countries },
  ] as const;
  const asked = selections.filter(({ wanted }) => wanted.length > 0);
  const catalogue = asked.length > 0 ? await api.list<Catalogued>('/filters/') : [];
  const filters: object[] = asked.map(({ id, name, type, wanted }) => {
    const choices = Object.entries(
      catalogue.find(({ filter_id }) => filter_id === id)?.choices ?? {},
    );
    const keyOf = (given: string) => {
      const names = [given, englishName(type, given)];
      const choice = choices.find(([, label]) => names.some((one) => isSame(one, label)));
      if (choice) return choice[0];
      const labels = choices.map(([, label]) => label);
      throw invalid(
        `Prolific cannot recruit by the ${type} ${quoted(given)}`,
        advice`Give ${option(name)} with Prolific’s own name for it: ${listed(labels, 'or')}.`,
      );
    };
    return { filter_id: id, selected_values: wanted.map(keyOf) };
  });
  if (approvalRate)
    filters.push({
      filter_id: 'approval_rate',
      selected_range: { lower: approvalRate, upper: 100 },
    });
  return filters;
}

function englishName(type: 'language' | 'region', code: string): string {
  const subtag = (type === 'language' ? /^([a-z]{2,3})(-|$)/i : /^([a-z]{2})$/i).exec(code)?.[1];
  return (subtag && new Intl.DisplayNames('en', { type }).of(subtag.toUpperCase())) || code;
}

function isSame(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
