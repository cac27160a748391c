import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { receptionOf } from '@dialometer/pipeline/batches/platform-of';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { payBonuses } from '@dialometer/pipeline/paying/bonus';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { FILTERS } from '@dialometer/sandbox/prolific/study-routes';
import { batchById } from '@dialometer/store/batches/batches';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { booksOf, type CampaignOptions } from './support/campaign.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { sharedCampaigns } from './support/shared-campaigns.ts';

const shared = sharedCampaigns();

async function published(options?: CampaignOptions) {
  const campaign = await shared.on('prolific', options);
  const { account } = campaign.standIn;
  const { batch } = await campaign.publish();
  const [study] = account.studies.values();
  const join = (name: string) => account.join(study!.id, name)!;
  const submissions = () => [...account.submissions.values()];
  return {
    ...campaign,
    workspace: shared.workspace,
    batch: batch!,
    account,
    study: study!,
    join,
    submissions,
  };
}

const choice = (label: string) =>
  FILTERS.flatMap(({ choices = {} }) => Object.entries(choices)).find(
    ([, text]) => text === label,
  )![0];

describe('publishing', () => {
  it('refuses pay under the minimum of the account’s currency', async () => {
    const { standIn, publish } = await shared.on('prolific', { publish: { minutes: 6 } });
    await expect(publish({ rewardCents: 79 })).rejects.toThrow('$7.90 an hour');
    standIn.account.workspaces[0].currency = 'GBP';
    await expect(publish({ currency: 'USD' })).rejects.toThrow('pays in GBP');
    await expect(publish({ rewardCents: 59 })).rejects.toThrow('£5.90 an hour');
    expect((await publish({ rewardCents: undefined })).cost).toMatchObject({ hourlyCents: 900 });
  });

  it('warns where Prolific does not name the currency', async () => {
    const { standIn, publish } = await shared.on('prolific');
    standIn.account.workspaces[0].currency = undefined;
    await expect(publish({ yes: false })).rejects.toThrow('Not confirmed');
    expect(shared.workspace.warnings.at(-1)).toContain('give `currency`');
  });

  it('pays from the chosen project, in its workspace’s currency, and never guesses', async () => {
    const { standIn, publish, status } = await shared.on('prolific');
    const project = { id: 'b'.repeat(24), title: 'Ratings' };
    standIn.account.workspaces.push({
      id: 'a'.repeat(24),
      title: 'London',
      currency: 'GBP',
      projects: [project],
    });
    await expect(publish()).rejects.toMatchObject({
      remedy: expect.stringContaining('London/Ratings'),
    });
    await expect(publish({ project: 'Ratings' })).rejects.toThrow('which Prolific workspace');
    await expect(publish({ project: 'Paris' })).rejects.toThrow('no project "Paris"');
    expect(await status()).toBeUndefined();
    expect(await publish({ project: 'london' })).toMatchObject({
      cost: { currency: 'GBP' },
      projectTitle: 'London/Ratings',
    });
    expect([...standIn.account.studies.values()]).toMatchObject([{ project: project.id }]);
  });

  it('recruits fluent speakers of the questionnaire’s language with 98% approved', async () => {
    const questionnaire = { ...builtInQuestionnaire('task-success')!, language: 'de-CH' };
    const { account, study } = await published({ publish: { questionnaire } });
    const joins = (language: string, approval_rate: number) =>
      !!account.join(study.id, 'ann', { 'fluent-languages': choice(language), approval_rate });
    expect([joins('English', 100), joins('German', 97), joins('German', 98)]).toEqual([
      false,
      false,
      true,
    ]);
  });

  it('recruits by country and warns of content, or refuses before it stores anything', async () => {
    const { standIn, publish, status } = await shared.on('prolific');
    await expect(publish({ countries: ['US', 'Narnia'] })).rejects.toThrow('"Narnia"');
    await expect(publish({ fluentIn: 'tlh' })).rejects.toThrow('language "tlh"');
    expect(await status()).toBeUndefined();
    await publish({
      countries: ['us', 'Korea'],
      contentWarning: 'sensitive',
      fluentIn: 'any',
      approvalRate: 0,
    });
    expect([...standIn.account.studies.values()]).toMatchObject([
      {
        content_warnings: ['sensitive'],
        filters: [
          {
            filter_id: 'current-country-of-residence',
            selected_values: [choice('United States'), choice('Korea')],
          },
        ],
      },
    ]);
  });

  it('pays for listening, and for the longest HIT', async () => {
    const call = {
      id: 'call',
      turns: [0, 1795].map((start) => ({
        speaker: 'user' as const,
        text: 'Hello?',
        audio: 'https://example.org/call.wav',
        start,
        end: start + 5,
      })),
    };
    const { publish } = await shared.on('prolific', { dialogs: [...numberedDialogs(250), call] });
    const { minutes, cost } = await publish({
      dialogsPerHit: 1,
      rewardCents: undefined,
      budgetCents: undefined,
      dryRun: true,
    });
    expect([minutes, cost?.rewardCents]).toEqual([31, 620]);
    expect(shared.workspace.warnings.at(-1)).toContain('longest dialog is "call"');
  });

  it('refuses addresses that raters cannot reach, or that would give a secret away', async () => {
    const { publish } = await shared.on('prolific', { publish: { dryRun: true } });
    await publish({ endpoint: undefined });
    expect(shared.workspace.warnings.at(-1)).toContain('cannot safely reach');
    // Without a token, nothing could be sent even if this were let through.
    const inEarnest = { endpoint: undefined, dryRun: false, environment: {} };
    await expect(publish(inEarnest)).rejects.toThrow('cannot safely reach');
    await expect(publish({ endpoint: 'http://example.org' })).rejects.toThrow('unencrypted');
    await expect(publish({ endpoint: 'https://me:pw@example.org' })).rejects.toThrow('password');
  });

  it('keeps the token out of errors, and it and IP addresses out of the database', async () => {
    const { workspace, step, work } = await published();
    const environment = { PROLIFIC_API_TOKEN: 'hunter\n2' };
    const error = await collectHits(workspace, { ...step, environment }).catch((thrown) => thrown);
    expect(error.message).toContain('[secret]');
    expect(`${error.stack} ${error.cause}`).not.toContain('hunter');
    const unknown = { ...step, environment: { PROLIFIC_API_TOKEN: 'expired' } };
    await expect(collectHits(workspace, unknown)).rejects.toThrow('PROLIFIC_API_TOKEN');

    await work();
    await reviewHits(workspace, step);
    const tables = ['batches', 'listings', 'submissions', 'raters', 'assignments'] as const;
    const rows = tables.map((table) => workspace.db.selectFrom(table).selectAll().execute());
    expect(JSON.stringify(await Promise.all(rows))).not.toMatch(/stand-in-api-token|192\.0\.2/);
  });

  it('does not recruit people who have rated the same dialogs before', async () => {
    const { account, study, publish } = await published();
    await publish({ sample: undefined, dialogs: ['d1'] });
    expect([...account.studies.values()][1]?.filters).toContainEqual({
      filter_id: 'previous_studies_blocklist',
      selected_values: [study.id],
    });
  });

  it('does not name the study of another service in its blocklist', async () => {
    const { workspace, batch, account, publish } = await published();
    const elsewhere = workspace.db.updateTable('batches').set({ endpoint: 'http://127.0.0.1:1' });
    await elsewhere.where('id', '=', batch).execute();
    await publish({ sample: undefined, dialogs: ['d1'] });
    expect(JSON.stringify([...account.studies.values()][1]?.filters)).not.toContain('blocklist');
  });
});

