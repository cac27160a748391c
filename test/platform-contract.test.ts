// What every platform must do. "Case N" is a failure that users of other tools have reported.

import type { Work } from '@dialometer/crowd/rules/rule';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { payBonuses } from '@dialometer/pipeline/paying/bonus';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import type { Fault } from '@dialometer/sandbox/stand-in';
import { describe, expect, it, onTestFinished } from 'vitest';
import { booksOf, campaignOn, PLACE_CENTS } from './support/campaign.ts';
import { ratingCounts } from './support/direct-batch.ts';
import { auditedLifeCycle } from './support/life-cycle.ts';
import { restorePoint } from './support/restoring.ts';
import { sharedCampaigns } from './support/shared-campaigns.ts';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

const paidPlatforms = ['mturk', 'prolific'] as const;

const databases = databaseKinds.map((kind) => [kind, sharedCampaigns(kind)] as const);

describe.each(databases)('on the %s database', (_, shared) => {
  it.each(['direct', ...paidPlatforms] as const)(
    '%s gives each dialog K raters, tops up what validation excludes, and closes',
    async (platform) => {
      const { workspace } = shared;
      const { corpus, step, publish, work, status } = await shared.on(platform);
      expect(await publish()).toMatchObject({ outcome: 'published', dialogs: 4, hits: 2 });
      await work({ assignments: 1, carelessShare: 1 });
      await work();
      await collectHits(workspace, step);
      expect((await collectHits(workspace, step)).collected).toBe(0);
      expect(await ratingCounts(workspace, corpus)).toMatchObject(
        Array(4).fill({ ratings: 2, raters: 2 }),
      );

      await validateLabels(workspace, { corpus });
      expect(await work()).toBe(0);
      expect(await status()).toMatchObject({ dialogs: { complete: 2 }, places: { missing: 1 } });
      await expect(topUpHits(workspace, { ...step, yes: false })).rejects.toThrow('Not confirmed');
      expect((await topUpHits(workspace, step)).places).toBe(1);
      expect((await topUpHits(workspace, step)).places).toBe(0);
      expect(await work()).toBe(1);

      expect(await closeHits(workspace, step)).toMatchObject({
        state: 'closed',
        dialogs: { total: 4, complete: 4 },
        places: { total: 5, finished: 5 },
      });
      await expect(topUpHits(workspace, step)).rejects.toThrow('is closed');
    },
  );

  it.each(paidPlatforms)('%s spends once when every step runs twice at once', async (platform) => {
    const audit = await auditedLifeCycle(
      shared.workspace,
      await shared.on(platform),
      async (step) => {
        await Promise.allSettled([step.run(), step.run()]);
      },
    );
    expect(audit.inDoubt).toBe(0);
  });

  it('lets only one of two bonuses at once into a budget that has room for one', async () => {
    const { workspace } = shared;
    const { standIn, step, publish, work } = await shared.on('prolific');
    await publish({ budgetCents: 700 });
    await work();
    await reviewHits(workspace, step);
    // Both wait here. One that planned later would find the other's bonus under way, and pay nothing.
    const waiting = [];
    const confirm = () =>
      new Promise<boolean>((answer) => {
        if (waiting.push(answer) === 2) for (const each of waiting) each(true);
      });
    const outcomes = await Promise.allSettled(
      ['a', 'b'].map((reason) =>
        payBonuses(workspace, { ...step, yes: false, confirm, cents: 35, reason }),
      ),
    );
    expect(booksOf(standIn).spentCents).toBe(600);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });
});

