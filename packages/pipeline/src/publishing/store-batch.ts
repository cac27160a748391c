import { randomBytes } from 'node:crypto';
import { attemptsOf } from '@dialometer/store/batches/attempts';
import {
  type Batch,
  batchById,
  insertBatch,
  isPaid,
  type NewBatch,
  setFirstDraw,
} from '@dialometer/store/batches/batches';
import { digestOfHits, insertHits, progressOfHits } from '@dialometer/store/batches/hits';
import { insertListings, listingsOf, orderPlaces } from '@dialometer/store/batches/listings';
import { insertRound } from '@dialometer/store/batches/rounds';
import { analyze } from '@dialometer/store/bulk';
import type { Database } from '@dialometer/store/database';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { surplusRecruits } from '../batches/places.ts';
import { recordChosenDraw } from '../draws/chosen-draw.ts';
import { digestOf, newSecret } from '../rating/secrets.ts';
import type { Scope } from '../scope/scope.ts';
import type { BatchPlan, HitsPlan, NewRound } from './plan.ts';

type Terms = Omit<
  NewBatch,
  'corpusId' | 'questionnaireId' | 'drawId' | 'state' | 'token' | 'recruitment' | 'schedule'
> &
  Pick<Batch, 'recruitment' | 'schedule'>;

type InRound<Plan> = Plan & { readonly round?: NewRound };

/** Writes the batch with its first HITs. Pass a transaction. */
export async function storeBatch(
  db: Database,
  plan: InRound<BatchPlan>,
  terms: Terms,
): Promise<Batch> {
  const { corpus } = plan;
  const { currency, hostedForm, recruitment, schedule } = terms;
  const questionnaire = await adoptQuestionnaire(db, corpus.id, plan.questionnaire);
  // A paid rater who works on our page takes a code back to the platform.
  const needsCode = currency && !hostedForm;
  const batch = await insertBatch(db, {
    ...terms,
    recruitment: JSON.stringify(recruitment),
    schedule: schedule ? JSON.stringify(schedule) : undefined,
    ...(needsCode && { completionCode: randomBytes(4).toString('hex').toUpperCase() }),
    corpusId: corpus.id,
    questionnaireId: questionnaire.rowId,
    state: currency ? 'publishing' : 'open',
    token: newSecret(),
  });
  // A daily batch may have to wait for its first dialogs.
  if (plan.hits.length > 0) await storeHits(db, batch, { corpus, questionnaire }, plan);
  return batchById(db, batch.id);
}

/** Adds HITs to a batch, with their draw and the intent to list them. Pass a transaction. */
export async function storeHits(
  db: Database,
  batch: Batch,
  scope: Scope,
  { selection, hits, round }: InRound<HitsPlan>,
): Promise<void> {
  const gold = hits.flatMap((hit) =>
    hit.filter(({ gold }) => gold).map(({ dialogId }) => dialogId),
  );
  if (gold.length > 0) await recordChosenDraw(db, scope, 'gold', gold);
  const drawId = await selection.record(db, scope);
  await setFirstDraw(db, batch.id, drawId);
  if (round)
    await insertRound(db, { batchId: batch.id, number: round.number, day: round.day, drawId });
  const hitIds = await insertHits(db, batch.id, batch.ratersPerDialog, hits, round?.number);
  await analyze(db, 'hits', 'hitDialogs');
  if (isPaid(batch)) await orderListings(db, batch, hitIds);
}

async function orderListings(db: Database, batch: Batch, hitIds: readonly number[]) {
  const { hostedForm, ratersPerDialog: places } = batch;
  const [study] = hostedForm ? [] : await listingsOf(db, batch.id);
  if (study) {
    const hits = await progressOfHits(db, batch.id);
    const surplus = surplusRecruits(study.ordered, hits, await attemptsOf(db, batch));
    return orderPlaces(db, [{ key: study.key, added: Math.max(0, -surplus) }]);
  }
  const listings = hostedForm
    ? hitIds.map((hitId) => ({ hitId, ordered: places }))
    : [{ hitId: null, ordered: places * hitIds.length }];
  // A workspace that was restored from before these HITs comes to the same keys, and finds them.
  const digest = digestOf(`${batch.request} ${await digestOfHits(db, batch.id)}`).slice(0, 32);
  await insertListings(
    db,
    listings.map((listing, index) => ({
      ...listing,
      batchId: batch.id,
      key: `dialometer-${digest}-${index + 1}`,
    })),
  );
}
