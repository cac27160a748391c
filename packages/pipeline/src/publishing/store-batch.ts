import { randomBytes } from 'node:crypto';
import { type Batch, insertBatch, isPaid, type NewBatch } from '@dialometer/store/batches/batches';
import { digestOfHits, insertHits } from '@dialometer/store/batches/hits';
import { insertListings } from '@dialometer/store/batches/listings';
import { analyze } from '@dialometer/store/bulk';
import type { Database } from '@dialometer/store/database';
import { adoptQuestionnaire } from '@dialometer/store/questionnaires';
import { recordChosenDraw } from '../draws/chosen-draw.ts';
import { digestOf, newSecret } from '../rating/secrets.ts';
import type { BatchPlan } from './plan.ts';

type Terms = Omit<
  NewBatch,
  'corpusId' | 'questionnaireId' | 'drawId' | 'state' | 'token' | 'recruitment'
> &
  Pick<Batch, 'recruitment'>;

/** Writes the batch with its draw, its HITs and the intent to list them. Pass a transaction. */
export async function storeBatch(db: Database, plan: BatchPlan, terms: Terms): Promise<Batch> {
  const { corpus, selection, hits } = plan;
  const { currency, hostedForm, ratersPerDialog: places } = terms;
  const questionnaire = await adoptQuestionnaire(db, corpus.id, plan.questionnaire);
  const scope = { corpus, questionnaire };
  const gold = hits.flatMap((hit) =>
    hit.filter(({ gold }) => gold).map(({ dialogId }) => dialogId),
  );
  if (gold.length > 0) await recordChosenDraw(db, scope, 'gold', gold);
  const batch = await insertBatch(db, {
    ...terms,
    recruitment: JSON.stringify(terms.recruitment),
    ...(currency &&
      !hostedForm && {
        completionCode: randomBytes(4).toString('hex').toUpperCase(),
      }),
    corpusId: corpus.id,
    questionnaireId: questionnaire.rowId,
    drawId: await selection.record(db, scope),
    state: currency ? 'publishing' : 'open',
    token: newSecret(),
  });
  const hitIds = await insertHits(db, batch.id, places, hits);
  await analyze(db, 'hits', 'hitDialogs');
  if (!isPaid(batch)) return batch;
  const listings = hostedForm
    ? hitIds.map((hitId) => ({ hitId, ordered: places }))
    : [{ hitId: null, ordered: places * hitIds.length }];
  // A workspace that was restored from before this batch comes to the same keys, and finds it.
  const digest = digestOf(`${batch.request} ${await digestOfHits(db, batch.id)}`).slice(0, 32);
  await insertListings(
    db,
    listings.map((listing, index) => ({
      ...listing,
      batchId: batch.id,
      key: `dialometer-${digest}-${index + 1}`,
    })),
  );
  return batch;
}
