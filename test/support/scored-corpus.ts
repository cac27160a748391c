import type { Questionnaire, ScaledQuestion } from '@dialometer/core/questionnaire';
import { chooseRandomDraw, recordRandomDraw } from '@dialometer/pipeline/draws/random-draw';
import type { Scope } from '@dialometer/pipeline/scope/scope';
import { targetKeyOf } from '@dialometer/pipeline/scope/scope';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { arrayOf } from '@dialometer/store/bulk';
import { claimCorpus } from '@dialometer/store/corpora';
import { finishModel, insertModel } from '@dialometer/store/labelling/models';
import { adoptQuestionnaire, targetOf } from '@dialometer/store/questionnaires';
import { sql } from 'kysely';

export const fivePoints: Questionnaire = {
  id: 'five-points',
  target: 'quality',
  questions: [
    { id: 'quality', prompt: 'How good?', type: 'interval', min: 1, max: 5, goodFrom: 4 },
  ],
};

/**
 * Simulated dialogs, ratings and predictions, written straight into the tables so that a test sets
 * each of them at will. A dialog's true rating is in its `meta`, beside `line` and `shift`.
 */
export async function scoredCorpus({ db }: Workspace, name: string, definition = fivePoints) {
  const corpus = await claimCorpus(db, name);
  const scope: Scope = {
    corpus,
    questionnaire: await adoptQuestionnaire(db, corpus.id, definition),
  };
  const { questionId } = targetKeyOf(scope);
  const { goodFrom } = targetOf(scope.questionnaire) as ScaledQuestion;
  const rating = sql`(meta ->> 'rating')::float8`;

  /** The first `goodShare` of the new dialogs are rated 5, and the others 2. Returns their ids. */
  async function add(system: string, count: number, goodShare: number): Promise<number[]> {
    const { rows } = await sql<{ id: number }>`
      with added as (
        insert into transcripts (turns) select '[]' from generate_series(1, ${count}) returning id),
      numbered as (select id, row_number() over (order by id) as n from added)
      insert into dialogs (id, corpus_id, external_id, system, meta, turn_count, digest)
      select id, ${corpus.id}, 'd' || id, ${system}, jsonb_build_object(
        'rating', case when n <= ${Math.round(count * goodShare)} then 5 else 2 end,
        'line', 'L' || n % 2, 'shift', n % 3), 4, ''
      from numbered order by id returning id`.execute(db);
    return rows.map(({ id }) => id);
  }

  async function draw(size: number, systems?: string[]): Promise<readonly number[]> {
    const chosen = await chooseRandomDraw(db, scope, { size, seed: 1, systems });
    await recordRandomDraw(db, scope, chosen);
    return chosen.dialogIds;
  }

  async function label(dialogIds: readonly number[]): Promise<void> {
    await sql`
      with added as (
        insert into assignments (corpus_id, questionnaire_id, key)
        select ${corpus.id}, ${scope.questionnaire.rowId}, unnest(${arrayOf('integer', dialogIds)})
        on conflict do nothing returning id, key)
      insert into ratings (assignment_id, dialog_id, question_id, value)
      select added.id, dialogs.id, ${questionId}, ${rating}
      from added join dialogs on dialogs.id = key::integer`.execute(db);
  }

  /** A model that tells good from bad, but thinks too well of every dialog. It abstains on some. */
  async function predict(): Promise<void> {
    const run = { settings: {}, inputs: {}, result: {} };
    const model = { questionId, goodFrom, method: 'simulated', model: {} };
    const runId = await insertModel(db, scope, run, model, []);
    await finishModel(db, targetKeyOf(scope), runId);
    await sql`
      insert into predictions (run_id, dialog_id, p_good, expected, value, out_of_fold, abstained)
      select ${runId}, id, p, 1 + 4 * p, round(1 + 4 * p), false, p < 0.6
      from dialogs, lateral (select ${rating} / 6 + id % 7 / 50.0 as p) guess
      where corpus_id = ${corpus.id}`.execute(db);
  }

  return { scope, add, draw, label, predict };
}
