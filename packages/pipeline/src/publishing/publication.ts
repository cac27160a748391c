import { sumOf } from '@dialometer/core/collections';
import type { Batch } from '@dialometer/store/batches/batches';
import { progressOfHits } from '@dialometer/store/batches/hits';
import type { Database } from '@dialometer/store/database';
import { linkIfServed } from '../batches/link.ts';
import { hourlyCents } from '../paying/pricing.ts';
import type { BatchPlan } from './plan.ts';

export interface Publication {
  /** Only `published` makes a batch. */
  readonly outcome: 'planned' | 'published' | 'resumed' | 'published-before';
  readonly batch: number | null;
  readonly platform: string;
  /** Where raters enter. Null where the platform hosts the form, and before the batch exists. */
  readonly link: string | null;
  /** The platform shows the form itself, so that raters do not need our page. */
  readonly hostedForm: boolean;
  readonly publicUrl: string;
  readonly invitedOnly: boolean;
  /** Without the gold ones. */
  readonly dialogs: number;
  readonly hits: number;
  readonly raters: number;
  /** For one HIT. */
  readonly minutes: number;
  readonly cost: Cost | null;
}

export interface Cost {
  readonly currency: string;
  readonly rewardCents: number;
  readonly hourlyCents: number;
  readonly feesCents: number;
  readonly totalCents: number;
  readonly budgetCents: number;
}

type Terms = Pick<Batch, 'platform' | 'publicUrl' | 'ratersPerDialog' | 'estimatedSeconds'> &
  Partial<Batch>;

export function publicationPlanned(terms: Terms, { selection, hits }: BatchPlan): Publication {
  const size = sizeOf(terms, selection.dialogIds.length, hits.length);
  return { outcome: 'planned', batch: null, link: null, ...size };
}

export async function publicationOf(
  db: Database,
  batch: Batch,
  outcome: Publication['outcome'],
): Promise<Publication> {
  const hits = await progressOfHits(db, batch.id);
  const dialogs = sumOf(hits, ({ used }) => used.length);
  const link = linkIfServed(batch);
  return { outcome, batch: batch.id, link, ...sizeOf(batch, dialogs, hits.length) };
}

function sizeOf(terms: Terms, dialogs: number, hits: number) {
  const {
    platform,
    hostedForm = false,
    publicUrl,
    invitedOnly = false,
    ratersPerDialog: raters,
  } = terms;
  const minutes = terms.estimatedSeconds / 60;
  const cost = costOf(terms, hits * raters);
  return { platform, hostedForm, publicUrl, invitedOnly, dialogs, hits, raters, minutes, cost };
}

function costOf(terms: Terms, places: number): Cost | null {
  const { currency, rewardCents, placeCents, budgetCents, estimatedSeconds } = terms;
  if (!currency || !rewardCents || !placeCents) return null;
  return {
    currency,
    rewardCents,
    hourlyCents: hourlyCents(rewardCents, estimatedSeconds),
    feesCents: (placeCents - rewardCents) * places,
    totalCents: placeCents * places,
    budgetCents: budgetCents ?? 0,
  };
}