describe.each(paidPlatforms)('%s', (platform) => {
  const [, shared] = databases.at(-1)!;
  const WRITES = /^(Create|Update|Approve|Send|PATCH|POST (?!\/study-cost))/;

  // scripts/check-crashes.ts does this with real kills, at every single call.
  it.each<Fault>(['drop-request', 'drop-reply'])(
    'recovers when the line dies at each kind of write, with %s (case 13)',
    async (fault) => {
      const campaign = await shared.on(platform);
      const { standIn } = campaign;
      const { inDoubt } = await auditedLifeCycle(shared.workspace, campaign, async ({ run }) => {
        const broken = new Set<string>();
        for (let dead = true; dead; ) {
          dead = false;
          standIn.faults = ({ name }) => {
            if (dead) return 'drop-request';
            dead = WRITES.test(name) && !broken.has(name);
            broken.add(name);
            return dead ? fault : undefined;
          };
          await run().catch(() => {});
        }
        standIn.faults = () => undefined;
      });
      // Prolific can show that a bonus arrived, but not that one never will.
      expect(inDoubt > 0).toBe(platform === 'prolific' && fault === 'drop-request');
    },
  );

  it('pays the careless too, unless told otherwise, and tells them why (case 1)', async () => {
    const { workspace } = shared;
    const { corpus, standIn, step, publish, work } = await shared.on(platform);
    await publish({ checks: 2 });
    await work({ assignments: 2, carelessShare: 1 });
    await work();
    await collectHits(workspace, step);
    await validateLabels(workspace, { corpus });

    const calls = standIn.calls.length;
    const { decisions } = await reviewHits(workspace, { ...step, dryRun: true });
    expect(decisions).toMatchObject(Array(4).fill({ action: 'pay', outcome: 'planned' }));
    expect(standIn.calls).toHaveLength(calls);

    await reviewHits(workspace, { ...step, withhold: ['failed-checks'] });
    const rejected = { status: 'REJECTED', told: expect.stringContaining('attention check') };
    const approved = { status: 'APPROVED', told: undefined };
    expect(booksOf(standIn)).toMatchObject({
      submissions: [rejected, rejected, approved, approved],
      spentCents: 2 * PLACE_CENTS[platform],
    });
    const { rules } = await validateLabels(workspace, { corpus });
    expect(rules.map(({ rule }) => rule)).toContain('rejected');
  });

  it('replaces rejected work, and buys no place too many', async () => {
    const { workspace } = shared;
    const { corpus, standIn, step, publish, work } = await shared.on(platform);
    const refills = platform === 'prolific';
    if (standIn.platform === 'mturk') standIn.account.refillsRejected = false;
    await publish({ sample: 2 });
    await work();
    const raters = [booksOf(standIn).submissions[0]!.id];
    await reviewHits(workspace, { ...step, raters, withhold: ['low-effort'], message: 'All 5s.' });
    expect(await work()).toBe(refills ? 1 : 0);
    await collectHits(workspace, step);
    await validateLabels(workspace, { corpus });
    expect((await topUpHits(workspace, step)).places).toBe(refills ? 0 : 1);
    expect((await topUpHits(workspace, step)).places).toBe(0);
    await work();
    await reviewHits(workspace, step);
    expect(await closeHits(workspace, step)).toMatchObject({
      dialogs: { complete: 2 },
      spending: { paid: 2, unpaid: [] },
    });
  });

  it('acts on exactly the named submission, and only once (cases 2 and 5)', async () => {
    const { workspace } = shared;
    const { standIn, step, publish, work, status } = await shared.on(platform);
    await publish();
    await work();
    const raters = [booksOf(standIn).submissions[2]!.id];
    await expect(reviewHits(workspace, { ...step, raters: ['x'] })).rejects.toThrow('no rater');

    standIn.faults = ({ name }) => {
      if (!WRITES.test(name)) return undefined;
      standIn.faults = () => undefined;
      return 'drop-reply';
    };
    const { decisions } = await reviewHits(workspace, { ...step, raters });
    expect(decisions).toMatchObject([{ submission: raters[0], outcome: 'done' }]);
    expect((await reviewHits(workspace, { ...step, raters })).decisions).toEqual([]);
    const statuses = booksOf(standIn).submissions.map(({ status }) => status);
    expect(statuses).toEqual(['SUBMITTED', 'SUBMITTED', 'APPROVED', 'SUBMITTED']);
    expect((await status()).spending?.unpaid).toHaveLength(3);
  });

  it('keeps a decision that failed, and carries it out later (case 6)', async () => {
    const { workspace } = shared;
    const { standIn, step, publish, work } = await shared.on(platform);
    await publish({ checks: 2 });
    await work({ assignments: 1, carelessShare: 1 });
    await work({ assignments: 1 });
    standIn.faults = ({ name }) =>
      /Assignment$|transition|approve/.test(name) ? 'drop-request' : undefined;
    const { decisions } = await reviewHits(workspace, { ...step, withhold: ['failed-checks'] });
    expect(decisions).toMatchObject([{ outcome: 'failed' }, { outcome: 'failed' }]);

    standIn.faults = () => undefined;
    await reviewHits(workspace, step);
    expect(booksOf(standIn).submissions).toMatchObject([
      { status: 'REJECTED' },
      { status: 'APPROVED' },
    ]);
  });

  it('says which bonuses were paid, skipped and failed, and why (case 4)', async () => {
    const { workspace } = shared;
    const { standIn, step, publish, work, status } = await shared.on(platform, {
      publish: { dialogsPerHit: 4, raters: 3 },
    });
    await publish();
    await work();
    await reviewHits(workspace, step);
    const [first, second] = booksOf(standIn).submissions.map(({ rater }) => rater);
    const bonus = { ...step, cents: 70, reason: 'thanks' };
    await payBonuses(workspace, { ...bonus, raters: [first!] });
    await expect(payBonuses(workspace, { ...bonus, cents: 5 })).rejects.toThrow('$0.70');

    standIn.account.balanceCents = 0;
    expect((await payBonuses(workspace, { ...bonus, raters: [first!, second!] })).bonuses).toEqual([
      { rater: first, outcome: 'skipped', note: 'They have had this bonus' },
      { rater: second, outcome: 'failed', note: expect.stringContaining('insufficient funds') },
    ]);
    expect((await status()).spending?.committedCents).toBe(4 * PLACE_CENTS[platform]);

    standIn.account.balanceCents = 1000;
    await payBonuses(workspace, bonus);
    expect(booksOf(standIn).submissions).toMatchObject(Array(3).fill({ bonuses: [70] }));
  });

  it('pays no bonus twice and buys no second batch after a restore', async () => {
    const workspace = await testWorkspace(databaseKinds.at(-1));
    const { standIn, step, publish, work, status } = await campaignOn(workspace, platform);
    onTestFinished(() => Promise.all([standIn.close(), workspace.close()]).then(() => {}));
    const bonus = { ...step, cents: 35, reason: 'thanks' };
    const goBack = await restorePoint(workspace);
    const { link } = await publish();
    await work();
    await reviewHits(workspace, step);
    await payBonuses(workspace, bonus);
    const books = booksOf(standIn);

    await goBack();
    expect((await publish()).link).toBe(link);
    expect(workspace.warnings.at(-1)).toContain('not bought again');
    const { bonuses } = await payBonuses(workspace, bonus);
    expect(new Set(bonuses.map(({ outcome }) => outcome))).toEqual(new Set(['skipped']));
    expect(booksOf(standIn)).toEqual(books);
    expect((await status()).spending?.spentCents).toBe(books.spentCents);
  });

  it('does not buy the same exclusions again and again', async () => {
    const { workspace } = shared;
    const { corpus, step, publish, work, status } = await shared.on(platform);
    await publish({ sample: 1 });
    const never = {
      name: 'never',
      *check({ responses }: Work) {
        yield { responses, reason: 'is not liked', evidence: {} };
      },
    };
    const topUps = [];
    for (let round = 0; round < 2; round++) {
      await work();
      await collectHits(workspace, step);
      await validateLabels(workspace, { corpus, ownRules: [never] });
      topUps.push(await topUpHits(workspace, step));
    }
    expect(topUps).toMatchObject([
      { places: 2, blocked: [] },
      { places: 0, blocked: [{ rule: 'never', dialogs: 1 }] },
    ]);
    expect((await status()).places).toMatchObject({ total: 4, missing: 0 });
  });

  it('holds top-ups and bonuses to the budget, and frees unfilled places on closing', async () => {
    const { workspace } = shared;
    const { corpus, standIn, step, publish, work } = await shared.on(platform);
    const cost = 4 * PLACE_CENTS[platform];
    await expect(publish({ budgetCents: cost - 1 })).rejects.toThrow('budget');
    expect(booksOf(standIn).listings).toBe(0);
    await publish({ budgetCents: cost });
    await work({ assignments: 1, carelessShare: 1 });
    await reviewHits(workspace, step);
    await validateLabels(workspace, { corpus });

    const bonus = { ...step, cents: 70, reason: 'thanks' };
    await expect(topUpHits(workspace, step)).rejects.toThrow('budget');
    await expect(payBonuses(workspace, bonus)).rejects.toThrow('budget');
    expect(booksOf(standIn).places).toBe(4);
    await closeHits(workspace, step);
    expect((await payBonuses(workspace, bonus)).bonuses).toMatchObject([{ outcome: 'paid' }]);
  });

  it('sends nothing without consent, and does not publish a request twice', async () => {
    const { standIn, publish, status } = await shared.on(platform, { publish: { sample: 2 } });
    const { cost } = await publish({ dryRun: true, environment: {} });
    expect(cost).toMatchObject({ totalCents: 2 * PLACE_CENTS[platform], hourlyCents: 2100 });
    await expect(publish({ budgetCents: undefined })).rejects.toThrow('needs a limit');
    expect(standIn.calls).toEqual([]);
    await expect(publish({ yes: false, confirm: async () => false })).rejects.toThrow('confirmed');
    expect(await status()).toBeUndefined();

    const { batch } = await publish();
    expect(await publish({ budgetCents: 999 })).toMatchObject({
      outcome: 'published-before',
      batch,
    });
    expect(booksOf(standIn).listings).toBe(1);
    expect((await publish({ name: 'week 2' })).outcome).toBe('published');
  });

  it('closes only its own batch (case 14)', async () => {
    const { workspace } = shared;
    const { standIn, step, publish, work } = await shared.on(platform, { publish: { sample: 2 } });
    const first = await publish();
    await publish({ name: 'second' });
    await expect(closeHits(workspace, step)).rejects.toThrow('several batches');
    await closeHits(workspace, { ...step, batch: first.batch! });
    expect(await work({ batch: first.batch! })).toBe(0);
    expect(booksOf(standIn).open).toBe(true);
    expect(await work()).toBe(2);
  });

  it('can give up a publication that ran out of funds', async () => {
    const { standIn, step, publish } = await shared.on(platform, { balanceCents: 200 });
    await expect(publish()).rejects.toThrow('insufficient funds');
    await expect(publish({ budgetCents: 100 })).rejects.toThrow('budget');
    await expect(publish({ yes: false })).rejects.toThrow('Not confirmed');
    await expect(publish({ raters: 1 })).rejects.toThrow('only partly published');
    expect(await closeHits(shared.workspace, step)).toMatchObject({
      state: 'closed',
      spending: { committedCents: 0 },
    });
    expect(booksOf(standIn).open).toBe(false);
  });
});
