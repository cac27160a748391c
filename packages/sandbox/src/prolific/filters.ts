import { type Filter, refusal } from './account.ts';

/** Part of Prolific's catalogue. Keys are arbitrary, so a client has to look them up. */
export const FILTERS: { filter_id: string; type: string; choices?: Record<string, string> }[] = [
  { filter_id: 'approval_rate', type: 'range' },
  { filter_id: 'previous_studies_blocklist', type: 'select' },
  {
    filter_id: 'fluent-languages',
    type: 'select',
    choices: numbered(
      'Arabic,Chinese,Dutch,English,French,German,Hindi,Italian,Japanese,Korean,Polish,Portuguese,Russian,Spanish',
    ),
  },
  {
    filter_id: 'current-country-of-residence',
    type: 'select',
    choices: numbered(
      'United Kingdom,United States,Ireland,Germany,France,Spain,Canada,Australia,Korea',
    ),
  },
];

function numbered(labels: string): Record<string, string> {
  return Object.fromEntries(labels.split(',').entries());
}

export function checkFilter({ filter_id, selected_values, selected_range }: Filter): void {
  const { type, choices } = FILTERS.find((known) => known.filter_id === filter_id) ?? {};
  const isValid =
    type === 'range'
      ? selected_range
      : type && selected_values?.every((key) => !choices || key in choices);
  if (!isValid) throw refusal(`The filter ${filter_id} is not valid.`);
}
