import type { Markup } from '@dialometer/core/html';
import { money, outOf } from '@dialometer/core/phrases';
import { platformTitle } from '@dialometer/crowd/platforms/built-in';
import type { BatchFigures } from '@dialometer/pipeline/report/findings';
import { html } from 'hono/html';
import { footnote, missing, section, table } from './parts.ts';

type Paid = Extract<BatchFigures, { currency: string }>;

export function batchTitle({ batch, name }: Pick<BatchFigures, 'batch' | 'name'>): string {
  return name ? `${batch} · ${name}` : `${batch}`;
}

export function costs(batches: readonly BatchFigures[]): Markup {
  const amount = (heading: string, cents: (batch: Paid) => number | null) => ({
    heading,
    numeric: true,
    cell(batch: BatchFigures) {
      if (batch.currency === null) return '–';
      const value = cents(batch);
      return value === null ? '–' : money(value, batch.currency);
    },
  });
  const rows = table<BatchFigures>(batches, [
    { heading: 'Batch', cell: batchTitle },
    { heading: 'Platform', cell: ({ platform }) => platformTitle(platform) },
    {
      heading: 'Dialogs complete',
      numeric: true,
      cell: (batch) => outOf(batch.completeDialogs, batch.dialogs),
    },
    amount('Spent', ({ spentCents }) => spentCents),
    amount('Committed', ({ committedCents }) => committedCents),
    amount('Budget', ({ budgetCents }) => budgetCents),
    amount('Hourly pay', ({ hourlyCents }) => hourlyCents),
  ]);
  const notes = [
    batches.some(({ currency }) => currency) &&
      'Costs include fees. Hourly pay is the reward at the median time that raters took, before any bonus.',
    batches.some(({ currency }) => !currency) &&
      'Dialometer does not pay raters who come by a direct link.',
  ];
  return section(
    'What did it cost?',
    batches.length === 0
      ? missing('Nothing has been published, and the cost of imported ratings is not known.')
      : html`<div class="card">${rows}${footnote(notes.filter(Boolean).join(' '))}</div>`,
  );
}
