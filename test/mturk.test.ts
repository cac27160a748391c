import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { payBonuses } from '@dialometer/pipeline/paying/bonus';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { describe, expect, it } from 'vitest';
import { booksOf } from './support/campaign.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { sharedCampaigns } from './support/shared-campaigns.ts';

const DAY = 86_400;
const shared = sharedCampaigns();
const saying = (id: string, text: string) => ({ id, turns: [{ speaker: 'user' as const, text }] });

describe('publishing', () => {
  it('says that the service has closed, unless an endpoint is named', async () => {
    const { publish } = await shared.on('mturk');
    await expect(publish({ endpoint: undefined })).rejects.toMatchObject({
      message: expect.stringContaining('closed Mechanical Turk'),
      remedy: expect.stringMatching(/prolific.*direct/),
    });
    await expect(publish({ environment: {} })).rejects.toThrow('AWS_ACCESS_KEY_ID is not set');
  });

  it('sends masked text with emoji, to workers with a good record (case 18)', async () => {
    const dialogs = [saying('odd', '<b>AT&T</b> ]]> 🚌 \u0007 ann@example.com')];
    const { standIn, publish } = await shared.on('mturk', { dialogs });
    await publish();
    const [hit] = standIn.account.hits.values();
    expect(hit?.Question).toContain('&lt;b&gt;AT&amp;T&lt;/b&gt; ]]&gt; &#128652;');
    expect(hit?.Question).not.toContain('ann@example.com');
    expect(hit?.QualificationRequirements).toMatchObject([
      { QualificationTypeId: '000000000000000000L0', IntegerValues: [98] },
      { QualificationTypeId: '00000000000000000040', IntegerValues: [100] },
    ]);
  });

  it('names a dialog that is too long once escaped, before anything is sent (case 18)', async () => {
    const dialogs = [...numberedDialogs(3), saying('buses', '🚌'.repeat(8000))];
    const { standIn, publish, status } = await shared.on('mturk', { dialogs });
    await expect(publish()).rejects.toThrow('dialog "buses"');
    expect([standIn.calls, await status()]).toEqual([[], undefined]);
  });

  it('gets 120 HITs through throttling, a crash and the lapse of its tokens (case 12)', async () => {
    const { standIn, publish } = await shared.on('mturk', {
      dialogs: numberedDialogs(120),
      publish: { dialogsPerHit: 1 },
    });
    standIn.faults = ({ number }) => {
      if (standIn.account.hits.size >= 110) return 'drop-reply';
      return number % 10 === 0 ? 'throttle' : undefined;
    };
    await expect(publish()).rejects.toThrow('no clear answer');
    standIn.faults = () => undefined;
    standIn.account.skip(2 * DAY);
    expect((await publish()).outcome).toBe('resumed');
    expect(booksOf(standIn).listings).toBe(120);
  });
});

describe('after publishing', () => {
  it('lets started work finish, and pays whoever handed it in (cases 3 and 9)', async () => {
    const { workspace } = shared;
    const { standIn, step, publish } = await shared.on('mturk');
    const { account } = standIn;
    await publish();
    const [hit = ''] = account.hits.keys();
    const abandoned = account.accept(hit, 'AFIRST')!;
    await collectHits(workspace, step);
    Object.assign(abandoned, { WorkerId: 'ASECOND' });

    expect((await closeHits(workspace, step)).state).toBe('closing');
    expect(account.accept(hit, 'ALATE')).toBeUndefined();
    account.submit(abandoned, { d1q1: '4', d2q1: 'nonsense' }, 60);
    expect(await closeHits(workspace, step)).toMatchObject({
      state: 'closed',
      raters: [{ rater: 'ASECOND', dialogs: 1, seconds: 60 }],
      spending: { unpaid: [{ rater: 'ASECOND' }] },
    });
    await reviewHits(workspace, step);
    const { bonuses } = await payBonuses(workspace, { ...step, cents: 10, reason: 'thanks' });
    expect(bonuses).toEqual([{ rater: 'ASECOND', outcome: 'paid' }]);
  });

  it('overturns a rejection only for a named rater', async () => {
    const { workspace } = shared;
    const { standIn, step, publish } = await shared.on('mturk');
    const { account } = standIn;
    await publish();
    account.submit(account.accept([...account.hits.keys()][0]!, 'AEMPTY')!, {}, 5);
    await reviewHits(workspace, { ...step, withhold: ['no-work'] });
    await reviewHits(workspace, step);
    expect(booksOf(standIn).submissions).toMatchObject([{ status: 'REJECTED' }]);
    await reviewHits(workspace, { ...step, raters: ['AEMPTY'] });
    expect(booksOf(standIn).submissions).toMatchObject([{ status: 'APPROVED' }]);
  });

  it('tops a HIT up to nine places at most', async () => {
    const { workspace } = shared;
    const { corpus, standIn, step, publish, work } = await shared.on('mturk');
    await publish({ sample: 1, raters: 8 });
    await work({ assignments: 3, carelessShare: 1 });
    await collectHits(workspace, step);
    await validateLabels(workspace, { corpus });
    expect(await topUpHits(workspace, step)).toMatchObject({ places: 1, beyondLimit: 2 });
    expect(booksOf(standIn).places).toBe(9);
  });
});
