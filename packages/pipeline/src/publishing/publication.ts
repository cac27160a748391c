import { sumOf } from '@dialometer/core/collections';
import type { Recruitment } from '@dialometer/core/recruitment';
import type { Batch } from '@dialometer/store/batches/batches';
import { progressOfHits } from '@dialometer/store/batches/hits';
import type { Database } from '@dialometer/store/database';
import { linkIfServed } from '../batches/link.ts';
import { hourlyCents } from '../paying/pricing.ts';
import type { HiddenCounts } from '../rating/preview-masking.ts';
import { type RoundsStatus, roundsStatus, statusOfRounds } from '../rounds/status.ts';
import type { BatchPlan, NewRound } from './plan.ts';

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
  /** For the longest HIT. */
  readonly minutes: number;
  /** For a batch that stops once it is decided, that of all its rounds. */
  readonly cost: Cost | null;
  /** Null where the batch has all its dialogs from the start. */
  readonly rounds: RoundsStatus | null;
  readonly recruitment: Recruitment;
  /** What masking hides in its dialogs. Left out for a batch that was published before. */
  readonly hidden?: HiddenCounts;
  /** Of the project that pays, where the platform has just been asked. */
  readonly projectTitle?: string;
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

export function publicationPlanned(
  terms: Terms,
  { selection, hits, round }: BatchPlan & { readonly round?: NewRound },
): Publication {
  const summary = summaryOf(terms, selection.dialogIds.length, hits.length);
  const rounds = statusOfRounds(terms, hits.length > 0 ? [round ?? {}] : [], false);
  return { outcome: 'planned', batch: null, link: null, ...summary, rounds };
}

export async function publicationOf(
  db: Database,
  batch: Batch,
  outcome: Publication['outcome'],
): Promise<Publication> {
  const hits = await progressOfHits(db, batch.id);
  const dialogs = sumOf(hits, ({ used }) => used.length);
  const link = linkIfServed(batch);
  const rounds = await roundsStatus(db, batch);
  return { outcome, batch: batch.id, link, ...summaryOf(batch, dialogs, hits.length), rounds };
}

function summaryOf(terms: Terms, dialogs: number, hits: number) {
  const { platform, publicUrl, ratersPerDialog: raters } = terms;
  const { hostedForm = false, invitedOnly = false, recruitment = {} } = terms;
  const minutes = terms.estimatedSeconds / 60;
  const mostHits = terms.schedule?.kind === 'until-decided' ? terms.schedule.most.hits : hits;
  const cost = costOf(terms, mostHits * raters);
  return {
    platform,
    hostedForm,
    publicUrl,
    invitedOnly,
    dialogs,
    hits,
    raters,
    minutes,
    cost,
    recruitment,
  };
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
