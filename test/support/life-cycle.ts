import assert from 'node:assert/strict';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { payBonuses } from '@dialometer/pipeline/paying/bonus';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { overrideVerdicts } from '@dialometer/pipeline/validation/decisions';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { booksOf, type Campaign, type CampaignOptions, PLACE_CENTS } from './campaign.ts';
import { ratingCounts } from './direct-batch.ts';
import { pairedDialogs, ratingsAt, UNTIL_DECIDED } from './rounds.ts';

export interface Step {
  /** The same step for the command line, without --corpus. */
  readonly args: string[];
  run(): Promise<unknown>;
}

type Disturb = (step: Step) => Promise<void>;

function performer(disturb: Disturb) {
  return async <Result>(line: string, run: () => Promise<Result>) => {
    await disturb({ args: line.split(' '), run });
    return run();
  };
}

/**
 * Takes a batch through every step that calls its platform, and then checks both sets of books.
 * `disturb` gets a go at each step before its one proper run. A bonus is `inDoubt` if we cannot
 * know that it failed: it is then reported, and never paid twice.
 */
export async function auditedLifeCycle(
  workspace: Workspace,
  campaign: Campaign<'prolific' | 'mturk'>,
  disturb: Disturb,
): Promise<{ inDoubt: number }> {
  const { corpus, standIn, step } = campaign;
  const { platform, endpoint } = standIn;
  const perform = performer(disturb);

  const terms = '--sample 4 --raters 2 --dialogs-per-hit 2 --reward 0.70 --budget 1000 --yes';
  await perform(
    `hits:publish --platform ${platform} --endpoint ${endpoint} ${terms}`,
    campaign.publish,
  );
  await campaign.work();
  await perform('hits:collect', () => collectHits(workspace, step));
  await overrideVerdicts(workspace, { corpus, dialog: 'd1', decision: 'exclude' });
  await perform('hits:topup --yes', () => topUpHits(workspace, step));
  await campaign.work();
  await perform('hits:review --yes', () => reviewHits(workspace, step));
  const { bonuses } = await perform('hits:bonus --amount 0.35 --reason thanks --yes', () =>
    payBonuses(workspace, { ...step, cents: 35, reason: 'thanks' }),
  );
  await perform('hits:close', () => closeHits(workspace, step));

  const { submissions, ...books } = booksOf(standIn);
  const { batches } = await hitStatus(workspace, { corpus });
  const { state, spending, raters } = batches[0]!;
  const inDoubt = bonuses.filter(({ outcome }) => outcome === 'unknown').map(({ rater }) => rater);
  const spentCents =
    6 * PLACE_CENTS[platform] + ((raters.length - inDoubt.length) * PLACE_CENTS[platform]) / 2;
  const listings = platform === 'mturk' ? 2 : 1;
  assert.deepEqual(books, { listings, places: 6, open: false, spentCents });
  assert.deepEqual([batches.length, state, spending!.spentCents], [1, 'closed', spentCents]);
  assert.deepEqual(
    submissions.map(({ status }) => status),
    Array(6).fill('APPROVED'),
  );
  for (const { rater } of raters) {
    const paid = submissions.flatMap((one) => (one.rater === rater ? one.bonuses : []));
    assert.deepEqual(paid, inDoubt.includes(rater) ? [] : [35]);
  }
  const counts = await ratingCounts(workspace, corpus);
  assert.deepEqual(counts.map(({ ratings }) => ratings).sort(), [2, 2, 4, 4]);
  return { inDoubt: inDoubt.length };
}

/** Rounds of six HITs and of two, with the budget for just those. */
export function inTwoRounds(platform: 'prolific' | 'mturk'): CampaignOptions {
  const terms = { sample: 76, raters: 1, dialogsPerHit: 10, minutes: 5 };
  const budgetCents = 8 * PLACE_CENTS[platform];
  return { dialogs: pairedDialogs(60), publish: { ...UNTIL_DECIDED, ...terms, budgetCents } };
}

/** The same audit for a campaign `inTwoRounds`, which opens its second round and then closes itself. */
export async function auditedRounds(
  workspace: Workspace,
  campaign: Campaign<'prolific' | 'mturk'>,
  disturb: Disturb,
): Promise<{ inDoubt: number }> {
  const { corpus, standIn, step } = campaign;
  const { platform, endpoint } = standIn;
  const perform = performer(disturb);
  const spentCents = 8 * PLACE_CENTS[platform];
  const comparison = '--until-decided --candidate v2 --baseline v1 --sample 76';
  const terms = `--raters 1 --dialogs-per-hit 10 --minutes 5 --reward 0.70 --budget ${spentCents / 100}`;
  await perform(
    `hits:publish --platform ${platform} --endpoint ${endpoint} ${comparison} ${terms} --yes`,
    campaign.publish,
  );
  for (const places of [6, 2]) {
    assert.equal(await campaign.work({ trueRating: ratingsAt({ v1: 0.5, v2: 0.5 }) }), places);
    await perform('hits:collect', () => collectHits(workspace, step));
  }
  await reviewHits(workspace, step);

  const { submissions: _, ...books } = booksOf(standIn);
  const { batches } = await hitStatus(workspace, { corpus });
  const { state, spending, rounds } = batches[0]!;
  const listings = platform === 'mturk' ? 8 : 1;
  assert.deepEqual(books, { listings, places: 8, open: false, spentCents });
  assert.deepEqual(
    [batches.length, state, rounds!.round, spending!.spentCents],
    [1, 'closed', 2, spentCents],
  );
  const counts = (await ratingCounts(workspace, corpus)).map(({ ratings }) => ratings);
  assert.deepEqual(counts.filter(Boolean), Array(76).fill(1));
  return { inDoubt: 0 };
}