describe('recruits', () => {
  it('are admitted only with their own live submission to this study', async () => {
    const { workspace, batch, step, join } = await published();
    const stored = await batchById(workspace.db, batch);
    const reception = (await receptionOf(workspace, stored, step.environment))!;
    const { submission, url } = join('ann');
    const admits = async (change: Record<string, string> = {}) => {
      const query = { ...Object.fromEntries(new URL(url).searchParams), ...change };
      return (await reception.admit(new URLSearchParams(query))).admitted;
    };
    expect(await admits()).toBe(true);
    expect(await admits({ PROLIFIC_PID: 'bob' })).toBe(false);
    expect(await admits({ SESSION_ID: 'f'.repeat(24) })).toBe(false);
    expect(await admits({ SESSION_ID: '../users/me' })).toBe(false);
    submission.status = 'RETURNED';
    expect(await admits()).toBe(false);
    expect(await reception.withdrawn()).toEqual([submission.id]);
    Object.assign(submission, { status: 'ACTIVE', study_id: 'another' });
    expect(await admits()).toBe(false);
  });

  it('are all fetched, however the pages fall (cases 10 and 11)', async () => {
    const { workspace, step, account, join } = await published({ publish: { raters: 20 } });
    for (const count of [0, 20, 21, 40]) {
      while (account.submissions.size < count) {
        account.complete(join(`p${account.submissions.size}`).submission);
      }
      const { batches } = await collectHits(workspace, step);
      expect(batches[0]?.spending?.unpaid).toHaveLength(count);
    }
  });

  it('can finish after the batch is closed (case 9)', async () => {
    const { workspace, step, account, study, join } = await published();
    const { submission } = join('ann');
    expect((await closeHits(workspace, step)).state).toBe('closing');
    expect([study.status, submission.status]).toEqual(['PAUSED', 'ACTIVE']);
    account.complete(submission);
    expect((await closeHits(workspace, step)).state).toBe('closed');
    expect(study.status).toBe('COMPLETED');
  });

  it('stay out when a study that was full at closing gets a free place', async () => {
    const { workspace, step, study, work } = await published();
    await work();
    await closeHits(workspace, step);
    study.status = 'ACTIVE';
    await reviewHits(workspace, step);
    expect(study.status).toBe('COMPLETED');
  });

  it('find work when they replace someone who finished and then timed out', async () => {
    const { workspace, step, work, status, submissions, study } = await published();
    await work();
    submissions()[0]!.status = 'TIMED-OUT';
    await collectHits(workspace, step);
    await reviewHits(workspace, step);
    expect(await work()).toBe(1);
    expect((await topUpHits(workspace, step)).places).toBe(0);
    expect(study.total_available_places).toBe(5);
    expect(await status()).toMatchObject({
      places: { total: 5, finished: 5 },
      spending: { committedCents: 500 },
    });
  });

  it('replace someone who returned their work in a full study, whose ratings stop counting', async () => {
    const { workspace, corpus, step, work, status, submissions, study } = await published({
      publish: { raters: 1 },
    });
    await work();
    const ratings = async () => (await validateLabels(workspace, { corpus })).ratings.total;
    const before = await ratings();
    expect((await scoreSystems(workspace, { corpus })).overall.rated).toBe(4);
    submissions()[0]!.status = 'RETURNED';
    expect([study.status, await work()]).toEqual(['AWAITING REVIEW', 0]);

    await collectHits(workspace, step);
    expect((await scoreSystems(workspace, { corpus })).overall.rated).toBe(2);
    expect(await ratings()).toBe(before / 2);
    expect((await status()).spending?.unpaid).toHaveLength(1);
    expect(await work()).toBe(1);
    expect((await topUpHits(workspace, step)).places).toBe(0);
    expect([(await status()).dialogs.complete, study.total_available_places]).toEqual([4, 2]);

    submissions()[0]!.status = 'APPROVED';
    await collectHits(workspace, step);
    expect(await ratings()).toBe(before * 1.5);
  });

  it('stay out of a study that its owner stopped on Prolific', async () => {
    const { workspace, step, work, study } = await published();
    await work({ assignments: 1 });
    study.status = 'AWAITING REVIEW';
    await collectHits(workspace, step);
    expect(study.status).toBe('AWAITING REVIEW');
    expect(workspace.warnings.at(-1)).toContain('has stopped recruiting');
  });

  it('are added by a top-up when someone took a place and did nothing', async () => {
    const { workspace, step, account, join, work, status } = await published();
    account.complete(join('idle').submission);
    expect(await work()).toBe(3);
    expect((await topUpHits(workspace, step)).places).toBe(1);
    expect(await work()).toBe(1);
    expect((await status()).places).toMatchObject({ total: 4, finished: 4 });
  });
});

describe('review', () => {
  it('flags someone who finished and cannot be approved, until a bonus pays them (case 7)', async () => {
    const { workspace, step, account, work, status, submissions } = await published();
    await work({ assignments: 1 });
    const late = Object.assign(submissions()[0]!, { status: 'TIMED-OUT' });
    account.approvesTimedOut = false;
    expect((await reviewHits(workspace, step)).decisions).toMatchObject([{ outcome: 'failed' }]);
    expect((await status()).spending).toMatchObject({
      paid: 0,
      committedCents: 400,
      unpaid: [{ why: 'timed out on the platform' }],
    });

    await payBonuses(workspace, { ...step, cents: 70, reason: 'pay', raters: [late.id] });
    account.approvesTimedOut = true;
    expect(await reviewHits(workspace, step)).toMatchObject({ decisions: [], waiting: [] });
  });

  it('pays the others when a timed-out rater does not fit the budget', async () => {
    const { workspace, step, work, submissions } = await published({
      publish: { budgetCents: 400 },
    });
    await work({ assignments: 2 });
    submissions()[0]!.status = 'TIMED-OUT';
    expect((await reviewHits(workspace, step)).decisions).toMatchObject([
      { outcome: 'failed', problem: expect.stringContaining('budgetCents') },
      { outcome: 'done' },
    ]);
    await reviewHits(workspace, { ...step, budgetCents: 500 });
    expect(submissions()[0]?.status).toBe('APPROVED');
  });

  it('asks for a return once, and settles whatever the rater then does (case 8)', async () => {
    const { workspace, step, account, join, standIn } = await published();
    const [returns, stays, pardoned] = ['a', 'b', 'c'].map((name) => join(name).submission);
    for (const submission of [returns, stays, pardoned]) account.complete(submission!);
    const withhold = ['no-work'] as const;
    standIn.faults = ({ name }) => (name.includes('request-return') ? 'drop-reply' : undefined);
    await reviewHits(workspace, { ...step, withhold, askReturn: true });
    await reviewHits(workspace, { ...step, withhold, askReturn: true });
    expect(stays?.messages).toEqual([expect.stringContaining('did not receive')]);

    returns!.status = 'RETURNED';
    const { decisions, waiting } = await reviewHits(workspace, step);
    expect([decisions, waiting.map(({ rater }) => rater)]).toEqual([[], ['b', 'c']]);
    await reviewHits(workspace, { ...step, raters: ['c'] });
    expect((await reviewHits(workspace, { ...step, withhold })).waiting).toEqual([]);
    expect([stays?.status, pardoned?.status]).toEqual(['REJECTED', 'APPROVED']);
  });

  it('withholds nothing on a ground that Prolific’s rules do not bear out', async () => {
    const { workspace, step, account, study, join, work, standIn } = await published({
      publish: { checks: 1, minutes: 5 },
    });
    await work({ assignments: 3, carelessShare: 1 });
    account.complete(join('found-no-work').submission, study.completion_codes?.[0]?.code);
    await expect(reviewHits(workspace, { ...step, withhold: ['low-effort'] })).rejects.toThrow(
      'needs names',
    );
    await reviewHits(workspace, { ...step, withhold: ['failed-checks', 'too-fast', 'no-work'] });
    expect(booksOf(standIn).submissions).toMatchObject(Array(4).fill({ status: 'APPROVED' }));
  });

  it('approves and pays bonuses in bulk, and waits until approvals show', async () => {
    const { workspace, step, standIn, account, work } = await published();
    await work();
    const delayed: (() => void)[] = [];
    account.delayedApprovals = delayed;
    let looks = 0;
    standIn.faults = ({ name }) => {
      if (name === 'GET /submissions/' && delayed.length > 0 && ++looks > 1)
        for (const show of delayed.splice(0)) show();
      return undefined;
    };
    expect((await reviewHits(workspace, step)).decisions).toMatchObject(
      Array(4).fill({ outcome: 'done' }),
    );
    await payBonuses(workspace, { ...step, cents: 35, reason: 'thanks' });
    const payments = standIn.calls
      .map(({ name }) => name)
      .filter((name) => /approve|submissions.*transition|pay\//.test(name));
    expect(payments).toEqual([
      'POST /submissions/bulk-approve/',
      'POST /bulk-bonus-payments/:id/pay/',
    ]);
    expect(booksOf(standIn).spentCents).toBe(600);
  });

  it('pays the others when one returns their work during the review', async () => {
    const { workspace, step, work, submissions } = await published();
    await work({ assignments: 2 });
    const confirm = async () => !!Object.assign(submissions()[0]!, { status: 'RETURNED' });
    await reviewHits(workspace, { ...step, yes: false, confirm });
    expect(submissions().map(({ status }) => status)).toEqual(['RETURNED', 'APPROVED']);
  });

  it('asks for an adjustment payment while the median time is underpaid', async () => {
    const { workspace, step, work, status, submissions, study } = await published();
    await work({ assignments: 1 });
    const [slow] = submissions();
    slow!.started_at = new Date(Date.parse(slow!.completed_at!) - 9 * 60_000).toISOString();
    await reviewHits(workspace, step);
    await payBonuses(workspace, { ...step, cents: 50, reason: 'It took longer' });
    expect((await status()).spending).toMatchObject({
      hourlyCents: 466,
      shortfallCents: 50,
      shortfallRemedy: expect.stringContaining('adjustment payment'),
    });
    study.is_underpaying = false;
    await collectHits(workspace, step);
    expect((await status()).spending?.shortfallCents).toBe(0);
  });
});

describe('a bonus whose outcome is unknown', () => {
  async function inDoubt(fault: 'drop-request' | 'garble-reply') {
    const campaign = await published();
    const { workspace, step, standIn, account, work } = campaign;
    await work({ assignments: 1 });
    await reviewHits(workspace, step);
    account.delayedBonuses = [];
    const pay = async (more = {}) =>
      (await payBonuses(workspace, { ...step, cents: 70, reason: 'b', ...more })).bonuses[0]
        ?.outcome;
    await pay({ reason: 'an earlier one of the same amount' });
    standIn.faults = ({ name }) => (name.endsWith('/pay/') ? fault : undefined);
    expect(await pay()).toBe('unknown');
    standIn.faults = () => undefined;
    expect(await pay({ resend: true })).toBe('unknown');
    for (const deliver of account.delayedBonuses.splice(0)) deliver();
    account.delayedBonuses = undefined;
    return { ...campaign, pay };
  }

  it('is not paid again by a workspace that lost its record before it shows', async () => {
    const { workspace, batch, step, account, work, submissions } = await published();
    await work({ assignments: 1 });
    await reviewHits(workspace, step);
    const delayed: (() => void)[] = [];
    account.delayedBonuses = delayed;
    const pay = async (reason: string) =>
      (await payBonuses(workspace, { ...step, cents: 70, reason })).bonuses[0]?.outcome;
    await pay('b');
    await workspace.db.deleteFrom('bonuses').where('batchId', '=', batch).execute();
    expect(await pay('b')).toBe('unknown');
    for (const deliver of delayed) deliver();
    expect([await pay('b'), await pay('b')]).toEqual(['skipped', 'skipped']);
    expect([delayed.length, submissions()[0]?.bonus_payments]).toEqual([1, [70]]);
  });

  it('counts as paid once it shows', async () => {
    const { pay, submissions } = await inDoubt('garble-reply');
    expect(await pay({ resend: true })).toBe('skipped');
    expect(submissions()[0]?.bonus_payments).toEqual([70, 70]);
  });

  it('is sent again only on the user’s word, an hour later', async () => {
    const { pay, submissions } = await inDoubt('drop-request');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_700_000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    expect(await pay()).toBe('unknown');
    expect(await pay({ resend: true })).toBe('paid');
    expect(submissions()[0]?.bonus_payments).toEqual([70, 70]);
  });
});
